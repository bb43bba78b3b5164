package snapshot

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/tabhand/tabhand/internal/text/plaintext"
)

// maxColumns bounds a table's width, since a few large spans could otherwise fill the memory.
const maxColumns = 200

// children yields the child elements that have one of the tags, or all if none is given.
func children(node *html.Node, tags ...string) iter.Seq[*html.Node] {
	return func(yield func(*html.Node) bool) {
		for child := range node.ChildNodes() {
			if child.Type == html.ElementNode && (len(tags) == 0 || slices.Contains(tags, child.Data)) && !yield(child) {
				return
			}
		}
	}
}

func attribute(node *html.Node, name string) string {
	for _, attr := range node.Attr {
		if attr.Key == name {
			return attr.Val
		}
	}
	return ""
}

func isInline(node *html.Node) bool {
	switch node.Data {
	case "a", "b", "code", "del", "em", "i", "s", "span", "strong":
		return true
	}
	return node.Type == html.TextNode
}

// textOf returns the text in a node, on one line.
func textOf(node *html.Node) string {
	var b strings.Builder
	var write func(*html.Node)
	write = func(at *html.Node) {
		if at.Type == html.TextNode {
			b.WriteString(at.Data)
			return
		}
		apart := ""
		if !isInline(at) {
			apart = " "
		}
		b.WriteString(apart + attribute(at, "alt"))
		for child := range at.ChildNodes() {
			write(child)
		}
		b.WriteString(apart)
	}
	write(node)
	return plaintext.Collapse(b.String())
}

func rowsOf(table *html.Node) []*html.Node {
	var rows []*html.Node
	for section := range children(table, "thead", "tbody", "tfoot") {
		rows = slices.AppendSeq(rows, children(section, "tr"))
	}
	return rows
}

// parsePage reads extracted HTML. Component libraries draw a fixed header as a table of its own,
// which is put back on the table that follows it.
func parsePage(page string) (*html.Node, error) {
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		return nil, fmt.Errorf("the page's content could not be read (%w); give a part of it as target", err)
	}
	var tables []*html.Node
	for node := range root.Descendants() {
		if node.Type == html.ElementNode && node.Data == "table" {
			tables = append(tables, node)
		}
	}
	for index := 1; index < len(tables); index++ {
		header, body := rowsOf(tables[index-1]), rowsOf(tables[index])
		if len(header) == 0 || len(body) == 0 || isHeaderRow(body[0]) || header[len(header)-1].Parent.Data != "thead" {
			continue
		}
		head := header[0].Parent
		head.Parent.RemoveChild(head)
		tables[index].InsertBefore(head, tables[index].FirstChild)
	}
	return root, nil
}

// isLayout reports whether a table arranges a page rather than holding data.
func isLayout(table *html.Node) bool {
	headed, widest := false, 0
	for _, row := range rowsOf(table) {
		cells := slices.Collect(children(row, "td", "th"))
		headed = headed || len(cells) > 0 && cells[0].Data == "th"
		widest = max(widest, len(cells))
	}
	for node := range table.Descendants() {
		if node.Type == html.ElementNode && (node.Data == "table" || node.Data == "h1") {
			return !headed
		}
	}
	return widest < 2 && !headed
}

// grid lays a table's cells out in rows of equal length, without empty rows and columns. A cell
// that spans rows is repeated in each. If the table has a header, it is the first row.
func grid(table *html.Node, read func(*html.Node) string) (rows [][]string, headed bool) {
	type span struct {
		text string
		left int
	}
	var spans [maxColumns]span
	headers := 0
	for _, tr := range rowsOf(table) {
		var row []string
		fillSpans := func() {
			for len(row) < maxColumns && spans[len(row)].left > 0 {
				spans[len(row)].left--
				row = append(row, spans[len(row)].text)
			}
		}
		isHeader := len(rows) == headers && (tr.Parent.Data == "thead" || isHeaderRow(tr))
		for cell := range children(tr, "td", "th") {
			fillSpans()
			text := read(cell)
			down, _ := strconv.Atoi(attribute(cell, "rowspan"))
			across, _ := strconv.Atoi(attribute(cell, "colspan"))
			for range min(max(across, 1), maxColumns-len(row)) {
				spans[len(row)] = span{text, down - 1}
				row = append(row, text)
				if !isHeader {
					text = ""
				}
			}
		}
		fillSpans()
		if strings.Join(row, "") == "" || headers > 0 && slices.Equal(row, rows[0]) {
			continue
		}
		if rows = append(rows, row); isHeader {
			headers++
		}
	}
	// A table of nothing but headers is a list of names and values.
	if headers == len(rows) && headers > 1 {
		headers = 1
	}
	return withoutEmptyColumns(mergeHeaders(rows, headers)), headers > 0
}

func isHeaderRow(tr *html.Node) bool {
	for cell := range children(tr, "td") {
		if textOf(cell) != "" {
			return false
		}
	}
	return true
}

// mergeHeaders joins a header of several rows into one, as in "2024 Q1".
func mergeHeaders(rows [][]string, headers int) [][]string {
	if headers < 2 {
		return rows
	}
	var merged []string
	for _, row := range rows[:headers] {
		for column, text := range row {
			if column == len(merged) {
				merged = append(merged, "")
			}
			if !strings.HasSuffix(merged[column], text) {
				merged[column] = strings.TrimSpace(merged[column] + " " + text)
			}
		}
	}
	rows[headers-1] = merged
	return rows[headers-1:]
}

func withoutEmptyColumns(rows [][]string) [][]string {
	var used [maxColumns]bool
	width := 0
	for _, row := range rows {
		for column, text := range row {
			used[column] = used[column] || text != ""
		}
		width = max(width, len(row))
	}
	for index, row := range rows {
		row = append(row, make([]string, width-len(row))...)
		rows[index] = nil
		for column, text := range row {
			if used[column] {
				rows[index] = append(rows[index], text)
			}
		}
	}
	return rows
}
