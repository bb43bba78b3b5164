package pdf

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

const (
	ticked, unticked = "☑", "☐"
	// The sides of a check box, in points.
	smallestBox, largestBox = 5.0, 24.0
	// mostShapes is more small shapes than a form has. A page with so many is a drawing.
	mostShapes = 2000
)

// shape is something small that a page draws: perhaps a check box, or the mark in one.
type shape struct {
	box
	// square holds for circles too. Either may have an outline, and be filled with a colour or with white.
	square, round, outlined, solid, white bool
	// bent holds for what may be a tick or a cross.
	bent bool
}

func isCheckBox(text string) bool { return text == ticked || text == unticked || text == "☒" }

func (b box) isBoxSized() bool {
	return smallestBox <= b.width() && b.width() <= largestBox && math.Abs(b.width()-b.height()) <= 0.2*b.width()
}

// note keeps a shape, if it is small.
func (s *sheet) note(drawn shape) {
	if size := max(drawn.width(), drawn.height()); size < 2*largestBox && min(drawn.width(), drawn.height()) > 1 && len(s.shapes) < mostShapes {
		s.shapes = append(s.shapes, drawn)
	}
}

// withCheckBoxes adds a word for each box that is drawn beside a text. A tick that is a letter gives way to it.
func (l *layout) withCheckBoxes(words []word, facing *layer, rules []box) []word {
	if len(l.sheet.shapes) == mostShapes {
		return words // A tick may be among those that were not kept.
	}
	shapes := slices.Clone(l.sheet.shapes)
	for i := range shapes {
		shapes[i].box = facing.turnAll([]box{shapes[i].box})[0]
	}
	// Some writers draw each side by itself.
	for _, g := range l.grids(slices.DeleteFunc(slices.Clone(rules), func(b box) bool { return max(b.width(), b.height()) > largestBox })) {
		if len(g.level) == 2 && len(g.upright) == 2 {
			shapes = append(shapes, shape{box: g.bounds(), square: true, outlined: true})
		}
	}
	var boxes []shape
	for _, s := range shapes {
		if s.square && s.isBoxSized() && (s.outlined || s.solid) {
			boxes = append(boxes, s)
		}
	}
	if len(boxes) > mostShapes/2 {
		return words
	}
	// The outermost of the shapes at one place is the box.
	slices.SortStableFunc(boxes, func(a, b shape) int { return cmp.Compare(b.width(), a.width()) })
	var seen []box
	for _, candidate := range boxes {
		l.spend((len(words) + len(shapes) + len(rules)) / 4)
		if slices.ContainsFunc(seen, func(b box) bool { return b.holds(candidate.centre()) }) {
			continue
		}
		seen = append(seen, candidate.box)
		if state := stateOf(candidate, shapes); state != "" && standsAlone(candidate.box, shapes, rules) {
			words = placeBox(words, candidate, state, rules)
		}
	}
	return words
}

// stateOf returns "" for an icon, and for a patch of colour such as the key to a chart.
func stateOf(b shape, shapes []shape) string {
	outlined, solid, marked, penned := false, false, false, false
	twin, emptyTwin := false, false
	for _, s := range shapes {
		switch {
		case !b.holds(s.centre()):
			if s.square && s.round == b.round && math.Abs(s.width()-b.width()) < 1.5 && s.isBoxSized() {
				twin, emptyTwin = true, emptyTwin || s.outlined && !s.solid || s.white
			}
		case max(s.width(), s.height()) > 2*b.width():
		case s.square && s.width() > 0.78*b.width(): // Another coat of the box itself.
			outlined, solid = outlined || s.outlined || solid && s.white, (solid || s.solid) && !s.white
		case max(s.width(), s.height()) < 0.25*b.width(), s.white && !solid && !s.outlined:
		case s.bent, s.square && math.Abs(s.width()-s.height()) < 1:
			marked, penned = true, penned || s.bent && s.outlined
		default:
			return ""
		}
	}
	// Icons are circles or patches too, so those count only among their like.
	switch {
	case marked && (emptyTwin || !b.round && (!solid || penned)), !marked && outlined && solid && emptyTwin:
		return ticked
	case !marked && outlined && !solid && (twin || !b.round):
		return unticked
	}
	return ""
}

// standsAlone tells a check box from the cell of a table, and from a row of boxes for letters.
func standsAlone(b box, shapes []shape, rules []box) bool {
	const touch = 0.75
	around := box{b.x0 - touch, b.y0 - touch, b.x1 + touch, b.y1 + touch}
	return !slices.ContainsFunc(rules, func(r box) bool { return max(r.width(), r.height()) > 1.5*b.width() && r.overlaps(around) }) &&
		!slices.ContainsFunc(shapes, func(s shape) bool { return s.square && s.isBoxSized() && s.overlaps(around) && !b.holds(s.centre()) })
}

func placeBox(words []word, b shape, state string, rules []box) []word {
	// A label lies within so many ems. A box with none must be in a row of text.
	const reach = 2.5
	tick, nearest, distance := -1, -1, math.Inf(1)
	for i, w := range words {
		gap := max(w.x0-b.x1, b.x0-w.x1)
		switch {
		case b.holds(w.centre()) && slices.Contains(strings.Fields("X x × ✓ ✔ ✕ ✖ ✗ ✘ √ • ● ■"), w.text):
			tick, state = i, ticked
		case gap < -1 && w.y0 < b.centre().y && b.centre().y < w.y1:
			return words // It frames a letter, or lies under a form's own field.
		case math.Abs(w.centre().y-b.centre().y) < 0.7*max(w.size, b.height()) && gap < distance && !isCheckBox(w.text):
			nearest, distance = i, gap
		}
	}
	if nearest < 0 {
		return words
	}
	label := words[nearest]
	if ratio := b.width() / label.size; ratio < 0.55 || ratio > 2.4 || b.round && distance > reach*label.size {
		return words
	}
	made := word{box: box{b.x0, label.y0, b.x1, label.y1}, text: state, baseline: label.baseline, size: label.size, order: label.order, bold: label.bold}
	between := box{b.x1 + 1, b.centre().y, label.x0, b.centre().y}
	if label.x0 > b.centre().x && distance < reach*label.size && !slices.ContainsFunc(rules, between.overlaps) {
		made.x1 = label.x0 - 0.3*label.size // So that the two are one cell.
	}
	if tick >= 0 {
		words = slices.Delete(words, tick, tick+1)
	}
	return append(words, made)
}
