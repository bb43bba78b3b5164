package pdf

import (
	"bytes"
	"fmt"
	"unicode/utf8"
)

// cffStandard gives the text of each glyph that CFF names by number alone, from 96 on. Those below
// are ASCII. Small capitals and old-style figures are given as plain ones.
const cffStandard = "¡¢£⁄¥ƒ§¤'“«‹›ﬁﬂ–†‡·¶•‚„”»…‰¿`´ˆ˜¯˘˙¨˚¸˝˛ˇ—ÆªŁØŒºæıłøœß" +
	"¹¬µ™Ð½±Þ¼÷¦°þ¾²®−ð×³©ÁÂÄÀÅÃÇÉÊËÈÍÎÏÌÑÓÔÖÒÕŠÚÛÜÙÝŸŽáâäàåãçéêëèíîïìñóôöòõšúûüùýÿž" +
	"!˝$$&´⁽⁾‥․0123456789,—.?ab¢deilmnorstﬀﬃﬄ₍₎ˆ-`abcdefghijklmnopqrstuvwxyz₡1₨˜¡¢łšž¨˘ˇ˙¯‒-˛˚¸¿⅛⅜⅝⅞⅓⅔⁰⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉¢$.," +
	"àáâãäåæçèéêëìíîïðñòóôõöœøùúûüýþÿ"

// cff reads a font in the Compact Font Format. Past its end it gives zeros.
type cff struct {
	*budget
	data []byte
	at   int
}

func (c *cff) read(size int) int {
	c.spend(4)
	if c.at += size; c.at < size || c.at > len(c.data) {
		return 0
	}
	return bigEndian(c.data[c.at-size : c.at])
}

// index reads a list of byte strings, and moves past it.
func (c *cff) index() (items [][]byte) {
	count := c.read(2)
	if count == 0 {
		return nil
	}
	size := min(c.read(1), 4)
	base := c.at + (count+1)*size - 1
	from := base + c.read(size)
	for range count {
		to := base + c.read(size)
		if from < 0 || to < from || to > len(c.data) {
			return nil
		}
		items, from = append(items, c.data[from:to]), to
	}
	c.at = from
	return items
}

// offsets reads a dictionary, and keeps the last whole number before each operator.
func (c *cff) offsets() map[int]int {
	const escape, short, long, fractional = 12, 28, 29, 30
	values, operand := map[int]int{}, 0
	for c.at < len(c.data) {
		switch b := c.read(1); {
		case b == escape:
			c.at++
		case b < short:
			values[b] = operand
		case b == short, b == long:
			operand = c.read(2 << (b - short))
		case b == fractional:
			for c.at < len(c.data) && c.read(1)&0xf != 0xf {
				continue
			}
		case b < 247:
			operand = b - 139
		default: // No offset is negative, so the sign does not matter.
			operand = (b-247)%4*256 + c.read(1) + 108
		}
	}
	return values
}

// charset returns the string id that names each glyph.
func (c *cff) charset(offset, glyphs int) []int {
	const isoAdobe, lastPredefined = 0, 2
	ids := []int{0}
	c.at = offset
	for format := c.read(1); len(ids) < glyphs && (offset == isoAdobe || offset > lastPredefined); {
		first, more := len(ids), 0
		if offset != isoAdobe {
			first, more = c.read(2), c.read(min(format, 2))
		}
		for id := first; id <= first+more && len(ids) < glyphs; id++ {
			ids = append(ids, id)
		}
	}
	return ids
}

// encoding returns the string id for each code.
func (c *cff) encoding(offset int, ids []int) map[int]int {
	const ranges, supplemented = 1, 0x80
	byCode, glyph := map[int]int{}, 1
	c.at = offset
	format := c.read(1)
	for range c.read(1) {
		first, more := c.read(1), c.read(format&ranges)
		for code := first; code <= first+more && glyph < len(ids); code++ {
			byCode[code], glyph = ids[glyph], glyph+1
		}
	}
	for range c.read(either(format&supplemented != 0, 1, 0)) {
		code := c.read(1)
		byCode[code] = c.read(2)
	}
	return byCode
}

// cffNames reads a CFF font's own encoding. It returns nil if that is the standard one, and
// otherwise a name for every code.
func (f *file) cffNames(program any) map[int]name {
	const charsetAt, encodingAt, glyphsAt, standard, expert = 15, 16, 17, 0, 1
	data, _ := f.unpack(program)
	c := &cff{budget: f.budget, data: data}
	if bytes.HasPrefix(data, []byte("OTTO")) {
		c.data = data[min(f.sfntTable(data, "CFF "), len(data)):]
	}
	c.at = 2
	c.at = c.read(1)
	c.index()
	fonts, texts := c.index(), c.index()
	if len(fonts) == 0 {
		return nil
	}
	top := (&cff{budget: f.budget, data: fonts[0]}).offsets()
	if top[encodingAt] == standard {
		return nil
	}
	var byCode map[int]int
	if c.at = top[glyphsAt]; top[encodingAt] != expert {
		byCode = c.encoding(top[encodingAt], c.charset(top[charsetAt], c.read(2)))
	}
	names := map[int]name{}
	for code := range 256 {
		names[code] = cffName(byCode[code], texts)
	}
	if byCode[' '] == 0 {
		names[' '] = "space" // A subset may drop it, since it draws nothing.
	}
	return names
}

func cffName(id int, own [][]byte) name {
	const quoteRight, quoteLeft, firstBeyondASCII, firstOwn = 8, 65, 96, 391
	switch {
	case id >= firstOwn && id-firstOwn < len(own):
		return name(own[id-firstOwn][:min(len(own[id-firstOwn]), 128)])
	case id == quoteRight:
		return "quoteright"
	case id == quoteLeft:
		return "quoteleft"
	case id > 0 && id < firstBeyondASCII:
		return name(fmt.Sprintf("uni%04X", id-1+' '))
	case id > 0 && id-firstBeyondASCII < utf8.RuneCountInString(cffStandard):
		return name(fmt.Sprintf("uni%04X", []rune(cffStandard)[id-firstBeyondASCII]))
	}
	return ".notdef"
}
