package document

import (
	"cmp"
	"slices"
	"strconv"
)

func (a *archive) openSlides(main string) content {
	a.need(main)
	slides, related := a.tree(main).at("sldIdLst").elements(), a.relations(main)
	return content{
		format: "PPTX", unit: "slide", metadata: a.officeProperties(), names: make([]string, len(slides)),
		read: a.eachPart(func(index int, w *writer) { a.readSlide(related.byID[slides[index].relation()], index+1, w) }),
	}
}

// placeholder returns the role that a shape has in its layout, or "" for a free shape.
func placeholder(shape *node) string {
	if ph := shape.at("nvSpPr", "nvPr", "ph"); ph != nil {
		return cmp.Or(ph.attr("type"), "obj")
	}
	return ""
}

func (a *archive) readSlide(name string, number int, w *writer) {
	var slide, titleShape *node
	a.scan(name, func(root *node) { slide = root })
	related := a.relations(name)
	title := "Slide " + strconv.Itoa(number)
	if slide.attr("show") == "0" {
		title += " (hidden)"
	}
	for shape := range slide.all("sp") {
		if role := placeholder(shape); role == "title" || role == "ctrTitle" {
			if text := a.drawingCell(shape.at("txBody"), related); text.markdown != "" {
				title, titleShape = title+": "+text.markdown, shape
				break
			}
		}
	}
	w.heading(2, title)
	a.readShapes(slide.at("cSld", "spTree"), titleShape, related, w)
	notes := related.ofKind("notesSlide")
	for shape := range a.tree(notes).all("sp") {
		if placeholder(shape) == "body" && !a.drawingCell(shape.at("txBody"), relations{}).isEmpty() {
			w.heading(3, "Notes")
			w.drawingText(shape.at("txBody"), a.relations(notes), false)
		}
	}
}

// readShapes keeps the file's order, which is the reading order that PowerPoint gives a screen reader.
func (a *archive) readShapes(group, title *node, related relations, w *writer) {
	for _, shape := range group.elements() {
		if shape == title || !a.ok() {
			continue
		}
		switch shape.name {
		case "sp":
			if role := placeholder(shape); role != "sldNum" {
				w.drawingText(shape.at("txBody"), related, role == "obj" || role == "body")
			}
		case "pic":
			w.block(picture(shape.first("cNvPr").attr("descr")).text)
		case "grpSp":
			a.readShapes(shape, title, related, w)
		case "AlternateContent":
			a.readShapes(shape.at("Choice"), title, related, w)
		case "graphicFrame":
			if shape.first("oleObj") != nil {
				a.note(embeddedNote)
			}
			w.table(a.drawingRows(shape.first("tbl"), related))
			w.chart(a.tree(related.byID[shape.first("chart").relation()]))
			w.diagram(a.tree(related.byID[shape.first("relIds").attr("dm")]))
		}
	}
}

func (j *job) drawingRows(tbl *node, related relations) (rows [][]cell) {
	var above []cell
	for tr := range tbl.all("tr") {
		var row []cell
		for tc := range tr.all("tc") {
			c := j.drawingCell(tc.at("txBody"), related)
			if tc.flag("vMerge") && len(row) < len(above) {
				c = above[len(row)].below()
			}
			c.column = len(row)
			row = append(row, c)
		}
		rows, above = append(rows, row), slices.Clone(row)
	}
	return rows
}
