package document

import (
	"cmp"
	"errors"
	"strings"
)

// maxSpaces bounds a run of spaces, which OpenDocument gives by its length.
const maxSpaces = 100

// openReader reads what OpenDocument's texts and spreadsheets have in common.
type openReader struct {
	*job
	// scan streams the content, and object returns an embedded one's, if it can.
	scan   func(visit func(*node), names ...string)
	object func(name string) *node
	styles map[string]*node
	lists  map[string]*node
	// floating holds the text boxes, notes and comments met in a paragraph, which are written after it.
	floating []*node
	notes    int
}

func (a *archive) openDocumentPackage() content {
	manifest := a.tree("META-INF/manifest.xml")
	if manifest.first("encryption-data") != nil {
		a.fail(errors.New("it is an encrypted OpenDocument file. Open it with its password, and save a copy without one"))
		return content{}
	}
	r := a.newOpenReader(func(visit func(*node), names ...string) { a.scan("content.xml", visit, names...) })
	r.object = func(name string) *node { return a.tree(a.resolve("", name) + "/content.xml") }
	var kind string
	for entry := range manifest.all("file-entry") {
		if entry.attr("full-path") == "/" {
			kind = entry.attr("media-type")
		}
	}
	if a.has("mimetype") {
		if entry := a.need("mimetype"); entry != nil {
			kind = string(a.bytes(entry))
		}
	}
	return r.open(kind, properties(a.tree("meta.xml").first("meta")), a.tree("styles.xml"))
}

// openFlatDocument opens the form that is one XML file, such as .fods.
func (j *job) openFlatDocument(text string) content {
	r := j.newOpenReader(func(visit func(*node), names ...string) {
		j.scanXML("the document", strings.NewReader(text), visit, names...)
	})
	shared, kind := &node{}, ""
	r.scan(func(n *node) {
		kind = cmp.Or(kind, n.attr("mimetype"))
		shared.children = append(shared.children, n)
	}, tagOnly+"document", "meta", "styles", "master-styles")
	return r.open(kind, properties(shared.at("meta")), shared)
}

func (j *job) newOpenReader(scan func(func(*node), ...string)) *openReader {
	return &openReader{job: j, scan: scan, object: func(string) *node { return nil }, styles: map[string]*node{}, lists: map[string]*node{}}
}

// open takes the media type, and what the file holds apart from its content: styles, headers and footers.
func (r *openReader) open(kind string, metadata []field, shared *node) content {
	r.addStyles(shared.at("styles"))
	switch kind = strings.TrimPrefix(kind, "application/vnd.oasis.opendocument."); {
	case strings.HasPrefix(kind, "spreadsheet"):
		return r.worksheets("ODS", metadata, r.readSheets())
	case strings.HasPrefix(kind, "text"):
		return whole("ODT", metadata, func() part { return r.readText(shared.at("master-styles")) })
	case strings.HasPrefix(kind, "presentation"):
		r.fail(unread("an OpenDocument presentation (.odp)", "PPTX or PDF"))
	default:
		r.fail(unread("an OpenDocument drawing, formula or database", "PDF"))
	}
	return content{}
}

func (r *openReader) addStyles(parent *node) {
	for _, n := range parent.elements() {
		switch n.name {
		case "style":
			r.styles[n.attr("name")] = n
		case "list-style":
			r.lists[n.attr("name")] = n
		}
	}
}

// styled lays an element's style over a look.
func (r *openReader) styled(n *node, look span) span {
	name := n.attr("style-name")
	style := r.styles[name].at("text-properties")
	if weight := style.attr("font-weight"); weight != "" || name == "Strong_20_Emphasis" {
		look.bold = weight != "normal"
	}
	if slant := style.attr("font-style"); slant != "" {
		look.italic = slant != "normal"
	}
	if line := style.attr("text-line-through-style"); line != "" {
		look.struck = line != "none"
	}
	if position := style.attr("text-position"); position != "" {
		look.raised = strings.HasPrefix(position, "super") || '1' <= position[0] && position[0] <= '9'
	}
	return look
}

// paragraph reads a paragraph or a heading, whose own look says no more than that it is one.
func (r *openReader) paragraph(p *node) cell {
	var look span
	if p.name == "p" {
		look = r.styled(p, look)
	}
	return r.inline(r.spans(p, look, nil))
}

// spans appends the text under n. A change that is tracked has left its place already.
func (r *openReader) spans(n *node, look span, spans []span) []span {
	add := func(text string) {
		s := look
		s.text = text
		spans = append(spans, s)
	}
	for text, child := range n.mixed() {
		if add(oneSpace(text)); child == nil {
			break
		}
		switch inner := look; child.name {
		case "s":
			add(strings.Repeat(" ", min(max(child.number("c"), 1), maxSpaces)))
		case "tab":
			add("\t")
		case "line-break":
			add("\n")
		case "a":
			if address := child.attr("href"); !strings.HasPrefix(address, "#") {
				inner.address = address
			}
			spans = r.spans(child, inner, spans)
		case "note", "annotation":
			r.floating = append(r.floating, child)
			spans = append(spans, span{text: r.noteMark(child), markup: true})
		case "frame", "custom-shape", "g":
			spans = append(spans, r.frame(child))
		case "ruby-text", "number":
		default:
			spans = r.spans(child, r.styled(child, look), spans)
		}
	}
	return spans
}

// oneSpace makes each run of XML's white space one space, as OpenDocument wants.
func oneSpace(text string) string {
	if !strings.ContainsAny(text, "\t\r\n") {
		return text
	}
	marked := strings.FieldsFunc("."+text+".", func(r rune) bool { return strings.ContainsRune(" \t\r\n", r) })
	joined := strings.Join(marked, " ")
	return joined[1 : len(joined)-1]
}

// frame stands for a picture or a formula. A frame's own text is left for later.
func (r *openReader) frame(n *node) span {
	if object := cmp.Or(n.at("object"), n.at("object-ole")); object != nil {
		root := object.at("math")
		if name := object.attr("href"); name != "" && object.name == "object" {
			root = r.object(name)
		}
		if root != nil && root.name == "math" {
			return equation(mathMLLaTeX(root))
		}
		r.note(embeddedNote)
	} else if n.first("p") != nil {
		r.floating = append(r.floating, n)
	}
	return picture(cmp.Or(n.at("desc").value(), n.at("title").value()))
}

func (r *openReader) takeFloating() []*node {
	floating := r.floating
	r.floating = nil
	return floating
}

// flatten reads all the paragraphs under n into one cell. A table in it gives a line for each row.
func (r *openReader) flatten(n *node) cell {
	var paragraphs []cell
	for _, child := range n.elements() {
		switch child.name {
		case "p", "h":
			paragraphs = append(paragraphs, r.paragraph(child))
		case "annotation":
			r.floating = append(r.floating, child)
		case "table-row":
			paragraphs = append(paragraphs, r.flatten(child).oneLine())
		default:
			paragraphs = append(paragraphs, r.flatten(child))
		}
	}
	return joinCells(paragraphs)
}
