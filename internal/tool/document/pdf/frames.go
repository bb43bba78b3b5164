package pdf

import (
	"cmp"
	"slices"
)

// section is a run of a grid's rows that belong together. Forms and invoices draw a page's frame, its
// title block and its table with rules that touch, and those must not be read as one table.
type section struct {
	from, to int
	// dividers are where upright rules part its rows.
	dividers []float64
}

// dividers returns the upright rules inside a grid that cross a height.
func (g grid) dividers(xs []float64, y float64) (found []float64) {
	for _, r := range g.upright {
		if r.from <= y && y <= r.to && xs[0]+snap < r.at && r.at < xs[len(xs)-1]-snap {
			found = append(found, r.at)
		}
	}
	return found
}

// sections cuts a grid's rows into its tables, and what lies around them.
func (l *layout) sections(g grid, cells table, xs, ys []float64) (sections []section) {
	open := false // Whether the last section may take more rows.
	for i, row := range cells[:len(ys)-1] {
		if !slices.ContainsFunc(row, isFilled) {
			continue
		}
		l.spend(len(g.upright) * len(xs))
		next, last := section{i, i + 1, g.dividers(xs, (ys[i]+ys[i+1])/2)}, len(sections)-1
		switch {
		case framesTable(row):
			sections, open = append(sections, section{from: i, to: i + 1}), false
			continue
		case next.dividers == nil:
			continue // It belongs to a table only if that goes on below it.
		case open && sections[last].goesOnIn(next, cells, g.lasting(xs, ys, i)):
			sections[last].to, sections[last].dividers = next.to, next.dividers
		default:
			sections = append(sections, next)
		}
		open = true
	}
	return sections
}

// tableRows is how many rows with the same dividers make a table.
const tableRows = 3

// lasting returns the dividers that a table would still have if it began at a row.
func (g grid) lasting(xs, ys []float64, row int) []float64 {
	if last := row + tableRows - 1; last+1 < len(ys) {
		return g.dividers(xs, (ys[last]+ys[last+1])/2)
	}
	return nil
}

func (s section) goesOnIn(next section, cells table, lasting []float64) bool {
	short, adjoins := s.to-s.from < tableRows, s.to == next.from
	if sharesAny(s.dividers, next.dividers) {
		// A title block may share a divider by chance. It has tall boxes, and a row lies between.
		return !short || adjoins || slices.Equal(s.dividers, next.dividers) || !slices.ContainsFunc(cells[s.from], isTall)
	}
	// A form has other boxes in each row, and is one table all the same.
	return short && adjoins && !sharesAny(next.dividers, lasting)
}

func isTall(cell []word) bool { return len(linesOf(cell)) > 1 }

func sharesAny(a, b []float64) bool {
	return slices.ContainsFunc(a, func(x float64) bool { return slices.Contains(b, x) })
}

// framesTable reports whether a row is a frame round a table, and no row of data itself. A table
// without rules must have the row to itself, or it may be a group of the row's columns.
func framesTable(row [][]word) bool {
	const dataCells = 3
	filled, ruled, figures := 0, 0, 0
	for _, cell := range row {
		filled += min(len(cell), 1)
		if slices.ContainsFunc(cell, isTable) {
			ruled++
		}
	}
	if filled == 1 && ruled == 0 {
		for _, at := range linesOf(slices.Concat(row...)) {
			if parts := at.cells(); len(parts) > 1 && isFigure(plainOf(parts[len(parts)-1])) {
				figures++
			}
		}
	}
	return figures > 1 || ruled > 1 || ruled == 1 && filled < dataCells
}

// adopt widens a section by a header or a total that has no dividers, but keeps to the columns.
func (s *section) adopt(row int, cells table, xs []float64) {
	if row < 0 || row >= len(cells) || s.dividers == nil || slices.ContainsFunc(cells[row][1:], isFilled) {
		return
	}
	lines := linesOf(cells[row][0])
	if len(lines) == 0 || len(lines) > 2 || len(lines[0].cells()) < 2 && len(lines[len(lines)-1].cells()) < 2 {
		return
	}
	spread := make([][]word, len(xs))
	for _, at := range lines {
		for _, phrase := range at.cells() {
			column, bounds := 0, boundsOf(phrase)
			for _, x := range s.dividers {
				if x < bounds.centre().x {
					index, _ := slices.BinarySearch(xs, x)
					column = max(column, index)
				}
			}
			spread[column] = append(spread[column], phrase...)
		}
	}
	cells[row], s.from, s.to = spread, min(s.from, row), max(s.to, row+1)
}

// unnested spells out the tables that lie in the cells of another.
func (t table) unnested() table {
	for _, row := range t {
		for column, cell := range row {
			if !slices.ContainsFunc(cell, isTable) {
				continue
			}
			row[column] = nil
			for _, w := range cell {
				if w.table == nil {
					row[column] = append(row[column], w)
				}
				for _, inner := range w.table.unnested() {
					row[column] = append(row[column], slices.Concat(inner...)...)
				}
			}
		}
	}
	return t
}

// takeRuled replaces the words of each ruled table with one word that holds it.
func (l *layout) takeRuled(words []word, lines []box) []word {
	grids := slices.DeleteFunc(l.grids(lines), func(g grid) bool { return len(g.level)+len(g.upright) <= 4 })
	// A table is taken before the frame round it.
	slices.SortStableFunc(grids, func(a, b grid) int { return cmp.Compare(a.bounds().area(), b.bounds().area()) })
	for _, g := range grids {
		xs, ys, bounds := borders(g.upright, g.level), borders(g.level, g.upright), g.bounds()
		inside := func(w word) bool { return bounds.holds(w.centre()) && (w.table == nil || w.area() < bounds.area()) }
		l.spend(4*len(words) + 24*len(xs)*len(ys))
		cells := make(table, len(ys))
		for i := range cells {
			cells[i] = make([][]word, len(xs))
		}
		for _, w := range words {
			if at := w.centre(); inside(w) {
				l.spend(len(g.level) + len(g.upright))
				row, column := cellAt(ys, g.level, at.y, at.x), cellAt(xs, g.upright, at.x, at.y)
				cells[row][column] = append(cells[row][column], w)
			}
		}
		if parts, found := l.readGrid(g, cells, xs, ys); found {
			words = append(slices.DeleteFunc(words, inside), parts...)
		}
	}
	return words
}

// readGrid returns a word for each table or panel of a grid, and the words that are in neither.
func (l *layout) readGrid(g grid, cells table, xs, ys []float64) (parts []word, found bool) {
	sections, done := l.sections(g, cells, xs, ys), 0
	for i, s := range sections {
		if s.from > done {
			s.adopt(s.from-1, cells, xs)
		}
		if i+1 == len(sections) || s.to < sections[i+1].from {
			s.adopt(s.to, cells, xs)
		}
		rows := slices.Clone(cells[s.from:s.to]).trimmed()
		whole := word{box: box{xs[0], ys[s.from], xs[len(xs)-1], ys[min(s.to, len(ys)-1)]}, baseline: ys[s.from], size: l.body}
		whole.order = slices.MaxFunc(slices.Concat(rows[0]...), byOrder).order
		if s.dividers != nil {
			whole.table = l.splitEntries(rows.unnested())
		}
		if !whole.table.isPlausible() {
			// The boxes of a title block are read one after the other.
			if whole.table, whole.panel = rows, true; s.dividers != nil && (len(sections) == 1 || len(rows) > 1 || !slices.ContainsFunc(rows[0], isTall)) {
				continue
			}
		}
		parts = append(append(parts, cells[done:s.from].words()...), whole)
		done, found = s.to, true
	}
	return append(parts, cells[done:].words()...), found
}

func (t table) words() (all []word) {
	for _, row := range t {
		all = append(all, slices.Concat(row...)...)
	}
	return all
}
