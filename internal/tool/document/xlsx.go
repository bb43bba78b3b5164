package document

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tabhand/tabhand/internal/tool/document/numfmt"
)

type workbook struct {
	*archive
	shared   []string
	formats  []numfmt.Format
	from1904 bool
}

func (a *archive) openWorkbook(main string) content {
	a.need(main)
	root, related := a.tree(main), a.relations(main)
	book := &workbook{archive: a, from1904: root.at("workbookPr").flag("date1904")}
	c := content{format: "XLSX", unit: "sheet", metadata: a.officeProperties()}
	sheets := root.at("sheets").elements()
	for _, sheet := range sheets {
		c.names = append(c.names, sheet.attr("name"))
	}
	readEach := a.eachPart(func(index int, w *writer) {
		hidden := strings.HasSuffix(strings.ToLower(sheets[index].attr("state")), "hidden")
		book.readSheet(related.byID[sheets[index].relation()], &worksheet{name: c.names[index], hidden: hidden}, w)
	})
	c.read = func(indexes []int) []part {
		book.readFormats(a.tree(related.ofKind("styles")))
		if name := related.ofKind("sharedStrings"); name != "" && a.has(name) {
			a.scan(name, func(item *node) { book.shared = append(book.shared, richText(item)) }, "si")
		}
		return readEach(indexes)
	}
	return c
}

func (b *workbook) readFormats(styles *node) {
	codes := map[int]string{}
	for _, n := range styles.at("numFmts").elements() {
		codes[n.number("numFmtId")] = n.attr("formatCode")
	}
	var ids []int
	for _, style := range styles.at("cellXfs").elements() {
		ids = append(ids, style.number("numFmtId"))
	}
	b.formats = numfmt.ForStyles(ids, codes)
}

// richText joins a string's runs, without the phonetic guides that Japanese text carries.
func richText(item *node) string {
	var b strings.Builder
	wasRaised := false
	for _, child := range item.elements() {
		switch child.name {
		case "t":
			b.Write(child.text)
		case "r":
			text, raised := child.at("t").value(), isSuperscript(child.at("rPr"))
			if raised && !wasRaised {
				b.WriteString(powerSign(b.String(), text))
			}
			b.WriteString(text)
			wasRaised = raised
		}
	}
	return unescapeControls(b.String())
}

// unescapeControls undoes the _x000D_ by which workbooks write what XML cannot hold.
func unescapeControls(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	var b strings.Builder
	for at := 0; at < len(text); at++ {
		if rest := text[at:]; len(rest) >= 7 && rest[:2] == "_x" && rest[6] == '_' {
			if code, err := strconv.ParseUint(rest[2:6], 16, 16); err == nil {
				b.WriteRune(rune(code))
				at += 6
				continue
			}
		}
		b.WriteByte(text[at])
	}
	return b.String()
}

// position reads a reference such as B7. Both count from 1, and are 0 where they are not given.
func position(reference string) (column, row int) {
	for _, r := range reference {
		switch upper := r &^ ' '; {
		case r >= '0' && r <= '9':
			row = min(row*10+int(r-'0'), 1<<27)
		case upper >= 'A' && upper <= 'Z':
			column = min(column*26+int(upper-'A')+1, 1<<20)
		}
	}
	return column, row
}

// areaOf reads a range such as B7:C9, or a single cell.
func areaOf(reference string) (a area) {
	from, to, _ := strings.Cut(reference, ":")
	a.Left, a.Top = position(from)
	a.Right, a.Bottom = position(cmp.Or(to, from))
	return a
}

func (b *workbook) readSheet(name string, s *worksheet, w *writer) {
	related, number, filled := b.relations(name), 0, 0
	b.scan(name, func(n *node) {
		switch n.name {
		case "row":
			number = cmp.Or(n.number("r"), number+1)
			if cells := b.readRow(n); b.holds(&filled, len(cells)) {
				s.addRow(number, cells)
			}
		case "mergeCell":
			b.merge(s, areaOf(n.attr("ref")))
		case "hyperlink":
			b.addLink(s, areaOf(n.attr("ref")), related.byID[n.relation()])
		}
	}, "row", "mergeCell", "hyperlink")
	for comment := range b.tree(related.ofKind("comments")).all("comment") {
		column, row := position(comment.attr("ref"))
		s.addComment(column, row, richText(comment.at("text")))
	}
	w.worksheet(s)
	for box := range b.tree(related.ofKind("drawing")).all("txBody") {
		w.drawingText(box, relations{}, false)
	}
}

func (b *workbook) readRow(row *node) []cell {
	cells, column := make([]cell, 0, min(len(row.children), 64)), 0
	for _, c := range row.children {
		given, _ := position(c.attr("r"))
		column = cmp.Or(given, column+1)
		if text := strings.TrimSpace(b.shown(c)); text != "" {
			cells = append(cells, cell{column: column, text: text})
		}
	}
	return cells
}

// shown returns a cell's value as the sheet shows it.
func (b *workbook) shown(c *node) string {
	var format numfmt.Format
	if style := c.number("s"); style >= 0 && style < len(b.formats) {
		format = b.formats[style]
	}
	value, kind := c.at("v").value(), c.attr("t")
	switch {
	case kind == "inlineStr":
		return format.Text(richText(c.at("is")))
	case value == "" && kind != "str" && c.at("f").value() != "":
		b.note(uncomputedNote)
		return "=" + c.at("f").value()
	case value == "":
		return ""
	case kind == "s":
		index, err := strconv.Atoi(strings.TrimSpace(value))
		if err != nil || index < 0 || index >= len(b.shared) {
			b.fail(damaged("cell %.20s refers to a text that is not there", c.attr("r")))
			return ""
		}
		text := format.Text(b.shared[index])
		if text != b.shared[index] {
			b.spendText(len(text))
		}
		return text
	case kind == "b" && (value == "0" || value == "false"):
		return "FALSE"
	case kind == "b":
		return "TRUE"
	case kind == "str", kind == "e":
		return unescapeControls(value)
	case kind == "d":
		return showMoment(value, format)
	}
	if number, err := strconv.ParseFloat(strings.TrimSpace(value), 64); err == nil {
		return format.Number(number, b.from1904)
	}
	return value
}
