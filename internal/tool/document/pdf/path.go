package pdf

import (
	"math"
	"slices"
)

const (
	// thin is the thickest shape, in points, that is a line.
	thin = 3.0
	// mostRules is more lines than a page of tables has. What lies past it is a drawing.
	mostRules = 20_000
)

type point struct{ x, y float64 }

type box struct{ x0, y0, x1, y1 float64 }

func boxOf(a, b point) box { return box{min(a.x, b.x), min(a.y, b.y), max(a.x, b.x), max(a.y, b.y)} }

func (b box) with(c box) box {
	return box{min(b.x0, c.x0), min(b.y0, c.y0), max(b.x1, c.x1), max(b.y1, c.y1)}
}

func (b box) width() float64  { return b.x1 - b.x0 }
func (b box) height() float64 { return b.y1 - b.y0 }
func (b box) area() float64   { return b.width() * b.height() }
func (b box) overlaps(c box) bool {
	return b.x0 <= c.x1 && c.x0 <= b.x1 && b.y0 <= c.y1 && c.y0 <= b.y1
}
func (b box) centre() point      { return point{(b.x0 + b.x1) / 2, (b.y0 + b.y1) / 2} }
func (b box) holds(p point) bool { return b.x0 <= p.x && p.x <= b.x1 && b.y0 <= p.y && p.y <= b.y1 }

// path keeps of the shape being drawn only what may be a table's rule, a list's bullet or a check box.
type path struct {
	start, at point
	// sides holds the level and upright lines.
	sides []box
	parts []piece
}

// piece is a part of a path that is drawn without lifting the pen.
type piece struct {
	box
	straights, curves int
	slanted, closed   bool
}

func (p *path) move(to point) {
	p.start, p.at = to, to
	if len(p.parts) < mostRules {
		p.parts = append(p.parts, piece{box: boxOf(to, to)})
	}
}

func (p *path) reach(to point, straight bool) {
	side := boxOf(p.at, to)
	level := min(side.width(), side.height()) < 0.5
	if straight && level && len(p.sides) < mostRules {
		p.sides = append(p.sides, side)
	}
	if len(p.parts) > 0 {
		last := &p.parts[len(p.parts)-1]
		last.box, last.slanted = last.with(side), last.slanted || straight && !level
		last.closed = math.Abs(to.x-p.start.x)+math.Abs(to.y-p.start.y) < 1
		if !straight {
			last.curves++
		} else if side.width()+side.height() > 0.5 {
			last.straights++
		}
	}
	p.at = to
}

func (p *painter) draws(operator keyword, n matrix) bool {
	at, shape := p.transform.apply, &p.path
	switch operator {
	case "m":
		shape.move(at(n[0], n[1]))
	case "l":
		shape.reach(at(n[0], n[1]), true)
	case "c":
		shape.reach(at(n[4], n[5]), false)
	case "v", "y":
		shape.reach(at(n[2], n[3]), false)
	case "re":
		shape.move(at(n[0], n[1]))
		shape.reach(at(n[0]+n[2], n[1]), true)
		shape.reach(at(n[0]+n[2], n[1]+n[3]), true)
		shape.reach(at(n[0], n[1]+n[3]), true)
		shape.reach(shape.start, true)
	case "h":
		shape.reach(shape.start, true)
	case "s", "b", "b*":
		shape.reach(shape.start, true)
		p.paint(true, operator != "s")
	case "S", "B", "B*":
		p.paint(true, operator != "S")
	case "f", "F", "f*":
		p.paint(false, true)
	case "n":
		shape.sides, shape.parts = shape.sides[:0], shape.parts[:0]
	default:
		return false
	}
	return true
}

// isPale reports whether the operands of a colour give white, or nearly. Four of them count inks.
func isPale(operands array) bool {
	const pale = 0.85
	var levels []float64
	for _, operand := range operands {
		if level, ok := operand.(float64); ok {
			levels = append(levels, level)
		}
	}
	return len(levels) == 4 && slices.Max(levels) < 1-pale || len(levels)%2 == 1 && slices.Min(levels) > pale
}

func (p *painter) paint(stroked, filled bool) {
	const smallestDot, largestDot, mostDots = 2, 8, 1000
	s := p.sheet
	s.drawn++
	addRule := func(line box) {
		if min(line.width(), line.height()) <= thin && max(line.width(), line.height()) > 2*thin && len(s.rules) < mostRules {
			s.rules = append(s.rules, line)
		}
	}
	for i := 0; stroked && i < len(p.path.sides); i++ {
		addRule(p.path.sides[i])
	}
	for i, part := range p.path.parts {
		if !stroked {
			addRule(part.box)
		}
		// A piece inside the one before it is a hole, which leaves an outline.
		white := filled && (p.paleFill || i > 0 && p.path.parts[i-1].with(part.box) == p.path.parts[i-1].box)
		square := !part.slanted && (part.closed || filled) && part.straights+part.curves >= 3 && part.straights <= 5
		s.note(shape{box: part.box, square: square, round: part.straights == 0, bent: part.slanted || !square && !filled, outlined: stroked, solid: filled && !white, white: white})
	}
	if parts := p.path.parts; len(parts) > 0 && len(parts) <= 2 && len(s.dots) < mostDots {
		if dot := parts[0]; smallestDot <= dot.width() && dot.width() <= largestDot && math.Abs(dot.width()-dot.height()) < 0.5 {
			s.dots = append(s.dots, dot.box)
		}
	}
	p.path.sides, p.path.parts = p.path.sides[:0], p.path.parts[:0]
}
