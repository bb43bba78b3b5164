package pdf

import (
	"bytes"
	"math"
	"slices"
)

// matrix is a PDF transform: a b c d e f.
type matrix [6]float64

func identity() matrix { return matrix{1, 0, 0, 1, 0, 0} }

// then gives the transform that applies m first.
func (m matrix) then(n matrix) matrix {
	return matrix{
		m[0]*n[0] + m[1]*n[2], m[0]*n[1] + m[1]*n[3],
		m[2]*n[0] + m[3]*n[2], m[2]*n[1] + m[3]*n[3],
		m[4]*n[0] + m[5]*n[2] + n[4], m[4]*n[1] + m[5]*n[3] + n[5],
	}
}

func (m matrix) apply(x, y float64) point {
	return point{x*m[0] + y*m[2] + m[4], x*m[1] + y*m[3] + m[5]}
}

func (m matrix) moved(x, y float64) matrix {
	to := m.apply(x, y)
	m[4], m[5] = to.x, to.y
	return m
}

// state is what q saves.
type state struct {
	transform                                      matrix
	font                                           *font
	size, charGap, wordGap, stretch, leading, rise float64
	paleFill                                       bool
}

// painter runs a page's content, and notes on a sheet what it would draw.
type painter struct {
	*Document
	state
	sheet      *sheet
	saved      []state
	text, line matrix
	path       path
	forms      []*stream
	// marks counts the open marked sections. replacedAt is that count at the one whose glyphs stand
	// for replacement, or 0.
	marks, replacedAt int
	replacement       string
}

func (p *painter) run(content []byte, resources dict) {
	const mostOperands = 64
	s := scanner{data: content}
	p.file.spend(len(content))
	var operands array
	for {
		item := s.next()
		p.file.spend(4 * s.objects)
		operator, ok := item.(keyword)
		switch {
		case !ok && len(operands) < mostOperands:
			operands = append(operands, item)
			continue
		case !ok:
			continue
		case operator == endOfData:
			return
		case operator == "ID":
			skipInlineImage(&s)
			p.picture()
		default:
			var n matrix
			for i := range min(len(operands), len(n)) {
				n[i], _ = operands[i].(float64)
			}
			operands = append(operands, nil, nil, nil)
			if !p.writes(operator, operands, n, resources) && !p.draws(operator, n) {
				p.arranges(operator, operands, n, resources)
			}
		}
		operands = operands[:0]
	}
}

// skipInlineImage looks for an EI that has text after it, since the picture's bytes may hold one too.
func skipInlineImage(s *scanner) {
	rest := s.data[s.at:]
	for at := range occurrences(rest, "EI") {
		after := rest[at+2 : min(at+12, len(rest))]
		if at > 0 && (isSpace(rest[at-1]) || rest[at-1] == '>') && (len(after) == 0 || isSpace(after[0])) &&
			!bytes.ContainsFunc(after, func(r rune) bool { return r > '~' || r < '\t' }) {
			s.at += at + 2
			return
		}
	}
	s.at = len(s.data)
}

func (p *painter) arranges(operator keyword, operands array, n matrix, resources dict) {
	const mostSaved = 1024
	f := p.file
	switch operator {
	case "q":
		if len(p.saved) < mostSaved {
			p.saved = append(p.saved, p.state)
		}
	case "Q":
		if last := len(p.saved) - 1; last >= 0 {
			p.state, p.saved = p.saved[last], p.saved[:last]
		}
	case "g", "rg", "k", "sc", "scn":
		p.paleFill = isPale(operands)
	case "cm":
		p.transform = n.then(p.transform)
	case "Do":
		p.place(as[*stream](f, f.dict(resources["XObject"])[f.name(operands[0])]), resources)
	case "BMC", "BDC":
		p.marks++
		if text, ok := f.get(f.dict(operands[1])["ActualText"]).(string); ok && p.replacedAt == 0 {
			f.spend(len(text))
			p.replacedAt, p.replacement = p.marks, textString(text)
		}
	case "EMC":
		if p.marks--; p.marks < p.replacedAt {
			p.replacedAt = 0
		}
	}
}

func (p *painter) picture() {
	m := p.transform
	p.sheet.pictured += math.Abs(m[0]*m[3] - m[1]*m[2])
	p.sheet.note(shape{box: boxOf(m.apply(0.2, 0.2), m.apply(0.8, 0.8)), bent: true}) // It may be a tick.
}

// place draws a picture or a form.
func (p *painter) place(object *stream, resources dict) {
	const artworkBytes = 16 << 10
	f := p.file
	if object == nil || p.artwork[object] || slices.Contains(p.forms, object) {
		return
	}
	if f.name(object.dict["Subtype"]) == "Image" {
		p.picture()
		return
	}
	if len(p.forms) >= maxDepth {
		refuse(ErrTooLarge, "it is nested more than %d deep", maxDepth)
	}
	f.spend(512)
	inner := painter{Document: p.Document, state: p.state, sheet: p.sheet, forms: append(p.forms, object), text: identity(), line: identity()}
	if m := f.numbers(object.dict["Matrix"]); len(m) == len(matrix{}) {
		inner.transform = matrix(m).then(p.transform)
	}
	if own := f.dict(object.dict["Resources"]); own != nil {
		resources = own
	}
	content, whole := f.unpack(object)
	glyphs, pictured, rules := p.sheet.glyphs, p.sheet.pictured, len(p.sheet.rules)
	inner.run(content, resources)
	p.sheet.damaged = p.sheet.damaged || !whole
	// A logo on every page is read once.
	p.artwork[object] = len(content) > artworkBytes && glyphs == p.sheet.glyphs && pictured == p.sheet.pictured && rules == len(p.sheet.rules)
}

func (p *painter) writes(operator keyword, operands array, n matrix, resources dict) bool {
	switch operator {
	case "BT":
		p.text, p.line = identity(), identity()
	case "Tm":
		p.text, p.line = n, n
	case "Td":
		p.newLine(n[0], n[1])
	case "TD":
		p.leading = -n[1]
		p.newLine(n[0], n[1])
	case "T*":
		p.newLine(0, -p.leading)
	case "Tf":
		p.font, p.size = p.fontOf(p.file.dict(resources["Font"])[p.file.name(operands[0])]), n[1]
	case "Tc":
		p.charGap = n[0]
	case "Tw":
		p.wordGap = n[0]
	case "Tz":
		p.stretch = n[0] / 100
	case "TL":
		p.leading = n[0]
	case "Ts":
		p.rise = n[0]
	case "Tj", "TJ":
		p.show(operands[0])
	case "'":
		p.newLine(0, -p.leading)
		p.show(operands[0])
	case `"`:
		p.wordGap, p.charGap = n[0], n[1]
		p.newLine(0, -p.leading)
		p.show(operands[2])
	default:
		return false
	}
	return true
}

func (p *painter) newLine(x, y float64) {
	p.line = p.line.moved(x, y)
	p.text = p.line
}

func (p *painter) advance(by float64) {
	if p.font.vertical {
		p.text = p.text.moved(0, by)
	} else {
		p.text = p.text.moved(by*p.stretch, 0)
	}
}

func (p *painter) show(operand any) {
	if p.font == nil {
		p.font, p.size = p.fontOf(nil), 10 // Text in no font is still text.
	}
	switch operand := operand.(type) {
	case float64:
		p.advance(-operand / 1000 * p.size)
	case array:
		for _, item := range operand {
			p.show(item)
		}
	case string:
		p.showString(operand)
	}
}

func (p *painter) showString(codes string) {
	// widestTracking is the most of the gap between letters, in ems, that counts as part of a letter.
	const widestTracking = 0.3
	p.file.spend(8 * len(codes))
	m := p.text.then(p.transform)
	along, height := point{m[0] * p.stretch * p.size, m[1] * p.stretch * p.size}, math.Hypot(m[2], m[3])
	if p.font.vertical {
		along = point{-m[2] * p.size, -m[3] * p.size}
	}
	mark := word{size: math.Abs(p.size) * height * p.font.scale, bold: p.font.bold, mono: p.font.mono}
	facing, em := p.sheet.facing(along), math.Hypot(along.x, along.y)
	for codes != "" {
		shown, length := p.font.next(codes)
		if p.font.vertical {
			shown.width = -1
		}
		step := shown.width*p.size + p.charGap
		if codes[:length] == " " {
			step += p.wordGap
		}
		if mark.text = shown.text; p.replacedAt > 0 {
			mark.text, p.replacement = p.replacement, ""
		}
		at := p.text.apply(0, p.rise)
		tracking := min(p.charGap/p.size, widestTracking)
		p.sheet.write(facing, mark, p.transform.apply(at.x, at.y), (math.Abs(shown.width)+tracking)*em)
		p.advance(step)
		codes = codes[length:]
	}
}
