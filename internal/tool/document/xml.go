package document

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/tabhand/tabhand/internal/text/plaintext"
)

// openXML reports false for a text that is not well formed, unless it is declared as XML.
func (j *job) openXML(text string, declared bool) (content, bool) {
	isFeed := slices.Contains([]string{"rss", "feed"}, rootTag(text))
	var root *node
	var only []string
	if !isFeed && j.What != "tables" {
		only = []string{""} // The file is only checked, and no tree is held.
	}
	j.scanXML("the XML", strings.NewReader(text), func(n *node) { root = n }, only...)
	if j.err != nil && !declared && !errors.Is(j.err, errLimit) {
		j.err = nil
		return content{}, false
	}
	return whole("XML", nil, func() part {
		w := writer{job: j}
		if channel := cmp.Or(root.at("channel"), root); isFeed && cmp.Or(channel.at("item"), channel.at("entry")).at("title") != nil {
			w.feedEntry(channel, 1)
			return w.part()
		}
		w.code("xml", text)
		w.xmlRecords(root)
		return w.part()
	}), true
}

// feedEntry writes an RSS or Atom feed, or one of its entries.
func (w *writer) feedEntry(entry *node, level int) {
	address := cmp.Or(strings.TrimSpace(entry.at("link").value()), entry.at("link").attr("href"))
	w.heading(level, link(escape(plaintext.Collapse(entry.at("title").value())), address))
	for _, n := range entry.elements() {
		switch n.name {
		case "item", "entry":
			w.feedEntry(n, 2)
		case "description", "summary", "content", "encoded", "subtitle":
			if len(n.children) == 0 {
				w.html(w.parseHTML(n.value()))
				continue
			}
			fallthrough
		case "pubDate", "updated", "published", "author", "creator", "category":
			w.paragraph(escape(plaintext.Collapse(n.allText())))
		}
	}
}

func (n *node) allText() string {
	var b strings.Builder
	b.Write(n.text)
	for _, child := range n.children {
		b.WriteString(" " + child.allText())
	}
	return b.String()
}

// xmlRecords offers as a table each run of like elements, with their attributes and children as columns.
func (w *writer) xmlRecords(parent *node) {
	byName, repeated := map[string][]*node{}, false
	for _, n := range parent.elements() {
		if len(n.attrs)+len(n.children) > 0 {
			byName[n.name] = append(byName[n.name], n)
		}
	}
	for _, first := range parent.elements() {
		records := byName[first.name]
		if len(records) < 2 {
			continue
		}
		delete(byName, first.name)
		rows, columns := make([][]cell, 1), map[string]int{}
		for _, record := range records {
			values := map[string][]string{}
			add := func(name, text string) {
				if _, known := columns[name]; !known && text != "" {
					columns[name] = len(rows[0])
					rows[0] = append(rows[0], cell{column: len(rows[0]), text: name})
				}
				if text != "" {
					values[name] = append(values[name], text)
				}
			}
			for _, attr := range record.attrs {
				add(attr.Name.Local, attr.Value)
			}
			add(record.name, plaintext.Collapse(record.value()))
			for _, child := range record.children {
				add(child.name, plaintext.Collapse(child.allText()))
			}
			var row []cell
			for name, texts := range values {
				row = append(row, cell{column: columns[name], text: strings.Join(texts, "; ")})
			}
			rows = append(rows, row)
		}
		if t := w.layOut(rows); t != nil {
			w.tables, repeated = append(w.tables, titled{table: t}), true
		}
	}
	for _, n := range parent.elements() {
		if !repeated && len(n.children) > 1 || !repeated && len(parent.children) == 1 {
			w.xmlRecords(n)
		}
	}
}
