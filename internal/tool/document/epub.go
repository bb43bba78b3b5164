package document

import (
	"errors"
	"regexp"
	"strings"
)

func (a *archive) openBook() content {
	name := a.tree("META-INF/container.xml").first("rootfile").attr("full-path")
	var book *node
	a.scan(name, func(root *node) { book = root })
	files, locked := map[string]string{}, map[string]bool{}
	for item := range book.all("item") {
		if !strings.HasPrefix(item.attr("media-type"), "image/") {
			files[item.attr("id")] = a.resolve(name, item.attr("href"))
		}
	}
	// Books without DRM list their fonts here too.
	for reference := range a.tree("META-INF/encryption.xml").all("CipherReference") {
		locked[a.resolve("", reference.attr("URI"))] = true
	}
	c := content{format: "EPUB", unit: "chapter", metadata: properties(book.at("metadata"))}
	for reference := range book.all("itemref") {
		if file := files[reference.attr("idref")]; file != "" {
			c.names = append(c.names, file)
		}
	}
	// In HTML, XHTML's <title/> or <script/> would stay open and hide the rest of the chapter.
	selfClosed := regexp.MustCompile(`<(title|script|style|a|div|span|p|td|textarea|iframe)(\s[^<>]*)?/>`)
	c.read = a.eachPart(func(index int, w *writer) {
		if locked[c.names[index]] {
			a.fail(errors.New("the book is encrypted (DRM). Use a copy without it"))
		}
		if index == 0 {
			w.block(listFields(c.metadata))
		}
		if entry := a.need(c.names[index]); entry != nil {
			text := a.decode(input{data: a.bytes(entry)})
			w.html(a.parseHTML(selfClosed.ReplaceAllString(text, "<$1$2></$1>")))
		}
	})
	return c
}
