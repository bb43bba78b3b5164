package pdf

import (
	"math"
	"slices"
	"sort"
)

// aligned finds a table without rules that begins at the first line, and says how many lines it takes.
func (l *layout) aligned(lines []line) (found table, count int) {
	const widestPitch, mostLoners = 3.5, 3
	first := lines[0]
	if cells := first.cells(); len(cells) < 2 || len(cells) == 2 && isBullet(plainOf(cells[0])) {
		return nil, 0
	}
	gap := cellGap * first.size
	columns, full := cover(nil, first.words, gap), 1
	taken := columns
	count = 1
	for i := 1; i < len(lines) && i-count <= mostLoners; i++ {
		next, pitch := lines[i], lines[i].baseline-lines[i-1].baseline
		l.spend(8 * (len(taken) + len(next.words)))
		if next.words[0].table != nil || pitch > widestPitch*next.size || next.size > 1.25*first.size || bridges(next, taken, gap) {
			break
		}
		taken = cover(taken, next.words, gap/2)
		if len(next.cells()) > 1 {
			full++
		} else if i > count || next.x0 < taken[0].to || pitch > 1.5*next.size {
			continue // It belongs to the table only if a row follows.
		}
		columns, count = taken, i+1
	}
	if len(columns) < 2 || full < 2 || full == 2 && (len(columns) == 2 && !first.bold || !sameShape(lines[:count], len(columns))) {
		return nil, 0
	}
	l.spend(24 * count * len(columns))
	if found = rowsOf(lines[:count], columns); isList(found) {
		return nil, 0
	}
	if spaced, taken := l.spacedRows(lines, count, columns); spaced != nil {
		return l.splitEntries(spaced), taken
	}
	return found, count
}

// spacedRows finds rows of several lines by the rules or the space between them, and says how many
// lines they take. It wants two columns that have just one line in every row, and else returns nil.
func (l *layout) spacedRows(lines []line, count int, columns []stretch) (rows table, taken int) {
	const fewestRows, keyColumns = 3, 2
	for i, at := range lines {
		parted := i == 0 || at.y0-lines[i-1].y1 > 0.5*at.size
		if !parted {
			first := sort.Search(len(l.rules), func(r int) bool { return l.rules[r].at > lines[i-1].baseline })
			for r := first; r < len(l.rules) && l.rules[r].at < at.baseline-0.5*at.size; r++ {
				l.spend(1)
				parted = parted || l.rules[r].from < columns[0].to && l.rules[r].to > columns[1].from
			}
		}
		if i >= count && (parted || at.words[0].table != nil || bridges(at, columns, cellGap*at.size) || i > count+1) {
			break
		}
		if taken++; parted {
			rows = append(rows, make([][]word, len(columns)))
		}
		addToRow(at, rows[len(rows)-1], columns)
	}
	if len(rows) < fewestRows || len(rows) == taken {
		return nil, 0
	}
	keys := 0
	for column := range columns {
		if !slices.ContainsFunc(rows[1:], func(row [][]word) bool { return len(linesOf(row[column])) != 1 }) {
			keys++
		}
	}
	return either(keys >= keyColumns && len(linesOf(rows[0][0])) <= 1, rows, nil), taken
}

func addToRow(at line, row [][]word, columns []stretch) {
	for _, w := range at.words {
		column := sort.Search(len(columns)-1, func(i int) bool { return columns[i].to >= w.x0 })
		row[column] = append(row[column], w)
	}
}

// bridges reports whether a line runs across the gap between two columns.
func bridges(l line, columns []stretch, gap float64) bool {
	for _, cell := range cover(nil, l.words, gap) {
		i := sort.Search(len(columns), func(i int) bool { return columns[i].to+gap/2 > cell.from })
		if i+1 < len(columns) && cell.to+gap/2 > columns[i+1].from {
			return true
		}
	}
	return false
}

// sameShape keeps two loosely justified lines from passing for a table.
func sameShape(lines []line, columns int) bool {
	return !slices.ContainsFunc(lines, func(l line) bool { return len(l.cells()) > 1 && len(l.cells()) != columns })
}

// rowsOf puts words in their cells. A line that lacks cells, and has no figure, belongs to a row
// whose cells wrap: to the nearer one, since a row's other cells may be set at its middle or its foot.
func rowsOf(lines []line, columns []stretch) (rows table) {
	pitches, widest := make([]float64, len(lines)+1), 0.0
	for i := 1; i < len(lines); i++ {
		pitches[i] = lines[i].baseline - lines[i-1].baseline
		widest = max(widest, pitches[i])
	}
	pitches[len(lines)] = math.Inf(1)
	leads := false
	for i, l := range lines {
		cells := l.cells()
		partial := len(cells) < len(columns) && !slices.ContainsFunc(cells, func(cell []word) bool { return isFigure(plainOf(cell)) })
		opens := partial && l.x0 > columns[0].to && pitches[i+1] < 0.9*pitches[i] && pitches[i+1] < 1.5*l.size
		wraps := partial && !opens && pitches[i] < 1.5*l.size && (l.x0 > columns[0].to || pitches[i] < 0.85*widest && len(cells) > 1)
		if i == 0 || !leads && !wraps && pitches[i] > 0.8*l.size {
			rows = append(rows, make([][]word, len(columns)))
		}
		leads = opens || leads && partial && l.x0 > columns[0].to
		addToRow(l, rows[len(rows)-1], columns)
	}
	return rows
}

// isList reports whether the first column holds only the marks of a list.
func isList(t table) bool {
	return !slices.ContainsFunc(t, func(row [][]word) bool {
		return len(row[0]) > 1 || len(row[0]) == 1 && !isBullet(row[0][0].text) && (len(row) > 2 || !isOrdinal(row[0][0].text) && !isCheckBox(row[0][0].text))
	})
}
