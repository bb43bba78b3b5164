package pdf

import "math"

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

func (b box) width() float64     { return b.x1 - b.x0 }
func (b box) height() float64    { return b.y1 - b.y0 }
func (b box) centre() point      { return point{(b.x0 + b.x1) / 2, (b.y0 + b.y1) / 2} }
func (b box) holds(p point) bool { return b.x0 <= p.x && p.x <= b.x1 && b.y0 <= p.y && p.y <= b.y1 }

// path keeps of the shape being drawn only what may be a table's rule or a list's bullet.
type path struct {
	start, at point
	// sides holds the level and upright lines, and parts the bounds of each piece.
	sides, parts []box
}

func (p *path) move(to point) {
	p.start, p.at = to, to
	if len(p.parts) < mostRules {
		p.parts = append(p.parts, boxOf(to, to))
	}
}

func (p *path) reach(to point, straight bool) {
	side := boxOf(p.at, to)
	if straight && min(side.width(), side.height()) < 0.5 && len(p.sides) < mostRules {
		p.sides = append(p.sides, side)
	}
	if last := len(p.parts) - 1; last >= 0 {
		p.parts[last] = p.parts[last].with(side)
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
		p.paint(shape.sides)
	case "S", "B", "B*":
		p.paint(shape.sides)
	case "f", "F", "f*":
		p.paint(shape.parts)
	case "n":
		shape.sides, shape.parts = shape.sides[:0], shape.parts[:0]
	default:
		return false
	}
	return true
}

func (p *painter) paint(lines []box) {
	const smallestDot, largestDot, mostDots = 2, 8, 1000
	s := p.sheet
	s.drawn++
	for _, line := range lines {
		if min(line.width(), line.height()) <= thin && max(line.width(), line.height()) > 2*thin && len(s.rules) < mostRules {
			s.rules = append(s.rules, line)
		}
	}
	if parts := p.path.parts; len(parts) > 0 && len(parts) <= 2 && len(s.dots) < mostDots {
		if dot := parts[0]; smallestDot <= dot.width() && dot.width() <= largestDot && math.Abs(dot.width()-dot.height()) < 0.5 {
			s.dots = append(s.dots, dot)
		}
	}
	p.path.sides, p.path.parts = p.path.sides[:0], p.path.parts[:0]
}
