package pdf

import (
	"cmp"
	"math"
	"slices"
)

// stretch is a part of the page's width.
type stretch struct{ from, to float64 }

// cover adds words to the stretches that are taken, and joins those less than gap apart.
func cover(taken []stretch, words []word, gap float64) []stretch {
	all := slices.Grow(slices.Clone(taken), len(words))
	for i := range words {
		all = append(all, stretch{words[i].x0, words[i].x1})
	}
	slices.SortFunc(all, func(a, b stretch) int { return cmp.Compare(a.from, b.from) })
	joined := all[:1]
	for _, next := range all[1:] {
		if last := &joined[len(joined)-1]; next.from-last.to < gap {
			last.to = max(last.to, next.to)
		} else {
			joined = append(joined, next)
		}
	}
	return joined
}

// bandsOf cuts words wherever a level line passes between them.
func bandsOf(words []word) (bands [][]word) {
	slices.SortStableFunc(words, func(a, b word) int { return cmp.Compare(a.y0, b.y0) })
	start, bottom := 0, math.Inf(-1)
	for i := range words {
		if i > 0 && words[i].y0 >= bottom {
			bands, start = append(bands, words[start:i:i]), i
		}
		bottom = max(bottom, words[i].y1)
	}
	return append(bands, words[start:])
}

// regions splits words into parts that are each read from the top down, and puts those in reading order.
func (l *layout) regions(words []word, depth int) (regions [][]word) {
	// A running head or foot lies further than this, in ems, from the columns.
	const mostDepth, farApart = 6, 2.5
	if len(words) == 0 {
		return nil
	}
	bands, em := bandsOf(words), usualSize(words)
	near := func(i int) bool { return bands[i][0].y0-boundsOf(bands[i-1]).y1 < farApart*em }
	done := 0
	for start := 0; start < len(bands) && depth < mostDepth; {
		taken, end := cover(nil, bands[start], cellGap*em), start+1
		for ; len(taken) > 1 && end < len(bands) && near(end); end++ {
			l.spend(8 * (len(taken) + len(bands[end])))
			more := cover(taken, bands[end], cellGap*em)
			if len(more) < 2 {
				break
			}
			taken = more
		}
		gutter, count := l.findAbreast(bands[start:], em, func(i int) bool { return near(start + i) })
		found := count > 0
		if found {
			end = start + count
		} else if len(taken) > 1 {
			end = start + lengthOfColumns(bands[start:end], taken[0].to)
			gutter, found = l.findGutter(bands[start:end], taken, em)
		}
		if !found {
			// Columns that begin within these bands still show in their second half.
			start += max((end-start)/2, 1)
			continue
		}
		// One column may begin higher than the other, but nothing of the right one is drawn first.
		first := slices.MinFunc(bands[start], byOrder).order
		precedes := func(w word) bool { return w.x0 > gutter && w.order < first }
		for start > done && near(start) && clearAt(bands[start-1], gutter, em) && !slices.ContainsFunc(bands[start-1], precedes) {
			start--
		}
		left, right := splitAt(slices.Concat(bands[start:end]...), gutter)
		if start > done {
			regions = append(regions, slices.Concat(bands[done:start]...))
		}
		regions = append(append(regions, l.regions(left, depth+1)...), l.regions(right, depth+1)...)
		start, done = end, end
	}
	if done < len(bands) {
		regions = append(regions, slices.Concat(bands[done:]...))
	}
	return regions
}

// lengthOfColumns leaves out the short lines at the left that were drawn after the columns, and so follow them.
func lengthOfColumns(bands [][]word, leftEdge float64) int {
	latest := 0
	for _, band := range bands {
		for i := range band {
			if band[i].x0 > leftEdge {
				latest = max(latest, band[i].order)
			}
		}
	}
	count := len(bands)
	for count > 1 && !slices.ContainsFunc(bands[count-1], func(w word) bool { return w.order <= latest }) {
		count--
	}
	return count
}

// clearAt tells a gutter from the space between two words.
func clearAt(band []word, x, em float64) bool {
	return !slices.ContainsFunc(cover(nil, band, cellGap*em), func(s stretch) bool { return s.from < x && x < s.to })
}

func byOrder(a, b word) int { return a.order - b.order }

func splitAt(words []word, x float64) (left, right []word) {
	for i := range words {
		if words[i].x0 < x {
			left = append(left, words[i])
		} else {
			right = append(right, words[i])
		}
	}
	return left, right
}

// findGutter looks for a gap with a column of text on each side, as against the cells of a table.
func (l *layout) findGutter(bands [][]word, taken []stretch, em float64) (x float64, found bool) {
	const narrowest, fewestLines = 9, 3
	var words []word
	for i := 1; i < len(taken); i++ {
		before, after := taken[i-1], taken[i]
		if max(before.to-before.from, after.to-after.from) < narrowest*em {
			continue
		}
		if words == nil {
			words = slices.Concat(bands...)
		}
		l.spend(16 * len(words))
		x = (before.to + after.from) / 2
		left, right := splitAt(words, x)
		_, nearLeft := splitAt(left, before.from)
		nearRight, _ := splitAt(right, after.to+cellGap*em/2)
		leftLines, rightLines := linesOf(nearLeft), linesOf(nearRight)
		if max(len(leftLines), len(rightLines)) < fewestLines || len(left) == 0 || len(right) == 0 {
			continue
		}
		leftFlows, rightFlows := flows(leftLines, before, narrowest*em), flows(rightLines, after, narrowest*em)
		inTurn := slices.MaxFunc(left, byOrder).order < slices.MinFunc(right, byOrder).order
		bothWide := min(before.to-before.from, after.to-after.from) >= narrowest*em
		// A table of sentences is drawn row by row, and its columns seldom have one width.
		alike := len(leftLines) >= 2*fewestLines && math.Abs((before.to-before.from)/(after.to-after.from)-1) < 0.15
		if inTurn && (leftFlows || rightFlows || bothWide && len(leftLines) > 4*fewestLines) || leftFlows && rightFlows && alike && len(taken) == 2 {
			return x, true
		}
	}
	return 0, false
}

// flows reports whether lines are running text: most of them fill their column.
func flows(lines []line, column stretch, narrowest float64) bool {
	width, full := column.to-column.from, 0
	for _, l := range lines {
		if l.width() > 0.75*width && (len(l.words) >= 3 || runsOn(l.words[0].text, l.words[0].text)) {
			full++
		}
	}
	return width >= narrowest && full >= 2 && 2*full >= len(lines)
}

func roundSize(size float64) float64 { return math.Round(size*2) / 2 }

// usualSize is the size that most of the text has.
func usualSize(words []word) float64 {
	letters := map[float64]int{}
	countSizes(letters, words)
	return commonest(letters)
}

func countSizes(letters map[float64]int, words []word) {
	for i := range words {
		letters[roundSize(words[i].size)] += len(words[i].text)
	}
}

func commonest(letters map[float64]int) (best float64) {
	most := -1
	for size, count := range letters {
		if count > most || count == most && size < best {
			best, most = size, count
		}
	}
	return max(best, 0.5)
}
