package document

import (
	"encoding/xml"
	"errors"
	"io"
	"iter"
	"slices"
	"strconv"
)

// node is an XML element. Names lack their prefixes, so both dialects of Office's XML read alike.
// Its methods accept nil, for an element that is not there.
type node struct {
	name     string
	attrs    []xml.Attr
	children []*node
	// text is the character data directly inside.
	text []byte
	// offset is how much of the parent's text comes before the element.
	offset int
}

func (n *node) attr(name string) string {
	if n != nil {
		for _, attr := range n.attrs {
			if attr.Name.Local == name {
				return attr.Value
			}
		}
	}
	return ""
}

func (n *node) number(name string) int {
	value := n.attr(name)
	if value == "" {
		return 0
	}
	number, _ := strconv.ParseInt(value, 10, 32)
	return int(number)
}

func (n *node) flag(name string) bool { return n.attr(name) == "1" || n.attr(name) == "true" }

// relation returns the r:id, which some elements have beside a plain id.
func (n *node) relation() string {
	if n != nil {
		for _, attr := range n.attrs {
			if attr.Name.Local == "id" && attr.Name.Space != "" {
				return attr.Value
			}
		}
	}
	return ""
}

func (n *node) value() string {
	if n == nil {
		return ""
	}
	return string(n.text)
}

func (n *node) elements() []*node {
	if n == nil {
		return nil
	}
	return n.children
}

// mixed yields each child with the text before it, and at last the remaining text with nil.
func (n *node) mixed() iter.Seq2[string, *node] {
	return func(yield func(string, *node) bool) {
		text, done := n.value(), 0
		for _, child := range n.elements() {
			if !yield(text[done:child.offset], child) {
				return
			}
			done = child.offset
		}
		if n != nil {
			yield(text[done:], nil)
		}
	}
}

// at follows a path of children's names.
func (n *node) at(path ...string) *node {
	for _, name := range path {
		index := slices.IndexFunc(n.elements(), func(child *node) bool { return child.name == name })
		if index < 0 {
			return nil
		}
		n = n.children[index]
	}
	return n
}

// all yields the outermost descendants with a name.
func (n *node) all(name string) iter.Seq[*node] {
	return func(yield func(*node) bool) { n.walk(name, yield) }
}

func (n *node) walk(name string, yield func(*node) bool) bool {
	for _, child := range n.elements() {
		if child.name == name && !yield(child) || child.name != name && !child.walk(name, yield) {
			return false
		}
	}
	return true
}

func (n *node) first(name string) *node {
	for found := range n.all(name) {
		return found
	}
	return nil
}

// tagOnly, before a name, asks scanXML for the element's attributes as soon as it opens. What is in
// it is then streamed like the rest.
const tagOnly = "<"

// scanXML streams a file, and gives visit the tree of each outermost element that has one of the
// names; with no names, of the root. Entities that the file defines are never expanded.
func (j *job) scanXML(file string, r io.Reader, visit func(*node), names ...string) {
	decoder := xml.NewDecoder(r)
	decoder.Strict, decoder.Entity = false, xml.HTMLEntity
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	var open []string
	var held []*node
	elements, started := 0, false
	for tokens := 0; j.err == nil && (tokens%1024 != 0 || j.ok()); tokens++ {
		token, err := decoder.RawToken()
		switch {
		case errors.Is(err, io.EOF) && (len(open) > 0 || !started):
			j.fail(damaged("%s ends too early", file))
		case errors.Is(err, io.EOF):
			return
		case err != nil:
			j.fail(damaged("%s: %.200v", file, err))
		}
		switch token := token.(type) {
		case xml.StartElement:
			if open, started = append(open, token.Name.Local), true; len(open) > maxDepth {
				j.fail(pastLimit("%s is nested more than %d deep", file, maxDepth))
			}
			if len(held) == 0 && len(names) > 0 && !slices.Contains(names, token.Name.Local) {
				if slices.Contains(names, tagOnly+token.Name.Local) {
					visit(&node{name: token.Name.Local, attrs: token.Attr})
				}
				continue
			}
			element := &node{name: token.Name.Local, attrs: token.Attr}
			if len(held) > 0 {
				parent := held[len(held)-1]
				parent.children, element.offset = append(parent.children, element), len(parent.text)
			}
			if held, elements = append(held, element), elements+1; elements > maxElements {
				j.fail(pastLimit("%s has more than %d million elements in one piece", file, maxElements/1_000_000))
			}
		case xml.EndElement:
			if len(open) == 0 || open[len(open)-1] != token.Name.Local {
				line, _ := decoder.InputPos()
				j.fail(damaged("%s has a stray </%.60s> on line %d", file, token.Name.Local, line))
				return
			}
			if len(held) == 1 {
				visit(held[0])
				elements = 0
			}
			open, held = open[:len(open)-1], held[:max(len(held)-1, 0)]
		case xml.CharData:
			if len(held) > 0 {
				held[len(held)-1].text = append(held[len(held)-1].text, token...)
			}
		}
	}
}
