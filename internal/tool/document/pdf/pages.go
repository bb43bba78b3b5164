package pdf

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"
)

// leaf is a page, with what it inherits.
type leaf struct {
	entries           dict
	resources, bounds any
}

// findPages walks the page tree. A page that is missing keeps its place, so that the others keep their numbers.
func (f *file) findPages() (pages []leaf) {
	seen := map[ref]bool{}
	var walk func(node any, from leaf, depth int)
	walk = func(node any, from leaf, depth int) {
		if id, ok := node.(ref); ok && seen[id] && f.dict(node)["Kids"] != nil {
			return
		} else if ok {
			seen[id] = true
		}
		if depth > maxDepth {
			refuse(ErrTooLarge, "it is nested more than %d deep", maxDepth)
		}
		from.entries = f.dict(node)
		if own := from.entries["Resources"]; own != nil {
			from.resources = own
		}
		if own := from.entries["MediaBox"]; own != nil {
			from.bounds = own
		}
		for _, kid := range f.list(from.entries["Kids"]) {
			walk(kid, from, depth+1)
		}
		if from.entries["Kids"] == nil && (depth > 0 || from.entries != nil) {
			if pages = append(pages, from); len(pages) > maxPages {
				refuse(ErrTooLarge, "it has more than %d pages", maxPages)
			}
		}
	}
	walk(f.dict(f.trailer["Root"])["Pages"], leaf{}, 0)
	return pages
}

// salvagePages finds the pages of a file whose trailer, or whose page tree too, is lost.
func (f *file) salvagePages() (pages []leaf) {
	var loose array
	for _, number := range slices.Sorted(maps.Keys(f.places)) {
		switch id := (ref{number: number}); f.name(f.dict(id)["Type"]) {
		case "Catalog":
			f.trailer["Root"] = id
		case "Page":
			loose = append(loose, id)
		}
		if entries := f.dict(ref{number: number}); entries["O"] != nil && entries["U"] != nil && f.cipher == nil {
			refuse(ErrCorrupt, "it is encrypted, and the end that holds its key is missing")
		}
	}
	if pages = f.findPages(); len(pages) == 0 {
		f.trailer["Root"] = dict{"Pages": dict{"Kids": loose}}
		pages = f.findPages()
	}
	return pages
}

func (f *file) box(object any) box {
	if n := f.numbers(object); len(n) == 4 {
		return boxOf(point{n[0], n[1]}, point{n[2], n[3]})
	}
	return box{}
}

// fontOf reads each font once. One that is missing is taken for plain Latin.
func (d *Document) fontOf(object any) *font {
	entries := d.file.dict(object)
	id := reflect.ValueOf(entries).UnsafePointer() // A font need not have a number to be known by.
	if d.fonts[id] == nil {
		d.fonts[id] = d.file.readFont(entries)
	}
	return d.fonts[id]
}

// draw runs a page's content, and adds what has been filled into its form.
func (d *Document) draw(page leaf) *sheet {
	const letterArea = 612 * 792
	f := d.file
	bounds, notes := f.box(page.bounds), f.list(page.entries["Annots"])
	s := &sheet{budget: f.budget, area: cmp.Or(bounds.width()*bounds.height(), letterArea), damaged: page.entries == nil}
	for _, note := range notes {
		if address := safeAddress(as[string](f, f.dict(f.dict(note)["A"])["URI"])); address != "" {
			f.spend(len(address))
			s.links = append(s.links, link{f.box(f.dict(note)["Rect"]), address})
		}
	}
	var content []byte
	parts := f.list(page.entries["Contents"])
	s.damaged = s.damaged || parts == nil && page.entries["Contents"] != nil
	for _, part := range parts {
		data, whole := f.unpack(part)
		content, s.damaged = append(append(content, data...), '\n'), s.damaged || !whole
	}
	p := painter{Document: d, sheet: s, state: state{transform: identity(), stretch: 1}, text: identity(), line: identity()}
	p.run(content, f.dict(page.resources))
	for _, note := range notes {
		d.writeNote(s, f.dict(note))
	}
	s.closeWord()
	return s
}

// writeNote puts a field's value, or text that was typed onto the page, where it shows.
func (d *Document) writeNote(s *sheet, note dict) {
	const hidden, size = 2, 9.0
	f := d.file
	var text string
	switch kind, state := f.name(note["Subtype"]), f.name(note["AS"]); {
	case f.int(note["F"])&hidden != 0:
	case kind == "FreeText":
		text = as[string](f, note["Contents"])
	case kind != "Widget":
	case state == "Off":
		text = unticked
	case state != "":
		text = ticked
	default:
		text = cmp.Or(as[string](f, note["V"]), as[string](f, f.dict(note["Parent"])["V"]))
	}
	if f.spend(len(text)); text == "" {
		return
	}
	text, at := textString(text), f.box(note["Rect"])
	s.closeWord()
	s.spaced = true
	width := min(at.width(), size/2*float64(utf8.RuneCountInString(text)))
	s.write(s.facing(point{1, 0}), word{text: text, size: size}, point{at.x0, max(at.centre().y-0.3*size, at.y1-2*size)}, width)
}

// safeAddress gives an address as Markdown can hold it, or "" for one that would run something.
func safeAddress(address string) string {
	const longest = 4096
	scheme, _, _ := strings.Cut(address, ":")
	if len(address) > longest || !slices.Contains([]string{"http", "https", "mailto", "tel", "ftp"}, strings.ToLower(scheme)) {
		return ""
	}
	const digits = "0123456789ABCDEF"
	var out []byte
	for _, c := range []byte(strings.TrimRight(address, "\x00 ")) {
		if c <= ' ' || c > '~' || strings.IndexByte(`()<>|\`, c) >= 0 {
			out = append(out, '%', digits[c>>4], digits[c&15])
		} else {
			out = append(out, c)
		}
	}
	return string(out)
}
