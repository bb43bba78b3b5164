package snapshot

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

const (
	// minItems is the fewest like siblings that make a list.
	minItems = 2
	// fieldWeight caps what one text adds to a list's score, so that many small fields beat a few long paragraphs.
	fieldWeight = 30
)

// kindOf is what like items share: their tag and first class, less any number in it.
func kindOf(node *html.Node) string {
	return node.Data + "." + strings.TrimRight(firstClass(node), "0123456789")
}

func firstClass(node *html.Node) string {
	class, _, _ := strings.Cut(strings.TrimSpace(attribute(node, "class")), " ")
	return class
}

// collection is a table, or a run of like siblings.
type collection struct {
	table *html.Node
	items []*html.Node
	score int
}

// collections finds the tables and lists under a node, and returns the weight of its text.
func collections(node *html.Node, found *[]collection) int {
	if node.Type == html.TextNode {
		return min(len(strings.TrimSpace(node.Data)), fieldWeight)
	}
	type group struct {
		items            []*html.Node
		weight, heaviest int
	}
	var kinds []string
	groups := map[string]*group{}
	total, start := 0, len(*found)
	for child := range node.ChildNodes() {
		weight := collections(child, found)
		total += weight
		if child.Type != html.ElementNode || weight == 0 {
			continue
		}
		// Rows often alternate between classes such as "odd" and "even".
		kind := kindOf(child)
		if child.Data == "li" || child.Data == "article" || child.Data == "tr" {
			kind = child.Data
		}
		if groups[kind] == nil {
			groups[kind], kinds = &group{}, append(kinds, kind)
		}
		g := groups[kind]
		g.items, g.weight, g.heaviest = append(g.items, child), g.weight+weight, max(g.heaviest, weight)
	}
	switch {
	case node.Data == "table" && !isLayout(node):
		// A table says outright that it holds records, so it counts for more.
		*found = append((*found)[:start], collection{table: node, score: 2 * total})
	case slices.Contains([]string{"nav", "header", "footer", "aside"}, node.Data):
		for index := range (*found)[start:] {
			(*found)[start+index].score /= 10
		}
		return total / 10
	default:
		for _, kind := range kinds {
			// Leaving out the heaviest keeps a page's few unequal sections from passing for a list.
			if g := groups[kind]; len(g.items) >= minItems {
				*found = append(*found, collection{items: g.items, score: (g.weight - g.heaviest) * min(len(g.items), 6) / 6})
			}
		}
	}
	return total
}

// addItems adds a record for each item. Texts in the same place of different items share a column.
func (r *Records) addItems(items []*html.Node) {
	for _, item := range items {
		row := map[string]string{}
		put := func(place, name, text string) {
			key := place
			for n := 2; row[key] != "" && n <= maxColumns; n++ {
				key = place + "#" + strconv.Itoa(n)
			}
			if text != "" && r.column(key, name) {
				row[key] = text
			}
		}
		readFields(item, "", "text", put)
		if link := firstLink(item); link != "" {
			put("link", "link", link)
		}
		r.rows = append(r.rows, row)
	}
}

// readFields calls put for each element that has text of its own.
func readFields(node *html.Node, place, name string, put func(place, name, text string)) {
	if place != "" {
		name = fieldName(node, name)
	}
	if node.Data == "img" {
		put(place, "image", attribute(node, "src"))
		return
	}
	ownText, blocks := false, false
	for child := range node.ChildNodes() {
		ownText = ownText || child.Type == html.TextNode && strings.TrimSpace(child.Data) != ""
		blocks = blocks || !isInline(child) && child.Data != "br"
	}
	if ownText && !blocks {
		put(place, name, textOf(node))
		return
	}
	for child := range node.ChildNodes() {
		if child.Type == html.TextNode {
			put(place, name, textOf(child))
		} else if child.Data != "button" {
			readFields(child, place+"/"+kindOf(child), name, put)
		}
	}
}

// fieldName names a column after the page's own class for it, if that reads as a word.
func fieldName(node *html.Node, inherited string) string {
	class := firstClass(node)
	if _, element, ok := strings.Cut(class, "__"); ok {
		class = element
	}
	switch {
	case len(class) > 2 && len(class) <= 24 && !strings.ContainsAny(class, "0123456789:["):
		return class
	case len(node.Data) == 2 && node.Data[0] == 'h':
		return "title"
	}
	return inherited
}

func firstLink(item *html.Node) string {
	if link := attribute(item, "href"); link != "" {
		return link
	}
	for node := range item.Descendants() {
		if link := attribute(node, "href"); link != "" {
			return link
		}
	}
	return ""
}
