package document

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/tabhand/tabhand/internal/tool/document/numfmt"
)

// drawingParagraph reads a paragraph of DrawingML, in which all Office files write their shapes.
func (j *job) drawingParagraph(p *node, related relations) cell {
	var spans []span
	for _, run := range p.children {
		if run.name == "AlternateContent" { // The fallback repeats the choice.
			run = cmp.Or(run.at("Choice"), run)
		}
		if equations := officeEquations(run); equations != nil {
			spans = append(spans, equations...)
			continue
		}
		if run.name == "br" {
			spans = append(spans, span{text: "\n"})
		}
		style := run.at("rPr")
		for text := range run.all("t") {
			spans = append(spans, span{
				text: text.value(), bold: style.flag("b"), italic: style.flag("i"), raised: style.number("baseline") > 0,
				struck:  style.attr("strike") != "" && style.attr("strike") != "noStrike",
				address: related.byID[style.at("hlinkClick").relation()],
			})
		}
	}
	return j.inline(spans)
}

func (j *job) drawingCell(body *node, related relations) cell {
	var paragraphs []cell
	for p := range body.all("p") {
		paragraphs = append(paragraphs, j.drawingParagraph(p, related))
	}
	return joinCells(paragraphs)
}

// drawingText writes a shape's text. bulleted says whether its paragraphs are items unless they say otherwise.
func (w *writer) drawingText(body *node, related relations, bulleted bool) {
	var counts [listLevels]int
	for p := range body.all("p") {
		text, style := w.drawingParagraph(p, related).markdown, p.at("pPr")
		level := levelIndex(style.number("lvl"))
		switch numbering := style.at("buAutoNum"); {
		case text == "":
			continue
		case numbering != nil:
			counts[level] = max(counts[level]+1, numbering.number("startAt"))
			w.item(level, strconv.Itoa(counts[level])+".", text)
			level++
		case style.at("buChar") != nil, bulleted && style.at("buNone") == nil:
			w.item(level, "-", text)
		default:
			w.paragraph(text)
		}
		clear(counts[level:])
	}
}

// diagram writes the texts of SmartArt as a list.
func (w *writer) diagram(data *node) {
	for point := range data.all("pt") {
		w.item(0, "-", w.drawingCell(point.at("t"), relations{}).markdown)
	}
}

// chart writes the values that a chart was last drawn with, a column for each series.
func (w *writer) chart(space *node) {
	if space == nil {
		return
	}
	title := "Chart"
	if text := w.drawingCell(space.at("chart", "title"), relations{}); text.markdown != "" {
		title += ": " + text.markdown
	}
	w.paragraph(title)
	header, byPoint := []cell{{text: "Category"}}, map[int][]cell{}
	add := func(source *node, column int) {
		format := numfmt.Parse(source.first("formatCode").value())
		isNumber := cmp.Or(source.at("numRef"), source.at("numLit")) != nil
		for point := range cmp.Or(source.first("lvl"), source).all("pt") {
			text := point.at("v").value()
			if number, err := strconv.ParseFloat(text, 64); err == nil && isNumber {
				text = format.Number(number, false)
			}
			byPoint[point.number("idx")] = append(byPoint[point.number("idx")], cell{column: column, text: text})
		}
	}
	for series := range space.all("ser") {
		// Each series of a scatter chart has x values of its own.
		if x := series.at("xVal"); x != nil {
			header = append(header, cell{column: len(header), text: "x"})
			header[0].text = ""
			add(x, len(header)-1)
		} else if len(header) == 1 {
			add(series.at("cat"), 0)
		}
		add(cmp.Or(series.at("val"), series.at("yVal")), len(header))
		header = append(header, cell{column: len(header), text: cmp.Or(series.at("tx").first("v").value(), "Value")})
	}
	if len(byPoint) == 0 {
		return
	}
	rows := [][]cell{header}
	for _, index := range slices.Sorted(maps.Keys(byPoint)) {
		rows = append(rows, byPoint[index])
	}
	w.table(rows)
}
