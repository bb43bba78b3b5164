package document

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

// packed writes fields as Office's binary files do. An int takes two bytes.
func packed(fields ...any) string {
	var b bytes.Buffer
	for _, field := range fields {
		switch field := field.(type) {
		case string:
			b.WriteString(field)
		case int:
			_ = binary.Write(&b, binary.LittleEndian, uint16(field)) // A buffer takes everything.
		default:
			_ = binary.Write(&b, binary.LittleEndian, field)
		}
	}
	return b.String()
}

func wide(text string) string { return packed(utf16.Encode([]rune(text))) }

func padTo(text string, size int) string { return text + strings.Repeat("\x00", size-len(text)) }

// compoundFile is Office's old container, with one stream of up to 7 MB.
func compoundFile(name, stream string) string {
	const sector, end, free, table = 512, 0xfffffffe, 0xffffffff, 0xfffffffd
	sectors := max((len(stream)+sector-1)/sector, 8) // A shorter stream would be kept elsewhere.
	tables := (sectors+1)/127 + 1
	chain, index := slices.Repeat([]uint32{free}, tables*sector/4), slices.Repeat([]uint32{free}, 109)
	for at := range sectors {
		chain[at] = uint32(at + 1)
	}
	chain[sectors-1], chain[sectors] = end, end
	for at := range tables {
		chain[sectors+1+at], index[at] = table, uint32(sectors+1+at)
	}
	entry := func(name string, kind byte, child, start uint32, size int) string {
		return packed(padTo(wide(name), 64), 2*len(name)+2, kind, byte(1), []uint32{free, free, child}, padTo("", 36), start, uint64(size))
	}
	return packed(padTo("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", 24), 0x3e, 3, 0xfffe, 9, 6, padTo("", 10), []uint32{uint32(tables), uint32(sectors), 0, 4096, end, 0, end, 0}, index,
		padTo(stream, sectors*sector), padTo(entry("Root Entry", 5, 1, end, 0)+entry(name, 2, free, 0, sectors*sector), sector), chain)
}

func biff(kind int, fields ...any) string {
	data := packed(fields...)
	return packed(kind, len(data), data)
}

func biffText(text string) string { return packed(len(wide(text))/2, byte(1), wide(text)) }

// binaryBook has a sheet named March, and a hidden one named Old.
func binaryBook(version int, globals, sheet string) string {
	part := func(kind int, records string) string { return biff(0x809, version, kind, 0, 0) + records + biff(0x0a) }
	listed := func(start int, hidden byte, name string) string {
		if version == 0x600 {
			return biff(0x85, uint32(start), hidden, byte(0), byte(len(name)), byte(0), name)
		}
		return biff(0x85, uint32(start), hidden, byte(0), byte(len(name)), name)
	}
	head := func(start int) string {
		return part(5, globals+listed(start, 0, "March")+listed(start+len(part(0x10, sheet)), 1, "Old"))
	}
	return head(len(head(0))) + part(0x10, sheet) + part(0x10, "")
}

// binaryGlobals has the styles General, a date, two decimals and a percentage. Its third string is
// split between records, and turns wide there.
func binaryGlobals() string {
	font := func(script int) string { return biff(0x31, uint64(0), script) }
	return font(0) + font(0) + font(0) + font(0) + font(1) + biff(0x41e, 164, biffText("dd.mm.yyyy")) +
		biff(0xe0, 0, 0) + biff(0xe0, 0, 164) + biff(0xe0, 0, 4) + biff(0xe0, 0, 10) +
		biff(0xfc, uint64(0), biffText("Place"), 3, byte(12), 1, uint32(2), "106", 2, 5, "ph", 7, byte(0), "Caf\xe9") + biff(0x3c, byte(1), wide(" 東京"), biffText("Sum"))
}

func binarySheet() string {
	shared := func(row, column int, index uint32) string { return biff(0xfd, row, column, 0, index) }
	formula := func(row, column int, result uint64) string { return biff(0x06, row, column, 2, result, padTo("", 8)) }
	cents := func(n int32) uint32 { return uint32(n<<2 | 3) }
	return shared(0, 0, 0) + biff(0x204, 0, 1, 0, biffText("Day")) + shared(0, 2, 3) +
		shared(1, 0, 2) + biff(0xbd, 1, 1, 1, uint32(45351<<2|2), 2, cents(-250), 2) +
		biff(0x203, 2, 2, 3, 0.0325) + biff(0x27e, 2, 1, 0, uint32(math.Float64bits(1.5)>>32)) +
		shared(3, 0, 1) + formula(3, 1, 0xffff<<48) + biff(0x207, biffText("late")) + formula(3, 2, math.Float64bits(1234.5)) +
		biff(0x205, 4, 0, 0, byte(1), byte(0)) + biff(0x205, 4, 1, 0, byte(7), byte(1)) + formula(4, 2, 0xffff<<48|0x2a<<16|2) +
		biff(0x809, 0x600, 0x20) + biff(0x203, 0, 0, 0, 99.0) + biff(0x0a) + // A chart.
		biff(0x5d, 0x15, 18, 0x19, 7) + biff(0x1b6, padTo("", 10), 5, padTo("", 6)) + biff(0x3c, byte(0), "Check") + biff(0x1c, 1, 2, 0, 7) +
		biff(0xe5, 1, 1, 2, 0, 0) +
		biff(0x1b8, 0, 0, 2, 2, padTo("", 20), uint32(3), padTo("\xe0\xc9\xea\x79", 16), uint32(42), wide("https://example.com/\x00"))
}

func TestABinaryWorkbookIsReadAsItsSheetsShowIt(t *testing.T) {
	const want = `## March

| Place | Day | [Sum](https://example.com/) |
| --- | --- | --- |
| Café 東京 | 29.02.2024 | -2.50 |
| Café 東京 | 1.5 | 3.25% |
| 10^6 | late | 1,234.50 |
| TRUE | #DIV/0! | #N/A |

- Comment on C2: Check

## Old (hidden)`
	stream := binaryBook(0x600, binaryGlobals(), binarySheet())
	same(t, "in its container", read(t, "a", compoundFile("Workbook", stream), options{}).Text, want)
	same(t, "bare", read(t, "a", stream, options{}).Text, want)
	mac := binaryBook(0x600, binaryGlobals()+biff(0x22, 1), biff(0x203, 0, 0, 1, 1.0))
	same(t, "days from 1904", read(t, "a", mac, options{Format: "csv"}).Text, "02.01.1904")
	uncomputed := read(t, "a", binaryBook(0x600, "", biff(0x06, 0, 0, 0, uint64(0xffff<<48|3))), options{})
	if !strings.Contains(strings.Join(uncomputed.Notes, ""), "without their results") {
		t.Errorf("a formula with no result gave %+v", uncomputed)
	}
}

func TestWorkbooksFromBeforeUnicode(t *testing.T) {
	label := func(text string) string { return biff(0x204, 0, 0, 0, len(text), text) + biff(0x203, 0, 1, 0, 2.5) }
	named := read(t, "a", compoundFile("Book", binaryBook(0x500, biff(0x42, 1251), label("\xcc\xe8\xf0"))), options{Format: "csv"})
	if named.Text != "Мир,2.5\n" || named.Notes != nil {
		t.Errorf("with a code page: %+v", named)
	}
	// A lone sheet with no container and no code page, as short scripts write it.
	for _, text := range []string{"Büro", "B\xfcro"} {
		got := read(t, "a", biff(0x809, 0, 0x10, 0, 0)+label(text)+biff(0x0a), options{Format: "csv"})
		if got.Text != "Büro,2.5\n" || (got.Notes == nil) != (text == "Büro") {
			t.Errorf("%q gave %+v", text, got)
		}
	}
}

func TestAWorkbookThatIsCutOffIsNeverReadInPart(t *testing.T) {
	stream := binaryBook(0x600, binaryGlobals(), binarySheet())
	for length := 12; length < len(stream); length++ {
		if got, err := convert(t.Context(), input{data: []byte(stream[:length])}, options{}); err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Fatalf("its first %d bytes gave %q, %v", length, got.Text, err)
		}
	}
}

func TestBulkDamageToAWorkbookIsNeverAFault(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	stream := binaryBook(0x600, binaryGlobals(), binarySheet())
	for _, clean := range []string{stream, compoundFile("Workbook", stream)} {
		for range 2000 {
			data := []byte(clean)
			for range 1 + random.IntN(8) {
				data[random.IntN(len(data))] = byte(random.IntN(256) >> random.IntN(8))
			}
			survives(t, "a", string(data))
		}
	}
}
