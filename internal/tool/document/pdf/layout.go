package pdf

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// style is what a document's sizes of type mean.
type style struct {
	body float64
	// headings holds the sizes above the body's.
	headings []float64
	// typed means that the body is in a typewriter's font, which then marks no code.
	typed bool
}

// headingRatio is the least by which a heading's size exceeds the body's.
const headingRatio = 1.12

// level gives the rank of a heading of this size.
func (s style) level(size float64) int {
	const lowest = 6
	level := 1
	for _, other := range s.headings {
		if other > 1.04*size {
			level++
		}
	}
	return min(level, lowest)
}

// layout turns a sheet into Markdown.
type layout struct {
	*budget
	style
	sheet  *sheet
	out    strings.Builder
	tables [][][]string
	// indents holds where the open list's items begin, for each depth.
	indents    []float64
	vocabulary map[string]bool
	// rules holds the level ones, and dots the drawn bullets, as the present layer sees them.
	rules []rule
	dots  []box
}

func (l *layout) page() {
	slices.SortStableFunc(l.sheet.layers, func(a, b *layer) int { return len(b.words) - len(a.words) })
	for _, facing := range l.sheet.layers {
		words := slices.Clone(facing.words)
		l.rules, l.dots = nil, nil
		if facing.degrees%90 == 0 && len(words) > 0 {
			lines := facing.turnAll(l.sheet.rules)
			l.rules, _ = rulesOf(lines)
			l.dots = facing.turnAll(l.sheet.dots)
			words = l.takeRuled(l.withCheckBoxes(words, facing, lines), lines)
		}
		l.read(words)
	}
}

// read writes the words of a page, or of a box on it, in reading order.
func (l *layout) read(words []word) {
	for _, region := range l.regions(words, 0) {
		l.region(l.withBullets(linesOf(region), l.dots))
	}
}

// withBullets gives a bullet to each line that has a dot drawn before it, as browsers do it.
func (l *layout) withBullets(lines []line, dots []box) []line {
	for i, at := range lines {
		l.spend(len(dots))
		for _, dot := range dots {
			if y := dot.centre().y; at.baseline-0.7*at.size < y && y < at.baseline && dot.x1 < at.x0 && at.x0-dot.x1 < 1.5*at.size && dot.width() < 0.5*at.size && at.words[0].table == nil {
				lines[i].words = slices.Insert(at.words, 0, word{box: dot, text: "•", baseline: at.baseline, size: at.size})
				lines[i].x0 = dot.x0
				break
			}
		}
	}
	return lines
}

func (l *layout) region(lines []line) {
	start := 0
	for i := 0; i < len(lines); {
		found, count := lines[i].words[0].table, 1
		if found == nil && !l.isCode(lines[i]) {
			found, count = l.aligned(lines[i:])
		}
		if found == nil {
			i++
			continue
		}
		l.text(lines[start:i])
		if lines[i].words[0].panel {
			for _, cell := range slices.Concat(found...) {
				l.read(cell)
			}
		} else {
			l.writeTable(found)
		}
		i += count
		start = i
	}
	l.text(lines[start:])
}

func (l *layout) isCode(at line) bool { return at.mono && !l.typed && at.size < headingRatio*l.body }

// text writes lines as headings, code, items and paragraphs.
func (l *layout) text(lines []line) {
	// The usual pitch is taken low, so that a page of short paragraphs does not set it.
	right, pitches := math.Inf(-1), []float64{}
	for i, at := range lines {
		if right = max(right, at.x1); i > 0 {
			pitches = append(pitches, (at.baseline-lines[i-1].baseline)/at.size)
		}
	}
	slices.Sort(pitches)
	pitch := 1.2
	if len(pitches) > 2 {
		pitch = min(max(pitches[len(pitches)/4], 1.1), 2.4)
	}
	for len(lines) > 0 {
		count := 1
		for count < len(lines) && l.continues(lines[:count], lines[count], pitch, right) {
			count++
		}
		l.writeBlock(lines[:count], right)
		lines = lines[count:]
	}
}

func (l *layout) continues(block []line, next line, pitch, right float64) bool {
	first, last := block[0], block[len(block)-1]
	distance := (next.baseline - last.baseline) / next.size
	if l.isCode(first) {
		return l.isCode(next) && distance < 2.5*pitch
	}
	wrapped := wraps(last, next, right)
	switch mark := next.words[0].text; {
	case distance > 1.25*pitch, math.Abs(next.size-last.size) > 0.1*last.size:
		return false
	case markOf(next) != "" && (isCheckBox(mark) || isBullet(mark) && mark != "–" && mark != "-" || !wrapped || markOf(first) != ""):
		return false
	case markOf(first) != "":
		return wrapped || next.x0 > first.x0+next.size/2
	case next.bold != last.bold && (!wrapped || len(block) == 1 && last.bold), l.isCode(next) && !wrapped:
		return false
	}
	// An indent begins a paragraph.
	return wrapped || next.x0 < last.x0+next.size/2 || next.size >= headingRatio*l.body
}

// wraps reports whether a line ended because the next word did not fit.
func wraps(last, next line, right float64) bool {
	const shortest = 10
	needed := next.words[0].width()
	if first, _ := utf8.DecodeRuneInString(next.words[0].text); isSetSolid(first) {
		needed = next.size
	}
	if count := len(last.words); count > 2 && last.words[count-2].text == leader {
		return false
	}
	return last.x1+needed+next.size > right && last.width() > shortest*last.size
}

func isBullet(text string) bool {
	r, size := utf8.DecodeRuneInString(text)
	return size == len(text) && (strings.ContainsRune("•◦▪▫■●○‣⁃∙·➢►-–*", r) || unicode.Is(unicode.Co, r))
}

// isOrdinal knows "3.", "3)", "(3)" and "b)".
func isOrdinal(text string) bool {
	label := strings.TrimRight(text, ".)")
	if len(text)-len(label) != 1 {
		return false
	}
	label = strings.TrimPrefix(label, "(")
	return label != "" && len(label) <= 3 && strings.Trim(label, "0123456789") == "" || len(label) == 1 && 'a' <= label[0] && label[0] <= 'z'
}

// markOf gives the bullet or number with which a line begins an item, or "".
func markOf(at line) string {
	if mark := at.words[0].text; len(at.words) > 1 && (isBullet(mark) || isOrdinal(mark) || isCheckBox(mark)) {
		return mark
	}
	return ""
}

// knows reports whether the page has a word somewhere unbroken.
func (l *layout) knows(text string) bool {
	bare := func(text string) string {
		return strings.ToLower(strings.TrimFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }))
	}
	if l.vocabulary == nil {
		l.vocabulary = map[string]bool{}
		for _, facing := range l.sheet.layers {
			for i := range facing.words {
				l.vocabulary[bare(facing.words[i].text)] = true
			}
		}
	}
	return !strings.ContainsFunc(text, unicode.IsDigit) && bare(text) != "" && l.vocabulary[bare(text)]
}
