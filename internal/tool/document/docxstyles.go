package document

import (
	"cmp"
	"strconv"
	"strings"
)

const (
	listLevels = 9
	// maxLabel bounds the pattern of a list's label, such as "Article %1.%2".
	maxLabel = 100
)

// wordStyles says which paragraphs are headings or items, and counts the items.
type wordStyles struct {
	styles map[string]*node
	looks  map[string]paragraphLook
	lists  map[string]*wordList
}

type paragraphLook struct {
	heading int
	quote   bool
	list    string
	level   int
	// nesting is the level that a style such as "List Bullet 2" shows by its indent alone.
	nesting int
}

type wordList struct {
	levels [listLevels]listLevel
	// counts is shared by the lists that carry on each other's numbers.
	counts *[listLevels]int
}

type listLevel struct {
	format, pattern string
	start           int
}

func readLevel(n *node) listLevel {
	level := listLevel{format: cmp.Or(n.first("numFmt").attr("val"), "decimal"), pattern: n.at("lvlText").attr("val"), start: 1}
	if n.at("start") != nil {
		level.start = n.at("start").number("val")
	}
	if len(level.pattern) > maxLabel {
		level.format = "bullet"
	}
	return level
}

func levelIndex(level int) int { return min(max(level, 0), listLevels-1) }

func readWordStyles(styles, numbering *node) wordStyles {
	s := wordStyles{map[string]*node{}, map[string]paragraphLook{}, map[string]*wordList{}}
	for style := range styles.all("style") {
		s.styles[style.attr("styleId")] = style
	}
	abstract := map[string]wordList{}
	for n := range numbering.all("abstractNum") {
		list := wordList{counts: new([listLevels]int)}
		for level := range n.all("lvl") {
			list.levels[levelIndex(level.number("ilvl"))] = readLevel(level)
		}
		abstract[n.attr("abstractNumId")] = list
	}
	for n := range numbering.all("num") {
		list := abstract[n.at("abstractNumId").attr("val")]
		for override := range n.all("lvlOverride") {
			level := &list.levels[levelIndex(override.number("ilvl"))]
			if own := override.at("lvl"); own != nil {
				*level = readLevel(own)
			}
			if start := override.at("startOverride"); start != nil {
				level.start, list.counts = start.number("val"), nil
			}
		}
		list.counts = cmp.Or(list.counts, new([listLevels]int))
		s.lists[n.attr("numId")] = &list
	}
	return s
}

// look combines a paragraph's own properties with its style's.
func (s wordStyles) look(properties *node) paragraphLook {
	return s.styleLook(properties.at("pStyle").attr("val"), 0).with(properties)
}

func (s wordStyles) styleLook(id string, depth int) paragraphLook {
	const maxAncestors = 16
	look, known := s.looks[id]
	if known || id == "" || depth > maxAncestors {
		return look
	}
	style := s.styles[id]
	look = s.styleLook(style.at("basedOn").attr("val"), depth+1).with(style.at("pPr"))
	// Ids are translated, but the built-in names stay English.
	name := strings.ToLower(cmp.Or(style.at("name").attr("val"), id))
	kind := strings.TrimRight(name, " 123456789")
	number, _ := strconv.Atoi(strings.TrimSpace(name[len(kind):]))
	switch kind {
	case "heading", "title":
		look.heading = max(number, 1)
	case "quote", "intense quote":
		look.quote = true
	case "list bullet", "list number":
		look.nesting = max(number-1, 0)
	}
	s.looks[id] = look
	return look
}

func (look paragraphLook) with(properties *node) paragraphLook {
	if outline := properties.at("outlineLvl"); outline != nil {
		look.heading = (outline.number("val") + 1) % 10 // Level 9 is body text.
	}
	if id := properties.at("numPr", "numId"); id != nil {
		look.list = id.attr("val")
	}
	if level := properties.at("numPr", "ilvl"); level != nil {
		look.level = levelIndex(level.number("val"))
	}
	return look
}

// label counts an item, and returns its number as Word shows it, "-" for a bullet, or "" for no item.
func (s wordStyles) label(look paragraphLook) (label string, nesting int) {
	list := s.lists[look.list]
	if list == nil {
		return "", 0
	}
	list.counts[look.level]++
	clear(list.counts[look.level+1:])
	level, nesting := list.levels[look.level], max(look.level, look.nesting)
	if level.format == "bullet" || level.format == "" {
		return "-", nesting
	}
	label = level.pattern
	for at, each := range list.levels {
		if mark := "%" + strconv.Itoa(at+1); strings.Contains(label, mark) {
			label = strings.ReplaceAll(label, mark, numeral(each.start+max(list.counts[at]-1, 0), each.format))
		}
	}
	return strings.TrimSpace(label), nesting
}

func numeral(n int, format string) string {
	var shown string
	switch {
	case format == "none":
	case strings.HasSuffix(format, "Letter") && n > 0 && n <= 26*10:
		shown = strings.Repeat(string(rune('a'+(n-1)%26)), (n+25)/26)
	case strings.HasSuffix(format, "Roman") && n > 0 && n < 4000:
		signs := strings.Fields("m cm d cd c xc l xl x ix v iv i")
		for at, value := range []int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1} {
			shown, n = shown+strings.Repeat(signs[at], n/value), n%value
		}
	default:
		shown = strconv.Itoa(n)
	}
	if strings.HasPrefix(format, "upper") {
		return strings.ToUpper(shown)
	}
	return shown
}
