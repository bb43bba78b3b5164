package document

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// wordReader reads the body, notes, headers and footers of a DOCX.
type wordReader struct {
	*archive
	wordStyles
	// related belongs to the part that is being read.
	related relations
	// fields holds the open fields. One may be a link, and run over several paragraphs.
	fields []wordField
	// floating holds the text boxes and charts met in a paragraph, which are written after it.
	floating []*node
}

type wordField struct{ instruction, address string }

func (a *archive) openWord(main string) content {
	return whole("DOCX", a.officeProperties(), func() part {
		related := a.relations(main)
		r := &wordReader{archive: a, related: related}
		r.wordStyles = readWordStyles(a.tree(related.ofKind("styles")), a.tree(related.ofKind("numbering")))
		w := &writer{job: a.job}
		a.scan(main, func(n *node) { r.block(n, w) }, "p", "tbl", "oMathPara", "altChunk")
		r.margins("Header", related.byKind["header"], w)
		r.margins("Footer", related.byKind["footer"], w)
		for _, kind := range []string{"footnote", "endnote", "comment"} {
			r.footnotes(kind, related.ofKind(kind+"s"), w)
		}
		return w.part()
	})
}

func (r *wordReader) block(n *node, w *writer) {
	switch n.name {
	case "p":
		r.paragraph(n, w)
		for _, inner := range r.takeFloating() {
			r.block(inner, w)
		}
	case "oMathPara":
		w.paragraph(r.inline(officeEquations(n)).markdown)
	case "tbl":
		w.table(r.rows(n))
	case "chart":
		w.chart(r.tree(r.related.byID[n.relation()]))
	case "relIds":
		w.diagram(r.tree(r.related.byID[n.attr("dm")]))
	case "altChunk":
		r.note("Part of this document is an embedded file, which is left out. Open and save it in Word to merge that in.")
	default:
		for _, child := range n.children {
			r.block(child, w)
		}
	}
}

func (r *wordReader) takeFloating() []*node {
	floating := r.floating
	r.floating = nil
	return floating
}

func (r *wordReader) paragraph(p *node, w *writer) {
	look := r.look(p.at("pPr"))
	text := r.inline(r.spans(p, span{}, nil)).markdown
	label, level := r.label(look)
	switch {
	case text == "":
	case look.heading > 0:
		w.heading(look.heading, escape(strings.TrimPrefix(label, "-"))+" "+text)
	case label != "":
		w.labelled(level, label, text)
	case look.quote:
		w.block("> " + lines(text, "> "))
	default:
		w.paragraph(text)
	}
}

func isOn(property *node) bool {
	return property != nil && !slices.Contains([]string{"0", "false", "off"}, property.attr("val"))
}

func isSuperscript(style *node) bool { return style.at("vertAlign").attr("val") == "superscript" }

// spans appends the text under n, with tracked changes accepted.
func (r *wordReader) spans(n *node, look span, spans []span) []span {
	add := func(text string) {
		s := look
		if s.text = text; s.address == "" && len(r.fields) > 0 {
			s.address = r.fields[len(r.fields)-1].address
		}
		spans = append(spans, s)
	}
	for _, child := range n.elements() {
		inner := look
		switch child.name {
		case "pPr", "rPr", "sdtPr", "del", "moveFrom", "rt":
		case "t":
			add(child.value())
		case "tab", "ptab":
			add("\t")
		case "br", "cr":
			add("\n")
		case "sym":
			add(symbol(child))
		case "noBreakHyphen":
			add("-")
		case "r":
			style := child.at("rPr")
			named := style.at("rStyle").attr("val")
			inner.bold, inner.italic = isOn(style.at("b")) || named == "Strong", isOn(style.at("i")) || named == "Emphasis"
			inner.struck = isOn(style.at("strike")) || isOn(style.at("dstrike"))
			inner.raised = isSuperscript(style)
			spans = r.spans(child, inner, spans)
		case "hyperlink":
			if inner.address = r.related.byID[child.relation()]; inner.address != "" && child.attr("anchor") != "" {
				inner.address += "#" + child.attr("anchor")
			}
			spans = r.spans(child, inner, spans)
		case "fldSimple":
			inner.address = cmp.Or(fieldAddress(child.attr("instr")), look.address)
			spans = r.spans(child, inner, spans)
		case "fldChar", "instrText":
			r.field(child)
			add(checkBox(child.at("ffData", "checkBox")))
		case "footnoteReference", "endnoteReference", "commentReference":
			spans = append(spans, span{text: footnoteMark(strings.TrimSuffix(child.name, "Reference"), child), markup: true})
		case "docPr":
			spans = append(spans, picture(cmp.Or(child.attr("descr"), child.attr("title"))))
		case "txbxContent", "chart", "relIds":
			r.floating = append(r.floating, child)
		case "AlternateContent": // The fallback repeats the choice.
			spans = r.spans(cmp.Or(child.at("Choice"), child.at("Fallback")), look, spans)
		case "oMath", "oMathPara":
			spans = append(spans, officeEquations(child)...)
		case "OLEObject":
			r.note(embeddedNote)
		default:
			spans = r.spans(child, look, spans)
		}
	}
	return spans
}

func (r *wordReader) field(n *node) {
	const longestInstruction = 8192
	last := len(r.fields) - 1
	switch kind := n.attr("fldCharType"); {
	case kind == "begin":
		r.fields = append(r.fields, wordField{})
	case last < 0:
	case kind == "separate":
		r.fields[last].address = fieldAddress(r.fields[last].instruction)
	case kind == "end":
		r.fields = r.fields[:last]
	case len(r.fields[last].instruction) < longestInstruction:
		r.fields[last].instruction += n.value()
	}
}

func fieldAddress(instruction string) string {
	rest, isLink := strings.CutPrefix(strings.TrimSpace(instruction), `HYPERLINK "`)
	if !isLink {
		return ""
	}
	address, _, _ := strings.Cut(rest, `"`)
	return address
}

// flatten reads all the paragraphs under n into one cell. A table in it gives a line for each row.
func (r *wordReader) flatten(n *node) cell {
	var paragraphs []cell
	for _, child := range n.children {
		switch child.name {
		case "p":
			text := r.inline(r.spans(child, span{}, nil))
			if label, _ := r.label(r.look(child.at("pPr"))); label != "" && !text.isEmpty() {
				text = cell{text: label + " " + text.text, markdown: escape(label) + " " + text.markdown}
			}
			paragraphs = append(paragraphs, text)
			for _, inner := range r.takeFloating() {
				paragraphs = append(paragraphs, r.flatten(inner))
			}
		case "tr":
			paragraphs = append(paragraphs, r.flatten(child).oneLine())
		case "tcPr":
		default:
			paragraphs = append(paragraphs, r.flatten(child))
		}
	}
	return joinCells(paragraphs)
}

func (r *wordReader) rows(tbl *node) (rows [][]cell) {
	above := map[int]cell{}
	for tr := range tbl.all("tr") {
		if tr.at("trPr", "del") != nil || !r.ok() {
			continue
		}
		var row []cell
		column := tr.at("trPr", "gridBefore").number("val")
		for tc := range tr.all("tc") {
			c := r.flatten(tc)
			if merge := tc.at("tcPr", "vMerge"); merge != nil && merge.attr("val") != "restart" && c.isEmpty() {
				c = above[column].below()
			}
			c.column = column
			row, above[column] = append(row, c), c
			column += max(tc.at("tcPr", "gridSpan").number("val"), 1)
		}
		rows = append(rows, row)
	}
	return withPlainHeader(rows)
}

func footnoteMark(kind string, n *node) string {
	return "[^" + strings.TrimPrefix(kind, "footnote") + strconv.Itoa(n.number("id")) + "]"
}

func (r *wordReader) footnotes(kind, name string, w *writer) {
	if name == "" {
		return
	}
	r.related, r.fields = r.relations(name), nil
	for n := range r.tree(name).all(kind) {
		w.footnote(footnoteMark(kind, n), n.attr("author"), r.flatten(n).markdown)
	}
}

func (r *wordReader) margins(title string, names []string, w *writer) {
	seen := map[string]bool{}
	for _, name := range names {
		r.related, r.fields = r.relations(name), nil
		if root := r.tree(name); root != nil {
			w.margin(title, r.flatten(root), seen)
		}
	}
}
