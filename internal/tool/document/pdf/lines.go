package pdf

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// line is the words on one baseline, from left to right.
type line struct {
	box
	words          []word
	baseline, size float64
	bold, mono     bool
}

func boundsOf(words []word) box {
	bounds := words[0].box
	for i := range words {
		bounds = bounds.with(words[i].box)
	}
	return bounds
}

// linesOf groups words from the top down. Raised and lowered ones stay with their line.
func linesOf(words []word) (lines []line) {
	words = slices.Clone(words)
	slices.SortStableFunc(words, func(a, b word) int { return cmp.Compare(a.baseline, b.baseline) })
	for len(words) > 0 {
		anchor, end := &words[0], 1
		for ; end < len(words) && anchor.table == nil && words[end].table == nil; end++ {
			next := &words[end]
			if next.baseline-anchor.baseline > min(0.5*max(anchor.size, next.size), 0.8*min(anchor.size, next.size)) {
				break
			}
			if next.size > 1.1*anchor.size {
				anchor = next
			}
		}
		lines, words = append(lines, newLine(words[:end:end])), words[end:]
	}
	return lines
}

func newLine(words []word) line {
	slices.SortStableFunc(words, func(a, b word) int { return cmp.Compare(a.x0, b.x0) })
	// Text printed twice, for a shadow or to look bold, is read once.
	words = slices.CompactFunc(words, func(a, b word) bool { return a.text == b.text && math.Abs(a.x0-b.x0) < 0.2*min(a.size, a.width()) })
	l := line{box: boundsOf(words), words: words, bold: true, mono: true}
	longest := -1
	for i := range words {
		w := &words[i]
		if l.bold, l.mono = l.bold && w.bold, l.mono && w.mono; len(w.text) > longest {
			longest, l.baseline, l.size = len(w.text), w.baseline, w.size
		}
	}
	return l
}

// cellGap is the least gap, in ems, between a table's columns or a page's.
const cellGap = 0.8

// cells splits a line at its wide gaps.
func (l line) cells() (cells [][]word) {
	start := 0
	for i := 1; i <= len(l.words); i++ {
		if i == len(l.words) || l.words[i].x0-l.words[i-1].x1 > cellGap*l.size {
			cells, start = append(cells, l.words[start:i:i]), i
		}
	}
	return cells
}

func apart(a, b *word) bool {
	gap, size := max(b.x0-a.x1, a.x0-b.x1), max(a.size, b.size)
	if runsOn(a.text, b.text) {
		return b.spaced || gap > 0.6*size
	}
	return gap > wordGap*size || gap < -0.9*size || b.spaced && b.x0 > a.x0 && b.order == a.order+1 || a.spaced && a.x0 > b.x0 && a.order == b.order+1
}

// isPower reports whether a word is a small raised figure after a number, which it must not join: 10⁶ is not 106.
func isPower(number, w *word) bool {
	first, _ := utf8.DecodeRuneInString(w.text)
	return w.size < 0.9*number.size && number.baseline-w.baseline > 0.2*number.size &&
		strings.ContainsAny(lastByte(number.text), "0123456789") && strings.ContainsRune("0123456789+-−–", first)
}

// phrase is text that has one link, or none.
type phrase struct{ text, link string }

// prose gathers the text of lines.
type prose struct {
	done []phrase
	text []byte
	link string
	last string
}

func (p *prose) add(text, link, before string) {
	if link != p.link {
		p.done = append(p.done, phrase{string(p.text), p.link}, phrase{text: before})
		p.text, p.link, before = p.text[:0], link, ""
	}
	p.text, p.last = append(append(p.text, before...), text...), text
}

// addLine continues the text with a wrapped line. A hyphen before the break is dropped if the word is
// known without it, since it may as well belong there.
func (p *prose) addLine(words []word, known func(string) bool) {
	words = inReadingOrder(words)
	for i := range words {
		w, before := &words[i], " "
		stem, broken := strings.CutSuffix(p.last, "-")
		switch {
		case i > 0 && !apart(&words[i-1], w) && isPower(&words[i-1], w):
			before = "^"
		case i > 0 && !apart(&words[i-1], w), p.last == "", i == 0 && runsOn(p.last, w.text):
			before = ""
		case i == 0 && broken && stem != "":
			if before = ""; known != nil && (known(stem+w.text) || isEnding(w.text)) {
				p.text = p.text[:len(p.text)-1]
			}
		}
		p.add(w.text, w.link, before)
	}
}

// isEnding knows the English endings that are no word by themselves.
func isEnding(text string) bool {
	switch strings.TrimRight(text, "s.,;:)") {
	case "ing", "tion", "sion", "ment", "ity", "ties", "tie", "ally", "tive", "ture", "ter", "ted", "ated", "ation", "ble", "ous", "ence", "ance":
		return true
	}
	return false
}

func (p *prose) phrases() []phrase { return append(p.done, phrase{string(p.text), p.link}) }

func (p *prose) plain() string {
	var out strings.Builder
	for _, part := range p.phrases() {
		out.WriteString(part.text)
	}
	return out.String()
}

func plainOf(words []word) string {
	var text prose
	text.addLine(words, nil)
	return text.plain()
}

func isLeftward(r rune) bool {
	return r >= 0x590 && unicode.IsLetter(r) && unicode.In(r, unicode.Hebrew, unicode.Arabic)
}

// inReadingOrder turns Hebrew and Arabic round, which a page holds as they are seen.
func inReadingOrder(words []word) []word {
	leftward := func(w word) bool { return strings.ContainsFunc(w.text, isLeftward) }
	if !slices.ContainsFunc(words, leftward) {
		return words
	}
	words = slices.Clone(words)
	lead := 0 // By how many letters those scripts outnumber the others.
	for i, w := range words {
		for _, r := range w.text {
			if unicode.IsLetter(r) {
				lead += either(isLeftward(r), 1, -1)
			}
		}
		words[i].text = turned(w.text)
	}
	if lead < 0 {
		reverseRuns(words, leftward)
	} else {
		slices.Reverse(words)
		reverseRuns(words, func(w word) bool { return !leftward(w) })
	}
	return words
}

// turned reverses a text that has Hebrew or Arabic in it, but for its numbers and Latin words.
func turned(text string) string {
	if len(text) <= 2 || !strings.ContainsFunc(text, isLeftward) {
		return text
	}
	runes := []rune(text)
	slices.Reverse(runes)
	start := 0
	for i := 0; i <= len(runes); i++ {
		inNumber := 0 < i && i+1 < len(runes) && strings.ContainsRune(".,:/-٫٬", runes[i]) && unicode.IsDigit(runes[i-1]) && unicode.IsDigit(runes[i+1])
		if i == len(runes) || !inNumber && !unicode.IsDigit(runes[i]) && (isLeftward(runes[i]) || !unicode.IsLetter(runes[i])) {
			slices.Reverse(runes[start:i])
			start = i + 1
		}
	}
	return string(runes)
}

func reverseRuns[T any](items []T, inRun func(T) bool) {
	start := 0
	for i := 0; i <= len(items); i++ {
		if i == len(items) || !inRun(items[i]) {
			slices.Reverse(items[start:i])
			start = i + 1
		}
	}
}
