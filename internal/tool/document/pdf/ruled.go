package pdf

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strings"
	"unicode"
)

// table holds rows of cells, each with its words.
type table [][][]word

// snap is how far apart, in points, two rules may be and still be one, or meet.
const snap = 3.5

// rule is a level or upright line: where it lies across its direction, and its stretch along it.
type rule struct {
	at float64
	stretch
}

func (r rule) meets(other rule) bool {
	return r.from-snap <= other.at && other.at <= r.to+snap && other.from-snap <= r.at && r.at <= other.to+snap
}

// joinRules makes one rule of those that continue or double each other.
func joinRules(rules []rule) (joined []rule) {
	slices.SortFunc(rules, func(a, b rule) int { return cmp.Compare(a.at, b.at) })
	for i := 1; i < len(rules); i++ {
		if rules[i].at-rules[i-1].at <= snap {
			rules[i].at = rules[i-1].at
		}
	}
	slices.SortFunc(rules, func(a, b rule) int { return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.from, b.from)) })
	for _, next := range rules {
		if last := len(joined) - 1; last >= 0 && joined[last].at == next.at && next.from <= joined[last].to+snap {
			joined[last].to = max(joined[last].to, next.to)
		} else {
			joined = append(joined, next)
		}
	}
	return joined
}

// grid is a set of rules that touch one another.
type grid struct{ level, upright []rule }

func (g grid) bounds() box {
	b := box{math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)}
	for _, r := range g.level {
		b = b.with(box{r.from, r.at, r.to, r.at})
	}
	for _, r := range g.upright {
		b = b.with(box{r.at, r.from, r.at, r.to})
	}
	return b
}

func rulesOf(lines []box) (level, upright []rule) {
	for _, b := range lines {
		if b.width() > b.height() {
			level = append(level, rule{b.centre().y, stretch{b.x0, b.x1}})
		} else {
			upright = append(upright, rule{b.centre().x, stretch{b.y0, b.y1}})
		}
	}
	return joinRules(level), joinRules(upright)
}

func (l *layout) grids(lines []box) (grids []grid) {
	const mostCrossings = 250_000
	level, upright := rulesOf(lines)
	if len(level)*len(upright) > mostCrossings {
		return nil
	}
	l.spend(len(level) * len(upright))
	take := func(from *[]rule, to *[]rule, crossing rule) {
		*from = slices.DeleteFunc(*from, func(r rule) bool {
			if r.meets(crossing) {
				*to = append(*to, r)
			}
			return r.meets(crossing)
		})
	}
	for len(level) > 0 {
		g := grid{level: []rule{level[0]}}
		level = level[1:]
		for i, j := 0, 0; i < len(g.level); i++ {
			for take(&upright, &g.upright, g.level[i]); j < len(g.upright); j++ {
				take(&level, &g.level, g.upright[j])
			}
		}
		if len(g.upright) > 0 {
			grids = append(grids, g)
		}
	}
	return grids
}

// borders lists where rules lie, and where the crossing ones end, for a table with open sides.
func borders(rules, crossing []rule) []float64 {
	from, to := math.Inf(1), math.Inf(-1)
	for _, r := range crossing {
		from, to = min(from, r.from), max(to, r.to)
	}
	all := []float64{from, to}
	for _, r := range rules {
		all = append(all, r.at)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// cellAt gives the place between borders of a point, or the first place of a merged cell.
func cellAt(borders []float64, rules []rule, at, along float64) int {
	nearest := borders[0]
	for _, r := range rules {
		if nearest < r.at && r.at < at && r.from <= along && along <= r.to {
			nearest = r.at
		}
	}
	return sort.SearchFloat64s(borders, nearest)
}

func isFilled(cell []word) bool { return len(cell) > 0 }

// trimmed drops the empty rows and columns.
func (t table) trimmed() table {
	t = slices.DeleteFunc(t, func(row [][]word) bool { return !slices.ContainsFunc(row, isFilled) })
	if len(t) == 0 {
		return nil
	}
	kept := make(table, len(t))
	for column := range t[0] {
		if slices.ContainsFunc(t, func(row [][]word) bool { return isFilled(row[column]) }) {
			for i, row := range t {
				kept[i] = append(kept[i], row[column])
			}
		}
	}
	return kept
}

// isPlausible tells a table from a chart's grid, and from frames round the parts of a page.
func (t table) isPlausible() bool {
	const mostCellWords = 400
	filled := 0
	for _, row := range t {
		for _, cell := range row {
			if len(cell) > mostCellWords {
				return false
			}
			filled += min(len(cell), 1)
		}
	}
	return len(t) >= 2 && len(t[0]) >= 2 && filled >= 3 && 5*filled >= len(t)*len(t[0])
}

// splitEntries parts a row that holds many entries with no rule between them, as a statement's does.
// An entry begins at each line on which there is an amount or a date.
func (l *layout) splitEntries(t table) (split table) {
	for _, row := range t {
		starts := entryStarts(row)
		if starts == nil {
			split = append(split, row)
			continue
		}
		l.spend(24 * len(starts) * len(row))
		entries := make(table, len(starts))
		for i := range entries {
			entries[i] = make([][]word, len(row))
		}
		for column, cell := range row {
			for _, w := range cell {
				entry := max(sort.Search(len(starts), func(i int) bool { return starts[i].y0 > w.baseline })-1, 0)
				entries[entry][column] = append(entries[entry][column], w)
			}
		}
		split = append(split, entries...)
	}
	return split
}

// entryStarts returns nil for a row that is one entry, though it has cells of several lines: a day
// over its time, or some order numbers beside one amount.
func entryStarts(row [][]word) (starts []line) {
	var singles []line
	many, endsInMany := 0, false
	for _, cell := range row {
		lines := linesOf(cell)
		kinds := make([]figure, len(lines))
		for i, at := range lines {
			kinds[i] = figureOf(plainOf(at.words))
		}
		switch kinds = slices.Compact(kinds); {
		case len(kinds) != 1 || kinds[0] == noFigure:
		case len(lines) == 1:
			singles, endsInMany = append(singles, lines[0]), false
		default:
			if many, endsInMany = many+1, true; len(lines) > len(starts) {
				starts = lines
			}
		}
	}
	between := func(at line) bool {
		return !slices.ContainsFunc(starts, func(start line) bool { return math.Abs(start.baseline-at.baseline) < 0.25*at.size })
	}
	if len(starts) < 3 && (many < 2 || slices.ContainsFunc(singles, between)) || many <= len(singles) && !endsInMany {
		return nil
	}
	return starts
}

// figure is the kind of a text that is mostly digits.
type figure int

const (
	noFigure figure = iota
	amount
	day
	clock
)

func figureOf(text string) figure {
	switch {
	case !isFigure(text):
		return noFigure
	case strings.Count(text, "-") > 1, strings.Contains(text, "/"), strings.Count(text, ".") == 2 && len(text) <= len("31.12.2000") && !strings.Contains(text, ",") && len(text)-strings.LastIndex(text, ".") != len(".000"):
		return day
	case strings.Contains(text, ":"):
		return clock
	}
	return amount
}

func isFigure(text string) bool {
	digits, letters := 0, 0
	for _, r := range text {
		if unicode.IsDigit(r) {
			digits++
		} else if unicode.IsLetter(r) {
			letters++
		}
	}
	return digits > 0 && letters <= min(digits, 3) && !strings.HasSuffix(text, ",")
}
