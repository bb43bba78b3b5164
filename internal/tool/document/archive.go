package document

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tabhand/tabhand/internal/text/charset"
	"github.com/tabhand/tabhand/internal/text/plaintext"
)

// archive is a ZIP file, which Office files and books are too. Nothing of it is written to disk.
type archive struct {
	*job
	entries []*zip.File
	byName  map[string]*zip.File
}

func entryKey(name string) string {
	return strings.ToLower(strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "/"))
}

func (j *job) openArchive(data []byte) content {
	reader, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	switch {
	case err != nil && !errors.Is(err, zip.ErrInsecurePath):
		j.fail(damaged("it starts as a ZIP or Office file, but its end is cut off or broken"))
	case len(reader.File) > maxEntries:
		j.fail(pastLimit("it holds more than %d files", maxEntries))
	case j.archive >= maxArchives:
		j.fail(pastLimit("archives lie more than %d deep in it", maxArchives))
	}
	if j.err != nil {
		return content{}
	}
	a := &archive{job: j, entries: reader.File, byName: map[string]*zip.File{}}
	for _, entry := range a.entries {
		a.byName[entryKey(entry.Name)] = entry
	}
	return a.openPackage()
}

// openPackage tells the formats that are ZIP files by what they hold.
func (a *archive) openPackage() content {
	related := a.relations("")
	main := related.ofKind("officeDocument")
	for _, usual := range []string{"word/document.xml", "xl/workbook.xml", "ppt/presentation.xml"} {
		if main == "" && a.has(usual) {
			main = usual
		}
	}
	switch {
	case a.has("META-INF/container.xml"):
		return a.openBook()
	case a.has("META-INF/manifest.xml") && (a.has("content.xml") || a.has("encrypted-package")):
		return a.openDocumentPackage()
	case strings.HasSuffix(main, ".bin"):
		a.fail(unread("a binary workbook (XLSB)", "XLSX"))
	case a.has("visio/document.xml"):
		a.fail(unread("a Visio drawing", "PDF"))
	case related.ofKind("fixedrepresentation") != "":
		a.fail(unread("an XPS document", "PDF"))
	case a.has("Index/Document.iwa"):
		a.fail(unread("a file of Apple's Pages, Numbers or Keynote", "DOCX, XLSX, PPTX or PDF"))
	case main != "":
		return a.openOffice(main)
	default:
		return a.openFolder()
	}
	return content{}
}

// openOffice goes by the root of the main part, which may have any name and lie in any folder.
func (a *archive) openOffice(main string) content {
	var head []byte
	if entry := a.byName[entryKey(main)]; entry != nil {
		a.unpack(entry, func(r io.Reader) { head, _ = io.ReadAll(io.LimitReader(r, 4*headLength)) }) // Damage is reported when all is read.
	} else {
		a.need(main)
	}
	text, _, _ := charset.Decode(head)
	switch localName(rootTag(strings.TrimSpace(text))) {
	case "document":
		return a.openWord(main)
	case "workbook":
		return a.openWorkbook(main)
	case "presentation":
		return a.openSlides(main)
	case "":
		a.fail(damaged("its part %.100q is not XML", main))
	}
	a.fail(unread("an Office file of another kind than a document, a workbook or slides", "PDF"))
	return content{}
}

func (a *archive) has(name string) bool { return a.byName[entryKey(name)] != nil }

// admit counts an entry against the limits. Its declared size can be trusted, because archive/zip
// fails as soon as an entry gives more.
func (a *archive) admit(entry *zip.File) bool {
	size := entry.UncompressedSize64
	if size > smallEntry && size/maxRatio > entry.CompressedSize64 {
		a.fail(pastLimit("%.100s would unpack to %d MB, over %d times its size", entry.Name, size>>20, maxRatio))
	}
	if a.unpacked += min(size, maxUnpacked+1); a.unpacked > maxUnpacked {
		a.fail(pastLimit("it would unpack to more than %d MB", maxUnpacked>>20))
	}
	return a.ok()
}

// unpack gives an entry's bytes to use.
func (a *archive) unpack(entry *zip.File, use func(io.Reader)) {
	if entry.Flags&1 != 0 {
		a.fail(errors.New("it is encrypted. Unpack it with its password first"))
		return
	}
	r, err := entry.Open()
	if err != nil {
		a.fail(fmt.Errorf("%.100s cannot be unpacked (%w). Pack it again as an ordinary ZIP", entry.Name, err))
		return
	}
	defer r.Close()
	use(r)
}

func (a *archive) bytes(entry *zip.File) (data []byte) {
	if entry.UncompressedSize64 > maxFile {
		a.fail(pastLimit("%.100s is larger than %d MB", entry.Name, maxFile>>20))
		return nil
	}
	a.unpack(entry, func(r io.Reader) {
		var err error
		if data, err = io.ReadAll(r); err != nil {
			a.fail(damaged("%.100s: %v", entry.Name, err))
		}
	})
	return data
}

// need returns an entry that the document cannot do without, or fails the job.
func (a *archive) need(name string) *zip.File {
	entry := a.byName[entryKey(name)]
	if entry == nil {
		a.fail(damaged("its part %.100q is missing", name))
	}
	if entry == nil || !a.admit(entry) {
		return nil
	}
	return entry
}

func (a *archive) scan(name string, visit func(*node), names ...string) {
	if entry := a.need(name); entry != nil {
		a.unpack(entry, func(r io.Reader) {
			a.scanXML(name, transform.NewReader(r, unicode.BOMOverride(transform.Nop)), visit, names...)
		})
	}
}

// tree reads a whole XML part, or gives nil if there is none.
func (a *archive) tree(name string) (root *node) {
	if name != "" && a.has(name) {
		a.scan(name, func(n *node) { root = n })
	}
	return root
}

// resolve returns the entry that a reference in another entry points to.
func (a *archive) resolve(from, target string) string {
	if !strings.HasPrefix(target, "/") {
		target = path.Join(path.Dir(from), target)
	}
	if plain, err := url.PathUnescape(target); err == nil && !a.has(target) {
		target = plain
	}
	return strings.TrimPrefix(target, "/")
}

// relations are what a part of an Office file refers to.
type relations struct {
	byID   map[string]string
	byKind map[string][]string
}

func (r relations) ofKind(kind string) string {
	if targets := r.byKind[kind]; len(targets) > 0 {
		return targets[0]
	}
	return ""
}

func (a *archive) relations(name string) relations {
	folder, file := path.Split(name)
	r := relations{map[string]string{}, map[string][]string{}}
	for _, n := range a.tree(folder + "_rels/" + file + ".rels").elements() {
		target, kind := n.attr("Target"), path.Base(n.attr("Type"))
		if n.attr("TargetMode") != "External" && kind != "hyperlink" {
			target = a.resolve(name, target)
		}
		r.byID[n.attr("Id")], r.byKind[kind] = target, append(r.byKind[kind], target)
	}
	return r
}

// properties reads Dublin Core metadata, which Office files and books both use.
func properties(parent *node) (fields []field) {
	names := map[string]string{
		"title": "Title", "creator": "Author", "subject": "Subject", "description": "Description", "keywords": "Keywords",
		"language": "Language", "publisher": "Publisher", "identifier": "Identifier", "date": "Date",
		"created": "Created", "modified": "Modified", "lastModifiedBy": "Last modified by",
	}
	for _, n := range parent.elements() {
		if value := plaintext.Collapse(n.value()); names[n.name] != "" && value != "" {
			fields = append(fields, field{names[n.name], value})
		}
	}
	return fields
}

func (a *archive) officeProperties() []field {
	return properties(a.tree(cmp.Or(a.relations("").ofKind("core-properties"), "docProps/core.xml")))
}

// openFolder opens a plain ZIP, whose files are converted in turn.
func (a *archive) openFolder() content {
	c := content{format: "ZIP", unit: "file"}
	var entries []*zip.File
	for _, entry := range a.entries {
		name := entry.Name
		if strings.HasSuffix(name, "/") || strings.HasPrefix(name, "__MACOSX/") || path.Base(name) == ".DS_Store" {
			continue
		}
		if !utf8.ValidString(name) {
			if decoded, _, err := charset.Decode([]byte(name)); err == nil {
				name = decoded
			}
		}
		entries, c.names = append(entries, entry), append(c.names, name)
	}
	readEach := a.eachPart(func(index int, w *writer) {
		w.heading(2, "File: "+escape(c.names[index]))
		w.member(input{name: c.names[index], data: a.bytes(entries[index])})
	})
	c.read = func(indexes []int) []part {
		for _, index := range indexes {
			a.admit(entries[index]) // All are counted first, so that a refusal is quick.
		}
		return readEach(indexes)
	}
	return c
}

// member converts a file that lies in another. One that cannot be read says why, and does not spoil the others.
func (w *writer) member(in input) {
	w.archive++
	defer func() { w.archive-- }()
	var parts []part
	if w.ok() {
		if member := w.open(in); w.ok() {
			parts = member.read(everyIndex(len(member.names)))
		}
	}
	if cause := w.err; cause != nil && !errors.Is(cause, errLimit) && w.ctx.Err() == nil {
		w.err = nil
		w.paragraph(escape("Not converted: " + cause.Error() + "."))
		return
	}
	for _, p := range parts {
		w.text -= len(p.markdown) // It is counted again as it is written.
		w.block(p.markdown)
		w.tables = append(w.tables, p.tables...)
	}
}
