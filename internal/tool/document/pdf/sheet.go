package pdf

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"
)

// wordGap is the least gap between words, in ems.
const wordGap = 0.12

// word is a run of glyphs with no gap in it, or else a whole ruled table. Its text runs to the right,
// and y grows downwards, whichever way it faces on the page.
type word struct {
	box
	text, link     string
	baseline, size float64
	bold, mono     bool
	// spaced means that a space was written before it.
	spaced bool
	// order counts the words as they were drawn.
	order int
	table table
	// panel means that the cells are the boxes of a frame, and are each read as a page is.
	panel bool
}

// layer holds the words that face one way.
type layer struct {
	degrees  int
	cos, sin float64
	words    []word
}

func (l *layer) turn(p point) point { return point{p.x*l.cos + p.y*l.sin, p.x*l.sin - p.y*l.cos} }

func (l *layer) turnAll(boxes []box) []box {
	turned := make([]box, len(boxes))
	for i, b := range boxes {
		turned[i] = boxOf(l.turn(point{b.x0, b.y0}), l.turn(point{b.x1, b.y1}))
	}
	return turned
}

type link struct {
	box
	address string
}

// sheet is what a page draws.
type sheet struct {
	*budget
	layers      []*layer
	links       []link
	rules, dots []box
	shapes      []shape
	// pictured is the area under pictures, and area the page's own.
	pictured, area                float64
	words, glyphs, unknown, drawn int
	damaged                       bool

	// The word being written is open in that layer, with its text so far in letters.
	open    word
	in      *layer
	letters []byte
	spaced  bool
	// last is the latest glyph, which some writers print twice to make it bold.
	last word
}

// facing gives the layer for text that runs along a vector. That of a crooked scan counts as level.
func (s *sheet) facing(along point) *layer {
	const crooked = 8
	angle := math.Atan2(along.y, along.x) * 180 / math.Pi
	if square := 90 * math.Round(angle/90); math.Abs(angle-square) < crooked {
		angle = square
	}
	degrees := 0
	if !math.IsNaN(angle) {
		degrees = (int(math.Round(angle)) + 360) % 360
	}
	for _, l := range s.layers {
		if l.degrees == degrees {
			return l
		}
	}
	l := &layer{degrees: degrees}
	l.sin, l.cos = math.Sincos(float64(degrees) * math.Pi / 180)
	s.layers = append(s.layers, l)
	return l
}

// write adds a glyph, which begins at a point of the page.
func (s *sheet) write(l *layer, mark word, origin point, width float64) {
	const farthest = 1e7
	at := l.turn(origin)
	if sane := math.Abs(at.x)+math.Abs(at.y)+math.Abs(width)+mark.size < farthest; !sane || mark.size == 0 {
		return
	}
	if mark.text == " " {
		s.spaced = true
		return
	}
	size := mark.size
	mark.baseline, mark.box = at.y, box{at.x, at.y - 0.75*size, at.x + max(width, 0), at.y + 0.2*size}
	if mark.text == s.last.text && math.Abs(at.x-s.last.x0) < 0.2*width && math.Abs(at.y-s.last.baseline) < 0.1*size {
		return
	}
	s.last = mark
	s.spend(8*len(mark.text) + len(s.links)/4)
	s.glyphs, s.unknown = s.glyphs+1, s.unknown+strings.Count(mark.text, unknownText)
	middle := point{origin.x + width/2*l.cos - 0.3*size*l.sin, origin.y + width/2*l.sin + 0.3*size*l.cos}
	for i := range s.links {
		if s.links[i].holds(middle) {
			mark.link = s.links[i].address
			break
		}
	}
	gap := at.x - s.open.x1
	if s.in != l || s.spaced || mark.link != s.open.link || gap > wordGap*size || gap < -0.9*size ||
		math.Abs(at.y-s.open.baseline) > 0.2*size || math.Abs(size-s.open.size) > 0.1*size {
		s.closeWord()
		mark.spaced, s.spaced = s.spaced, false
		s.open, s.in = mark, l
	}
	s.open.x1, s.open.bold, s.open.mono = max(s.open.x1, mark.x1), s.open.bold && mark.bold, s.open.mono && mark.mono
	// A ligature's letters are in reading order already, and the word will be turned round as a whole.
	s.letters = append(s.letters, turned(mark.text)...)
}

func (s *sheet) closeWord() {
	if s.open.text = strings.TrimSpace(string(s.letters)); s.open.text != "" && !s.extendsLeader() {
		if s.words++; s.words > maxPageWords {
			refuse(ErrTooLarge, "one of its pages has more than %d words", maxPageWords)
		}
		s.spend(128 + len(s.open.link))
		s.open.order = s.words
		s.in.words = append(s.in.words, s.open)
	}
	s.letters, s.in = s.letters[:0], nil
}

// leader stands for the row of dots that leads to a page number or an amount.
const leader = "..."

// extendsLeader adds the open word to the dots before it, if it is a dot too.
func (s *sheet) extendsLeader() bool {
	if s.open.text != "." || len(s.in.words) == 0 {
		return false
	}
	before := &s.in.words[len(s.in.words)-1]
	if gap := s.open.x0 - before.x1; before.text != "." && before.text != leader || before.baseline != s.open.baseline || gap < 0 || gap > 0.7*before.size {
		return false
	}
	before.text, before.x1 = leader, s.open.x1
	return true
}

// isSetSolid reports whether a character is Chinese or Japanese, which wrap anywhere and with no space.
func isSetSolid(r rune) bool {
	return r >= 0x2e80 && (unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) || 0x3000 <= r && r <= 0x30ff || 0xff00 <= r && r <= 0xffef)
}

func runsOn(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(after)
	return isSetSolid(last) && isSetSolid(first)
}
