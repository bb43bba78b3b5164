package document

import (
	"cmp"
	"encoding/xml"
	"slices"
	"strconv"
	"strings"
)

// openText writes the body of an ODT.
type openText struct {
	*openReader
	w *writer
	// footnotes are written at the end.
	footnotes []*node
	// counts holds the numbers that each list style has reached, for a list that carries them on.
	counts map[string]*[listLevels]int
}

func (r *openReader) readText(masters *node) part {
	t := &openText{openReader: r, w: &writer{job: r.job}, counts: map[string]*[listLevels]int{}}
	r.scan(t.block, "automatic-styles", "master-styles", "tracked-changes", "p", "h", "list", "table")
	seen := map[string]bool{}
	for _, page := range masters.elements() {
		for _, margin := range page.elements() {
			kind, _, _ := strings.Cut(margin.name, "-")
			if title := map[string]string{"header": "Header", "footer": "Footer"}[kind]; title != "" {
				t.w.margin(title, r.flatten(margin), seen)
			}
		}
	}
	for _, note := range t.footnotes {
		t.w.footnote(r.noteMark(note), note.at("creator").value(), r.flatten(note).markdown)
	}
	return t.w.part()
}

// noteMark numbers a footnote or a comment when it is first met. Their own labels may repeat.
func (r *openReader) noteMark(n *node) string {
	const key = "mark"
	if n.attr(key) == "" {
		r.notes++
		n.attrs = append(n.attrs, xml.Attr{Name: xml.Name{Local: key}, Value: strconv.Itoa(r.notes)})
	}
	if n.name == "annotation" {
		return "[^comment" + n.attr(key) + "]"
	}
	return "[^" + n.attr(key) + "]"
}

func (t *openText) block(n *node) {
	switch n.name {
	case "automatic-styles":
		t.addStyles(n)
	case "master-styles", "tracked-changes":
	case "h":
		t.w.heading(n.number("outline-level"), t.line(n))
	case "p":
		if style := n.attr("style-name"); cmp.Or(t.styles[style].attr("parent-style-name"), style) == "Title" || style == "Title" {
			t.w.heading(1, escape(t.paragraph(n).text))
		} else {
			t.w.paragraph(t.line(n))
		}
	case "list":
		style := cmp.Or(n.attr("style-name"), t.styles[n.first("p").attr("style-name")].attr("list-style-name"))
		if t.counts[style] == nil || !n.flag("continue-numbering") && n.attr("continue-list") == "" {
			t.counts[style] = new([listLevels]int)
		}
		t.list(n, t.lists[style], t.counts[style], 0)
	case "table":
		t.w.table(t.rows(n))
	default:
		for _, child := range n.children {
			t.block(child)
		}
	}
	for _, inner := range t.takeFloating() {
		if inner.name == "note" || inner.name == "annotation" {
			t.footnotes = append(t.footnotes, inner)
		} else {
			t.block(inner)
		}
	}
}

func (t *openText) line(p *node) string { return t.paragraph(p).markdown }

func (t *openText) list(list, style *node, counts *[listLevels]int, level int) {
	for _, item := range list.children {
		labelled := item.name != "list-item"
		for _, child := range item.children {
			switch {
			case child.name == "list":
				t.list(child, cmp.Or(t.lists[child.attr("style-name")], style), counts, levelIndex(level+1))
			case labelled || child.name != "p" && child.name != "h":
				t.block(child)
			case child.name == "h":
				t.w.heading(child.number("outline-level"), escape(strings.TrimPrefix(openLabel(item, style, counts, level), "-"))+" "+t.line(child))
				labelled = true
			default:
				t.w.labelled(level, openLabel(item, style, counts, level), t.line(child))
				labelled = true
			}
		}
	}
}

// openLabel counts an item, and returns its number as it is shown, or "-" for a bullet.
func openLabel(item, style *node, counts *[listLevels]int, level int) string {
	levels := style.elements()
	levels = levels[:min(len(levels), listLevels+1)]
	of := func(level int) *node {
		if at := slices.IndexFunc(levels, func(n *node) bool { return n.number("level") == level+1 }); at >= 0 {
			return levels[at]
		}
		return nil
	}
	own := of(level)
	if counts[level] = cmp.Or(item.number("start-value"), max(counts[level]+1, own.number("start-value"))); own.attr("num-format") == "" {
		return "-"
	}
	clear(counts[level+1:])
	var numbers []string
	for at := max(level+1-max(own.number("display-levels"), 1), 0); at <= level; at++ {
		format := map[string]string{"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}[of(at).attr("num-format")]
		numbers = append(numbers, numeral(max(counts[at], 1), format))
	}
	return cut(own.attr("num-prefix"), maxLabel) + strings.Join(numbers, ".") + cut(own.attr("num-suffix"), maxLabel)
}

func (t *openText) rows(table *node) [][]cell {
	g := grid{job: t.job}
	for row := range table.all("table-row") {
		g.startRow()
		for _, c := range row.children {
			if c.name != "table-cell" {
				continue
			}
			shown := t.flatten(c)
			for at := 0; at < min(max(c.number("number-columns-repeated"), 1), maxColumns) && t.spendCells(min(at, 1)); at++ {
				g.add(shown, c.number("number-columns-spanned"), c.number("number-rows-spanned"))
			}
		}
		g.skipSpanned()
	}
	return withPlainHeader(g.rows)
}
