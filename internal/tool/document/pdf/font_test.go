package pdf

import (
	"strings"
	"testing"
)

const unknownNotice = "\n\n(Page 1 uses a font that does not say which characters it shows; those appear as \ufffd.)"

// cffFont has three glyphs and a string of its own, Euro. It takes its encoding and charset in hex.
func cffFont(encoding, charset string) string {
	const tablesAt = 38
	codes := string(unhex([]byte(encoding)))
	top := string([]byte{139 + tablesAt, 17, 28, 0, tablesAt + 2, 16, 29, 0, 0, 0, byte(tablesAt + 2 + len(codes)), 15})
	return "\x01\x00\x04\x01" + "\x00\x01\x01\x01\x02F" + "\x00\x01\x01\x01\x0d" + top + "\x00\x01\x01\x01\x05Euro" + "\x00\x00" +
		"\x00\x04" + codes + string(unhex([]byte(charset)))
}

func TestEveryStandardCFFGlyphHasItsText(t *testing.T) {
	for id, want := range map[int]string{1: " ", 95: "~", 96: "¡", 149: "ß", 228: "ž", 239: "0", 274: "a", 320: "⅛", 378: "ÿ", 379: ""} {
		if got := namedText(string(cffName(id, nil))); got != want {
			t.Errorf("glyph %d is %q, want %q", id, got, want)
		}
	}
}

func FuzzCFF(f *testing.F) {
	f.Add(cffFont("81 01 0102 01 09 0062", "01 000f 02"))
	f.Fuzz(func(t *testing.T, program string) {
		wantNoFault(t, pageOf(set("X", 10, 72, 700, "$1"), "<</FontDescriptor<</FontFile3 6 0 R>>>>", streamOf("", program)))
	})
}

func TestFonts(t *testing.T) {
	composite := func(encoding, ordering, more string) string {
		return "<</Subtype/Type0/Encoding/" + encoding + more + "/DescendantFonts[<</CIDSystemInfo<</Ordering(" + ordering + ")>>/FontDescriptor<</FontFile2 6 0 R>>>>]>>"
	}
	const own = "<</FontDescriptor<</FontFile3 6 0 R>>>>"
	// One table, which gives A to C the glyphs 1 to 3.
	program := string(unhex([]byte("00010000 0001 000000000000 636d6170 00000000 0000001c 00000000 0000 0001 0003 0001 0000000c 0004 0000 0000 0002 000000000000 0043 0000 0041 ffc0 0000")))
	for _, c := range []struct{ name, font, stream, codes, want string }{
		{"ToUnicode", composite("Identity-H", "Identity", "/ToUnicode 6 0 R"),
			"1 beginbfchar <0001> <D83DDE00> endbfchar 2 beginbfrange <0002> <0003> <4E00> <0004> <0005> [<FB01> <2F08>] endbfrange", "00010003000400050002", "😀丁fi人一"},
		{"UCS-2", composite("UniGB-UCS2-H", "GB1", ""), "", "4E2D65870041", "中文A"},
		{"GBK", composite("GBK-EUC-H", "GB1", ""), "", "D6D041CEC4", "中A文"},
		{"Big5", composite("ETen-B5-H", "CNS1", ""), "", "A4A4A4E5", "中文"},
		{"Shift-JIS, downwards", composite("90ms-RKSJ-V", "Japan1", ""), "", "93FA967B", "日本"},
		{"bare CIDs", composite("Identity-H", "GB1", ""), "", "03AC0022", "啊A"},
		{"the font's own table", composite("Identity-H", "Identity", ""), program, "000300010002", "CAB"},
		{"no meaning", composite("Identity-H", "Identity", ""), "", "0009", "\ufffd" + unknownNotice},
		{"Differences", "<</Encoding<</Differences[1/Euro/zcaron/uni0416/f_f/a.sc/parenleftBig]>>>>", "", "01020304050627", "€žЖffa(’"},
		{"MacRoman", "<</Encoding/MacRomanEncoding>>", "", "8E", "é"},
		{"Symbol", "<</BaseFont/Symbol>>", "", "61A3", "α≤"},
		{"a Type 1 font's own encoding", "<</FontDescriptor<</FontFile 6 0 R>>>>", "dup 12 /fi put\neexec", "0C74", "fit"},
		{"a CFF font's own encoding", own, cffFont("0003 243733", "00 0187 0018 0014"), "243733", "€73"},
		{"CFF with ranges and a supplement", own, cffFont("81 01 0102 01 09 0062", "01 000f 02"), "01020309", "./0£"},
		{"CFF with a code that has no glyph", own, cffFont("0001 24", "00 00ad"), "2441", "Ä\ufffd" + unknownNotice},
		{"Differences over CFF", "<</Encoding<</Differences[55/nine]>>" + own[2:], cffFont("0003 243733", "00 0187 0018 0014"), "243733", "€93"},
		{"one name that tells nothing", "<</Encoding<</Differences[36/g17 65/a65/afii10024]>>>>", "", "24" + strings.Repeat("41", 30) + "42", "\ufffd" + strings.Repeat("A", 30) + "Ж" + unknownNotice},
		{"Arabic ligatures", composite("Identity-H", "Identity", "/ToUnicode 6 0 R"),
			"4 beginbfchar <0001> <0645> <0002> <06440627> <0003> <0633> <0004> <FEF7> endbfchar", "0001000200030004", "لأسلام"},
		{"a number that touches Arabic", composite("UniGB-UCS2-H", "GB1", ""), "", "06310031002C00320035", "1,25ر"},
	} {
		t.Run(c.name, func(t *testing.T) {
			wantText(t, pageOf("BT/X 10 Tf 72 700 Td<"+c.codes+">Tj ET", c.font, streamOf("", c.stream)), c.want)
		})
	}
}
