package document

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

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
		title := escape(c.names[index])
		if strings.HasSuffix(strings.ToLower(sheets[index].attr("state")), "hidden") {
			title += " (hidden)"
		}
		w.heading(2, title)
		book.readSheet(related.byID[sheets[index].relation()], w)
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
	byID := map[int]numfmt.Format{}
	for _, n := range styles.at("numFmts").elements() {
		byID[n.number("numFmtId")] = numfmt.Parse(n.attr("formatCode"))
	}
	for _, style := range styles.at("cellXfs").elements() {
		id := style.number("numFmtId")
		if _, known := byID[id]; !known {
			byID[id] = numfmt.Parse(numfmt.Builtin(id))
		}
		b.formats = append(b.formats, byID[id])
	}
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

// sheetRows holds the rows that have content, and their numbers in the sheet.
type sheetRows struct {
	numbers []int
	cells   [][]cell
}

// withGaps returns the rows, with an empty one wherever the sheet skips some.
func (rows sheetRows) withGaps() [][]cell {
	all := make([][]cell, 0, len(rows.cells))
	for at, row := range rows.cells {
		if at > 0 && rows.numbers[at] > rows.numbers[at-1]+1 {
			all = append(all, nil)
		}
		all = append(all, row)
	}
	return all
}

func (b *workbook) readSheet(name string, w *writer) {
	var rows sheetRows
	related, number, filled := b.relations(name), 0, 0
	b.scan(name, func(n *node) {
		switch n.name {
		case "row":
			number = cmp.Or(n.number("r"), number+1)
			if cells := b.readRow(n); len(cells) > 0 {
				rows.numbers, rows.cells = append(rows.numbers, number), append(rows.cells, cells)
				if filled += len(cells); filled > maxCells {
					b.spendCells(filled)
				}
			}
		case "mergeCell":
			b.merge(rows, n.attr("ref"))
		case "hyperlink":
			b.addLink(rows, n.attr("ref"), related.byID[n.relation()])
		}
	}, "row", "mergeCell", "hyperlink")
	w.sheet(rows.withGaps())
	for comment := range b.tree(related.ofKind("comments")).all("comment") {
		w.item(0, "-", escape("Comment on "+comment.attr("ref")+": "+richText(comment.at("text"))))
	}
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
		b.note("Some formulas were saved without their results, and are shown as written. Open and save the file in a spreadsheet to compute them.")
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
		for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateOnly} {
			if moment, err := time.Parse(layout, value); err == nil {
				const unixDay = 25569
				return format.Number(float64(moment.UnixMilli())/86_400_000+unixDay, false)
			}
		}
	}
	if number, err := strconv.ParseFloat(strings.TrimSpace(value), 64); err == nil {
		return format.Number(number, b.from1904)
	}
	return value
}

func findColumn(row []cell, column int) (int, bool) {
	return slices.BinarySearchFunc(row, column, func(c cell, column int) int { return cmp.Compare(c.column, column) })
}

// corner finds the first cell of a range, if it has content, and the number of the range's last row.
func (rows sheetRows) corner(area string) (first *cell, index, lastRow int) {
	from, to, _ := strings.Cut(area, ":")
	column, row := position(from)
	_, lastRow = position(to)
	if index, found := slices.BinarySearch(rows.numbers, row); found {
		if at, found := findColumn(rows.cells[index], column); found {
			return &rows.cells[index][at], index, lastRow
		}
	}
	return nil, 0, 0
}

func (b *workbook) merge(rows sheetRows, area string) {
	first, index, lastRow := rows.corner(area)
	if first == nil {
		return
	}
	repeated := first.below()
	for index++; index < len(rows.numbers) && rows.numbers[index] <= lastRow && b.spendCells(1); index++ {
		if at, found := findColumn(rows.cells[index], repeated.column); !found {
			rows.cells[index] = slices.Insert(rows.cells[index], at, repeated)
		}
	}
}

// addLink links each cell of a range, as Excel writes a link that was filled down.
func (b *workbook) addLink(rows sheetRows, area, address string) {
	from, to, _ := strings.Cut(area, ":")
	left, top := position(from)
	right, bottom := position(cmp.Or(to, from))
	index, _ := slices.BinarySearch(rows.numbers, top)
	for ; address != "" && index < len(rows.numbers) && rows.numbers[index] <= bottom && b.spendText(1); index++ {
		row := rows.cells[index]
		for at, _ := findColumn(row, left); at < len(row) && row[at].column <= right && b.spendText(len(row[at].text)+len(address)); at++ {
			row[at].markdown = link(escape(row[at].text), address)
		}
	}
}
