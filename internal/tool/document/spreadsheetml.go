package document

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tabhand/tabhand/internal/tool/document/numfmt"
)

// xmlWorkbook reads the XML Spreadsheet of Excel 2003, which sites send as .xls.
type xmlWorkbook struct {
	*job
	formats map[string]numfmt.Format
	sheets  []*worksheet
	filled  int
	// The rest is of the last sheet. row and column are the last that were given.
	row, column int
	tableStyle  string
	columns     []styledColumns
}

type styledColumns struct {
	first, last int
	style       string
}

func (j *job) openXMLWorkbook(text string) content {
	b := &xmlWorkbook{job: j, formats: map[string]numfmt.Format{}}
	var metadata []field
	j.scanXML("the workbook", strings.NewReader(text), func(n *node) {
		switch {
		case n.name == "DocumentProperties":
			for _, name := range []string{"Title", "Author", "Subject", "Created"} {
				metadata = append(metadata, field{name, n.at(name).value()})
			}
		case n.name == "Style":
			b.formats[n.attr("ID")] = b.formats[n.attr("Parent")]
			if format := n.at("NumberFormat"); format != nil {
				b.formats[n.attr("ID")] = numfmt.Parse(numfmt.Named(format.attr("Format")))
			}
		case n.name == "Worksheet":
			b.sheets = append(b.sheets, &worksheet{name: n.attr("Name")})
			b.row, b.column, b.columns = 0, 0, nil
		case len(b.sheets) > 0:
			b.read(n, b.sheets[len(b.sheets)-1])
		}
	}, "DocumentProperties", "Style", tagOnly+"Worksheet", tagOnly+"Table", "Column", "Row", "Visible")
	return j.worksheets("XLS (Excel 2003 XML)", metadata, b.sheets)
}

func (b *xmlWorkbook) read(n *node, s *worksheet) {
	switch n.name {
	case "Table":
		b.tableStyle = n.attr("StyleID")
	case "Visible":
		s.hidden = strings.HasSuffix(n.value(), "Hidden")
	case "Column":
		first := max(n.number("Index"), b.column+1)
		b.column = first + max(n.number("Span"), 0)
		b.columns = append(b.columns, styledColumns{first, b.column, n.attr("StyleID")})
	case "Row":
		b.row = max(n.number("Index"), b.row+1)
		b.readRow(n, s)
		b.row += max(n.number("Span"), 0)
	}
}

func (b *xmlWorkbook) readRow(row *node, s *worksheet) {
	var cells []cell
	column := 0
	for c := range row.all("Cell") {
		column = max(c.number("Index"), column+1)
		format := b.formats[cmp.Or(c.attr("StyleID"), row.attr("StyleID"), b.columnStyle(column), b.tableStyle, "Default")]
		if text := strings.TrimSpace(b.shown(c, format)); text != "" {
			shown := cell{column: column, text: text}
			if address := c.attr("HRef"); address != "" && address[0] != '#' {
				shown.markdown = link(escape(text), address)
			}
			cells = append(cells, shown)
		}
		if comment := c.at("Comment", "Data"); comment != nil {
			s.addComment(column, b.row, htmlRuns(comment))
		}
		if down := c.number("MergeDown"); down > 0 {
			s.merged = append(s.merged, area{Left: column, Top: b.row, Bottom: b.row + down})
		}
		column += max(c.number("MergeAcross"), 0)
	}
	if b.holds(&b.filled, len(cells)) {
		s.addRow(b.row, cells)
	}
}

func (b *xmlWorkbook) columnStyle(column int) string {
	at, _ := slices.BinarySearchFunc(b.columns, column, func(c styledColumns, column int) int { return cmp.Compare(c.last, column) })
	if at < len(b.columns) && b.columns[at].first <= column {
		return b.columns[at].style
	}
	return ""
}

func (b *xmlWorkbook) shown(c *node, format numfmt.Format) string {
	data := c.at("Data")
	value := htmlRuns(data)
	switch kind := data.attr("Type"); {
	case value == "" && kind != "String" && c.attr("Formula") != "":
		b.note(uncomputedNote)
		return c.attr("Formula")
	case value == "":
		return ""
	case kind == "Boolean" && value == "0":
		return "FALSE"
	case kind == "Boolean":
		return "TRUE"
	case kind == "DateTime":
		return showMoment(value, format)
	case kind == "Number":
		if number, err := strconv.ParseFloat(strings.TrimSpace(value), 64); err == nil {
			return format.Number(number, false)
		}
	}
	return format.Text(value)
}

// htmlRuns joins a text whose parts are marked up with B, Font, Sup and the like.
func htmlRuns(data *node) string {
	var b strings.Builder
	for text, child := range data.mixed() {
		b.WriteString(text)
		inner := htmlRuns(child)
		if child != nil && child.name == "Sup" {
			b.WriteString(powerSign(b.String(), inner))
		}
		b.WriteString(inner)
	}
	return b.String()
}
