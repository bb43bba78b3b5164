package pdf

// glyphCharacters inverts a TrueType font's own table from Unicode to glyphs. It is the last
// resort, for a font to which the PDF gives no meaning.
func (f *file) glyphCharacters(program any) map[int]rune {
	data, _ := f.unpack(program)
	read := func(at, size int) int {
		if f.spend(4); at < 0 || at+size > len(data) {
			return 0
		}
		return bigEndian(data[at : at+size])
	}
	characters := map[int]rune{}
	table := f.sfntTable(data, "cmap")
	if table == 0 {
		return characters
	}
	for i := range read(table+2, 2) {
		platform, kind, start := read(table+4+8*i, 2), read(table+6+8*i, 2), table+read(table+8+8*i, 4)
		if read(start, 2) != 4 || platform != 0 && (platform != 3 || kind != 1) {
			continue
		}
		stride := read(start+6, 2)
		// Going down leaves each glyph with its lowest character, which is the plain one.
		for at := start + 14 + stride - 2; at >= start+14; at -= 2 {
			low, delta, indirect := read(at+2+stride, 2), read(at+2+2*stride, 2), at+2+3*stride
			for code := read(at, 2); code >= low; code-- {
				glyph := code
				if offset := read(indirect, 2); offset != 0 {
					glyph = read(indirect+offset+2*(code-low), 2)
				}
				if glyph != 0 && code != 0xffff {
					characters[(glyph+delta)&0xffff] = rune(code)
				}
			}
		}
		break
	}
	return characters
}

// sfntTable returns where a table of a TrueType or OpenType font starts, or 0.
func (f *file) sfntTable(data []byte, tag string) int {
	const first, entryBytes = 12, 16
	for at := first; at+entryBytes <= len(data) && at < first+entryBytes*bigEndian(data[4:6]); at += entryBytes {
		if f.spend(4); string(data[at:at+4]) == tag {
			return max(bigEndian(data[at+8:at+12]), 0)
		}
	}
	return 0
}
