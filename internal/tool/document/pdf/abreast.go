package pdf

import (
	"math"
	"slices"
	"strings"
	"unicode"
)

// side is what lies on one side of a gap that may part two tables.
type side struct {
	words []word
	// rows are its lines of several cells, and box their bounds.
	rows []line
	box
	lines int
	ruled bool
}

func sideOf(words []word) side {
	s := side{words: words}
	for _, at := range linesOf(words) {
		s.lines, s.ruled = s.lines+1, s.ruled || at.words[0].table != nil
		if len(at.cells()) > 1 {
			s.box, s.rows = either(s.rows == nil, at.box, s.with(at.box)), append(s.rows, at)
		}
	}
	return s
}

// findAbreast looks for two tables side by side that begin in the first band. It returns the gap
// between them, and how many bands they take, or 0.
func (l *layout) findAbreast(bands [][]word, em float64, near func(int) bool) (gutter float64, count int) {
	// The first few bands decide, so that a long table costs no more than a short one.
	const captions, sampled, mostColumns = 2, 7, 20
	first := cover(nil, bands[0], cellGap*em)
	// Captions do not show where the tables under them end.
	for i := 1; len(first) == 2 && i <= captions && i < len(bands) && near(i); i++ {
		first = cover(first, bands[i], cellGap*em)
	}
	var covers [][]stretch
	// follow narrows a gap down the bands until it closes, and reports whether it has columns on both sides.
	follow := func(gap stretch, most int) (_ stretch, end int, parts bool) {
		for ; end < min(most, len(bands)) && (end == 0 || near(end)); end++ {
			if end == len(covers) {
				l.spend(8 * len(bands[end]))
				covers = append(covers, cover(nil, bands[end], cellGap*em))
			}
			taken := covers[end]
			l.spend(len(taken))
			narrowed := gap.without(taken)
			if narrowed.to-narrowed.from < em {
				break
			}
			gap = narrowed
			parts = parts || len(taken) > 3 && taken[1].to <= gap.from && taken[len(taken)-2].from >= gap.to ||
				len(taken) == 2 && end > captions || slices.ContainsFunc(bands[end], isTable)
		}
		return gap, end, parts
	}
	for i := 1; i < len(first) && len(first) <= mostColumns; i++ {
		gap, end, parts := follow(stretch{first[i-1].to, first[i].from}, sampled)
		if !parts {
			continue
		}
		gutter = (gap.from + gap.to) / 2
		left, right := splitAt(slices.Concat(bands[:end]...), gutter)
		if l.spend(4 * (len(left) + len(right))); l.areTwo(sideOf(left), sideOf(right), gutter) {
			gap, end, _ = follow(gap, len(bands))
			gutter = (gap.from + gap.to) / 2
			return gutter, lengthOfBoth(bands[:end], gutter)
		}
	}
	return 0, 0
}

func isTable(w word) bool { return w.table != nil }

// lengthOfBoth leaves out the lines under both tables, which come after the right one.
func lengthOfBoth(bands [][]word, gutter float64) int {
	count := len(bands)
	for ; count > 1; count-- {
		last := bands[count-1]
		if slices.ContainsFunc(last, func(w word) bool { return w.table != nil || w.x0 > gutter }) || len(linesOf(last)[0].cells()) > 1 {
			break
		}
	}
	return count
}

// without returns the widest part of a gap that stays free.
func (gap stretch) without(taken []stretch) (widest stretch) {
	from := gap.from
	for _, s := range append(taken, stretch{gap.to, gap.to}) {
		if to := min(s.from, gap.to); to-from > widest.to-widest.from {
			widest = stretch{from, to}
		}
		from = max(from, s.to)
	}
	return widest
}

// areTwo tells two tables from the halves of one. To part one would be worse than to join two, so
// it wants a sign that one table would not give.
func (l *layout) areTwo(left, right side, gutter float64) bool {
	switch {
	case left.ruled || right.ruled:
		return (left.ruled || left.lines > 1) && (right.ruled || right.lines > 1)
	case len(left.rows) < 2 || len(right.rows) < 2:
		return false
	}
	both := left.with(right.box)
	own := [2]bool{}
	l.spend(len(l.rules))
	for _, r := range l.rules {
		if r.at < both.y0-left.rows[0].size || r.at > both.y1+left.rows[0].size {
			continue
		}
		if r.from < gutter && gutter < r.to && r.at > both.y0 && r.at < both.y1 {
			return false
		}
		for i, s := range []side{left, right} {
			own[i] = own[i] || r.from < s.x0+snap && s.x1-snap < r.to && (r.to < gutter || gutter < r.from)
		}
	}
	if left.repeatsHeader(right) {
		return true
	}
	inTurn := left.isDrawnByRows() && right.isDrawnByRows() && slices.MaxFunc(left.rows[len(left.rows)-1].words, byOrder).order < slices.MinFunc(right.rows[0].words, byOrder).order
	return left.hasLabels() && right.hasLabels() && (own[0] && own[1] || inTurn || left.isOutOfStep(right))
}

// hasLabels reports whether most rows name something, as the columns of figures in one table do not.
func (s side) hasLabels() bool {
	named := 0
	for _, row := range s.rows[1:] {
		if cells := row.cells(); slices.ContainsFunc(cells[:len(cells)-1], isLabel) {
			named++
		}
	}
	return 2*named >= len(s.rows)
}

func isLabel(cell []word) bool {
	text := plainOf(cell)
	return !isFigure(text) && strings.ContainsFunc(text, unicode.IsLetter)
}

func (s side) isDrawnByRows() bool {
	for i := 1; i < len(s.rows); i++ {
		if slices.MaxFunc(s.rows[i-1].words, byOrder).order > slices.MinFunc(s.rows[i].words, byOrder).order {
			return false
		}
	}
	return true
}

// repeatsHeader reports whether both sides have one header, which names all the columns of the left.
func (s side) repeatsHeader(right side) bool {
	header := s.rows[0].cells()
	return plainOf(s.rows[0].words) == plainOf(right.rows[0].words) && !slices.ContainsFunc(header, func(cell []word) bool { return !isLabel(cell) }) &&
		!slices.ContainsFunc(s.rows, func(row line) bool { return len(row.cells()) > len(header) }) && s.rows[0].x0-s.x0 < 2*s.rows[0].size
}

// isOutOfStep reports whether most rows of the shorter side have no row level with them on the other.
func (s side) isOutOfStep(other side) bool {
	level, at := 0, 0
	for _, row := range s.rows {
		for at+1 < len(other.rows) && other.rows[at].baseline < row.baseline-0.2*row.size {
			at++
		}
		if math.Abs(other.rows[at].baseline-row.baseline) <= 0.2*row.size {
			level++
		}
	}
	shorter := min(len(s.rows), len(other.rows))
	return shorter > 2 && 2*level < shorter && len(s.rows) != len(other.rows)
}
