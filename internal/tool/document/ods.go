package document

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tabhand/tabhand/internal/tool/document/numfmt"
)

func (r *openReader) readSheets() (sheets []*worksheet) {
	row, filled := 0, 0
	r.scan(func(n *node) {
		switch {
		case n.name == "automatic-styles":
			r.addStyles(n)
		case n.name == "table":
			hidden := r.styles[n.attr("style-name")].at("table-properties").attr("display") == "false"
			sheets, row = append(sheets, &worksheet{name: n.attr("name"), hidden: hidden}), 0
		case len(sheets) == 0, n.name == "dde-links": // Those hold copies of other files' cells.
		case n.name == "shapes":
			r.addTextBox(sheets[len(sheets)-1], n)
		default:
			s, repeats := sheets[len(sheets)-1], max(n.number("number-rows-repeated"), 1)
			cells := r.readRow(n, s, row+1, &filled)
			for at := 0; len(cells) > 0 && at < repeats && (at > 0 || r.holds(&filled, len(cells)*(repeats-1))); at++ {
				s.addRow(row+1+at, slices.Clone(cells))
			}
			row += repeats
		}
	}, "automatic-styles", tagOnly+"table", "shapes", "table-row", "dde-links")
	return sheets
}

// readRow spells out the equal neighbours that are stored once. Empty ones, which run to the sheet's edge, cost nothing.
func (r *openReader) readRow(row *node, s *worksheet, number int, filled *int) (cells []cell) {
	column := 1
	for _, c := range row.children {
		if !strings.HasSuffix(c.name, "table-cell") {
			continue
		}
		repeats := min(max(c.number("number-columns-repeated"), 1), maxColumns)
		if c.name == "table-cell" { // The other kind is covered by a merged one.
			shown := r.shown(c, s)
			for at := 0; !shown.isEmpty() && at < repeats && r.holds(filled, 1); at++ {
				shown.column = column + at
				cells = append(cells, shown)
			}
			if down := c.number("number-rows-spanned"); down > 1 {
				s.merged = append(s.merged, area{Left: column, Top: number, Bottom: number + down - 1})
			}
		}
		if comment := c.at("annotation"); comment != nil {
			s.addComment(column, number, r.flatten(comment).text)
		}
		column += repeats
	}
	r.floating = nil
	return cells
}

func (r *openReader) addTextBox(s *worksheet, shape *node) {
	s.textBoxes = append(s.textBoxes, r.flatten(shape).markdown)
}

// shown returns the text that the spreadsheet saved for a cell, or else its value.
func (r *openReader) shown(c *node, s *worksheet) cell {
	var paragraphs []cell
	for _, child := range c.children {
		if child.name == "p" {
			paragraphs = append(paragraphs, r.inline(r.spans(child, span{}, nil)))
		} else if child.name != "annotation" {
			r.addTextBox(s, child)
		}
	}
	shown := joinCells(paragraphs)
	value := cmp.Or(c.attr("string-value"), c.attr("value"), strings.ToUpper(c.attr("boolean-value")), c.attr("time-value"))
	if date := c.attr("date-value"); date != "" {
		value = showMoment(date, numfmt.Format{})
	}
	switch formula := c.attr("formula"); {
	case strings.Trim(shown.text, "#") != "": // A column that is too narrow shows ###.
	case value != "":
		return cell{text: value}
	case formula != "" && len(paragraphs) == 0:
		r.note(uncomputedNote)
		return cell{text: formula[max(strings.IndexByte(formula, '='), 0):]}
	}
	return shown
}
