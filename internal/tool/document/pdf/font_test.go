package pdf

import "testing"

func TestFonts(t *testing.T) {
	composite := func(encoding, ordering, more string) string {
		return "<</Subtype/Type0/Encoding/" + encoding + more + "/DescendantFonts[<</CIDSystemInfo<</Ordering(" + ordering + ")>>/FontDescriptor<</FontFile2 6 0 R>>>>]>>"
	}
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
		{"no meaning", composite("Identity-H", "Identity", ""), "", "0009", "\ufffd\n\n(Page 1 uses a font that does not say which characters it shows; those appear as \ufffd.)"},
		{"Differences", "<</Encoding<</Differences[1/Euro/zcaron/uni0416/f_f/a.sc/parenleftBig]>>>>", "", "01020304050627", "€žЖffa(’"},
		{"MacRoman", "<</Encoding/MacRomanEncoding>>", "", "8E", "é"},
		{"Symbol", "<</BaseFont/Symbol>>", "", "61A3", "α≤"},
		{"a Type 1 font's own encoding", "<</FontDescriptor<</FontFile 6 0 R>>>>", "dup 12 /fi put\neexec", "0C74", "fit"},
	} {
		t.Run(c.name, func(t *testing.T) {
			wantText(t, pageOf("BT/X 10 Tf 72 700 Td<"+c.codes+">Tj ET", c.font, streamOf("", c.stream)), c.want)
		})
	}
}
