package pdf

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/encoding"
	"golang.org/x/text/unicode/norm"

	"github.com/tabhand/tabhand/internal/text/plaintext"
)

// unknownText stands for a glyph whose font does not say what it means.
const unknownText = "\ufffd"

// glyph is what a code shows, and its width in ems.
type glyph struct {
	text  string
	width float64
}

type font struct {
	bold, mono, vertical bool
	// scale corrects the size of a Type 3 font, whose em is its own affair.
	scale float64
	// codes is nil in a simple font, whose codes are single bytes.
	codes   *cmap
	charset encoding.Encoding
	look    func(code string) glyph
	known   map[string]glyph
}

// next splits off a string's first code.
func (t *font) next(text string) (shown glyph, length int) {
	length = 1
	if t.codes != nil {
		length = min(t.codes.codeLength(text, t.charset), len(text))
	}
	shown, ok := t.known[text[:length]]
	if !ok {
		shown = t.look(text[:length])
		if shown.text == "\x00" { // What some writers give a glyph that they know nothing of.
			shown.text = unknownText
		}
		shown.text = plainText(shown.text)
		t.known[strings.Clone(text[:length])] = shown
	}
	return shown, length
}

func (f *file) readFont(entries dict) *font {
	f.spend(8192)
	t := &font{scale: 1, known: map[string]glyph{}}
	meanings := f.readCMap(entries["ToUnicode"])
	if descendants := f.list(entries["DescendantFonts"]); len(descendants) > 0 {
		t.codes = f.readCMap(entries["Encoding"])
		t.charset, t.vertical = t.codes.charset(), strings.HasSuffix(t.codes.base, "-V")
		entries = f.dict(descendants[0])
		t.look = f.compositeGlyphs(t, entries, meanings)
	} else {
		t.look = f.simpleGlyphs(t, entries, meanings)
	}
	descriptor := f.dict(entries["FontDescriptor"])
	family := strings.ToLower(string(cmp.Or(f.name(entries["BaseFont"]), f.name(descriptor["FontName"]))))
	if _, rest, subset := strings.Cut(family, "+"); subset {
		family = rest
	}
	t.bold = plaintext.ContainsAny(family, "bold", "black", "heavy", "demi", "cmbx", "-medi") && !strings.Contains(family, "medium") || f.int(descriptor["FontWeight"]) >= 600
	t.mono = plaintext.ContainsAny(family, "courier", "mono", "consol", "menlo", "cmtt", "nimbusmon") && !plaintext.ContainsAny(family, "monotype", "cjk")
	return t
}

func (f *file) simpleGlyphs(t *font, entries dict, meanings *cmap) func(string) glyph {
	family, descriptor := string(f.name(entries["BaseFont"])), f.dict(entries["FontDescriptor"])
	custom := f.dict(entries["Encoding"])
	base := cmp.Or(f.name(entries["Encoding"]), f.name(custom["BaseEncoding"]))
	names := map[int]name{}
	if base == "" && f.name(entries["Subtype"]) == "TrueType" {
		base = "WinAnsiEncoding"
	}
	builtIn := sync.OnceValue(func() map[int]name {
		switch {
		case base != "":
			return nil
		case descriptor["FontFile3"] != nil:
			return f.cffNames(descriptor["FontFile3"])
		}
		return f.builtInNames(descriptor["FontFile"])
	})
	code := 0
	for _, item := range f.list(custom["Differences"]) {
		if glyphName := f.name(item); glyphName != "" {
			names[code] = glyphName
			code++
		} else {
			code = f.int(item)
		}
	}
	widths, first, unit := f.numbers(entries["Widths"]), f.int(entries["FirstChar"]), 0.001
	if m := f.numbers(entries["FontMatrix"]); len(m) == 6 && m[0] != 0 {
		unit = math.Abs(m[0])
		// Bitmap fonts are drawn at size 1, or less, with glyphs many units wide.
		if widest := slices.Max(append(widths, 0)) * unit; widest > 3 {
			t.scale = widest
		}
	}
	return func(raw string) glyph {
		f.spend(256)
		code := int(raw[0])
		text, ok := meanings.text(code)
		if !ok {
			glyphName := names[code]
			if glyphName == "" {
				glyphName = builtIn()[code]
			}
			if text = namedText(string(glyphName)); text == "" && (glyphName == "" || namesCode(string(glyphName), code) || isDingbats(family)) {
				text = encodedText(base, family, raw[0])
			}
			text = cmp.Or(text, unknownText)
		}
		if runes := []rune(text); len(runes) == 1 && runes[0]>>8 == 0xf0 { // Word's way with symbol fonts.
			text = cmp.Or(encodedText("", family, byte(runes[0])), text)
		}
		switch index := code - first; {
		case 0 <= index && index < len(widths):
			return glyph{text, widths[index] * unit}
		case len(widths) > 0:
			return glyph{text, f.number(descriptor["MissingWidth"]) * unit}
		}
		return glyph{text, standardWidth(family, text)}
	}
}

// builtInNames reads the "dup 12 /fi put" lines of a Type 1 font, on which TeX relies.
func (f *file) builtInNames(program any) map[int]name {
	data, _ := f.unpack(program)
	data, _, _ = bytes.Cut(data, []byte("eexec"))
	names := map[int]name{}
	for line := range bytes.SplitSeq(data, []byte("dup ")) {
		s := scanner{data: line[:min(len(line), 64)]}
		if code, glyphName := f.int(s.next()), f.name(s.next()); glyphName != "" && 0 <= code && code < 256 {
			names[code] = glyphName
		}
	}
	return names
}

func (f *file) compositeGlyphs(t *font, entries dict, meanings *cmap) func(string) glyph {
	widths, usual := f.cidWidths(entries["W"]), 1.0
	if entries["DW"] != nil {
		usual = f.number(entries["DW"]) / 1000
	}
	ordering := as[string](f, f.dict(entries["CIDSystemInfo"])["Ordering"])
	var characters map[int]rune
	var glyphIDs []byte
	fromProgram := func(cid int) string {
		if characters == nil {
			characters = f.glyphCharacters(f.dict(entries["FontDescriptor"])["FontFile2"])
			glyphIDs, _ = f.unpack(entries["CIDToGIDMap"])
		}
		if 0 <= cid && cid < len(glyphIDs)/2 {
			cid = bigEndian(glyphIDs[2*cid : 2*cid+2])
		}
		return string(cmp.Or(characters[cid], unicode.ReplacementChar))
	}
	return func(raw string) glyph {
		f.spend(256)
		code := bigEndian(raw)
		cid, own := code, ""
		if t.charset != nil {
			own, _ = t.charset.NewDecoder().String(raw)
		} else if t.codes.isUnicode() || strings.HasPrefix(meanings.base, "Identity") && len(meanings.texts) == 0 {
			own = fromUTF16(raw)
		}
		width := usual
		if first, offset, ok := t.codes.cids.find(code); ok {
			cid = first + offset
		} else if predefined := t.charset != nil || t.codes.isUnicode(); predefined && len(own) == 1 {
			// Every collection begins with ASCII, and nearly all of the rest is an em wide.
			cid, width = int(own[0])-31, usual/2
		} else if predefined {
			cid = -1
		}
		if stated, _, ok := widths.find(cid); ok && len(raw) > 1 {
			width = stated / 1000
		}
		text, ok := meanings.text(code)
		if !ok {
			text = cmp.Or(own, collectionText(ordering, cid))
		}
		if !ok && text == "" {
			text = fromProgram(cid)
		}
		return glyph{text, width}
	}
}

func (f *file) cidWidths(object any) (widths spans[float64]) {
	for list := f.list(object); len(list) >= 2; {
		low := f.int(list[0])
		if each := as[array](f, list[1]); each != nil || len(list) == 2 {
			for i, width := range f.numbers(each) {
				widths = append(widths, span[float64]{low + i, low + i, width})
			}
			list = list[2:]
		} else {
			widths, list = append(widths, span[float64]{low, f.int(list[1]), f.number(list[2])}), list[3:]
		}
	}
	widths.sort()
	return widths
}

// plainText drops control characters, and spells out what fonts have in place of ordinary
// letters: ligatures, Arabic's joined forms, and the radicals that look like Chinese characters.
func plainText(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case unicode.IsSpace(r):
			out.WriteByte(' ')
		case r == '\u00ad':
			out.WriteByte('-')
		case unicode.IsControl(r) || r == '\ufeff' || r == '\u200b':
		case 0xfb00 <= r && r <= 0xfdff || 0xfe70 <= r && r <= 0xfefc || 0x2e80 <= r && r <= 0x2fd5:
			out.WriteString(norm.NFKC.String(string(r)))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}
