package pdf

import (
	"bytes"
	"compress/lzw"
	"context"
	"encoding/ascii85"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// packedFile keeps its objects in an object stream, and its index in a stream with PNG's "up" filter.
func packedFile(content string) []byte {
	var index, body string
	for i, object := range objectsOf("", "")[:3] {
		index, body = index+fmt.Sprintf("%d %d ", i+1, len(body)), body+object
	}
	out := "%PDF-1.5\n4 0 obj" + streamOf("", content) + "endobj\n"
	pack := len(out)
	out += "5 0 obj" + streamOf(fmt.Sprintf("/Type/ObjStm/N 3/First %d/Filter/FlateDecode", len(index)), deflated(index+body)) + "endobj\n"
	var rows []byte
	var above [3]byte
	for _, row := range [][3]byte{{2, 0, 5}, {2, 0, 5}, {2, 0, 5}, {1, 0, 9}, {1, byte(pack >> 8), byte(pack)}} {
		rows, above = append(rows, 2, row[0]-above[0], row[1]-above[1], row[2]-above[2]), row
	}
	header := "/Type/XRef/Root 1 0 R/W[1 2 0]/Index[1 5]/Filter/FlateDecode/DecodeParms<</Predictor 12/Columns 3>>"
	return fmt.Appendf(nil, "%s6 0 obj%sendobj\nstartxref\n%d\n%%%%EOF", out, streamOf(header, deflated(string(rows))), len(out))
}

// savedWays holds files that all say "Hello".
func savedWays() map[string][]byte {
	hello := at(72, 700, "Hello")
	clean, packed := pageOf(hello), packedFile(hello)
	filtered := func(filter, data string) []byte {
		return fileOf("", objectsOf("", streamOf("/Filter"+filter, data))...)
	}
	var a85, short bytes.Buffer
	encoder, packer := ascii85.NewEncoder(&a85), lzw.NewWriter(&short, lzw.MSB, 8)
	fmt.Fprint(encoder, deflated(hello))
	for i := range 3000 {
		fmt.Fprintf(packer, "%d w ", i*i)
	}
	fmt.Fprint(packer, hello)
	encoder.Close()
	packer.Close()
	old := pageOf(at(72, 700, "Stale"))
	revision := "4 0 obj" + streamOf("", hello) + "endobj\n"
	return map[string][]byte{
		"clean": clean, "packed": packed,
		"revised":                     fmt.Appendf(old, "%sxref\n4 1\n%010d 00000 n \ntrailer<</Prev %d>>\nstartxref\n%d\n", revision, len(old), bytes.Index(old, []byte("xref")), len(old)+len(revision)),
		"after a header":              append([]byte("\xef\xbb\xbf\r\n"), clean...),
		"with CRLF":                   bytes.ReplaceAll(clean, []byte("\n"), []byte("\r\n")),
		"without an index":            bytes.Split(clean, []byte("xref"))[0],
		"packed without an index":     bytes.Split(packed, []byte("6 0 obj"))[0],
		"ASCII85":                     filtered("[/ASCII85Decode/FlateDecode]", a85.String()+"~>"),
		"hex and runs":                filtered("[/AHx/RL]", fmt.Sprintf("fe20%02x%x80>", len(hello)-1, hello)),
		"LZW":                         filtered("/LZWDecode/DecodeParms<</EarlyChange 0>>", short.String()),
		"in a form that draws itself": pageOf("/O Do", streamOf("/Subtype/Form", hello+"/O Do")),
		"in a tree that holds itself": bytes.Replace(clean, []byte("[3 0 R]"), []byte("[3 0 R 2 0 R]"), 1),
	}
}

func TestFilesAsTheyAreSaved(t *testing.T) {
	for name, data := range savedWays() {
		t.Run(name, func(t *testing.T) { wantText(t, data, "Hello") })
	}
	if f := newFile(packedFile(""), &budget{left: baseWork}); !f.readIndex() || !f.isInPlace() || len(f.findPages()) != 1 {
		t.Error("a packed index was not read, so only searching finds the objects")
	}
}

func TestPagesScansAndMetadata(t *testing.T) {
	data := pagesOf(at(72, 700, "First"), "612 0 0 792 0 0 cm/O Do", at(72, 700, "Third"))
	wantText(t, data, "First\n\n(Page 2 is a scan or a picture, with no text to read.)\n\nThird")
	if got, err := read(t, data, 3); got != "Third" {
		t.Errorf("page 3: %q, %v", got, err)
	}
	if _, err := read(t, data, 2); !errors.Is(err, ErrScanned) {
		t.Errorf("page 2: %v", err)
	}
	if _, err := read(t, data, 4); err == nil || !strings.Contains(err.Error(), "pages 1 to 3") {
		t.Errorf("page 4: %v", err)
	}
	document, err := Open(fileOf(`/Info<</Title<FEFF62A5544A>/Author(Zo\353 \204)/CreationDate(D:20240131120000+01'00')>>`, objectsOf("", "null")...))
	if err != nil {
		t.Fatal(err)
	}
	if got, want := document.Metadata(), []Field{{"Title", "报告"}, {"Author", "Zoë —"}, {"Created", "2024-01-31T12:00:00+01:00"}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// doublingForms draws 2^40 times with a few kilobytes.
func doublingForms() []byte {
	var forms []string
	for i := range 40 {
		forms = append(forms, streamOf(fmt.Sprintf("/Resources<</XObject<</O %d 0 R>>>>", i+6), "/O Do/O Do"))
	}
	return pageOf("/O Do", forms...)
}

func TestBulkRefusals(t *testing.T) {
	unpacked := func(data string) []byte { return fileOf("", objectsOf("", streamOf("/Filter/FlateDecode", data))...) }
	for _, c := range []struct {
		name string
		data []byte
		kind error
		says string
	}{
		{"not a PDF", []byte("<html>"), ErrCorrupt, "does not begin"},
		{"cut short", pageOf("")[:40], ErrCorrupt, "cut short"},
		{"garbled content", unpacked("xx\xff\xff\xff"), ErrCorrupt, "unreadable"},
		{"a bomb", unpacked(deflated(strings.Repeat(" ", maxStreamBytes+1))), ErrTooLarge, "32 MB"},
		{"deep nesting", pageOf(strings.Repeat("[", 100_000)), ErrTooLarge, "nested"},
		{"forms that double", doublingForms(), ErrTooLarge, "expands"},
		{"too many pages", bytes.Replace(pageOf(""), []byte("3 0 R"), bytes.Repeat([]byte("3 0 R "), maxPages+1), 1), ErrTooLarge, "10000 pages"},
	} {
		if _, err := read(t, c.data); !errors.Is(err, c.kind) || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s: %v", c.name, err)
		}
	}
}

func TestReadingEndsWithItsContext(t *testing.T) {
	document, err := Open(doublingForms())
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := document.Pages(ctx, nil); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func wantNoFault(t *testing.T, data []byte) {
	t.Helper()
	if _, err := read(t, data); errors.Is(err, errFault) {
		t.Fatalf("%v\n%q", err, data)
	}
}

func TestBulkDamageIsNeverAFault(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, clean := range [][]byte{pageOf(rules3x3 + cells3x3()), packedFile(cells3x3())} {
		for range 1500 {
			data := slices.Clone(clean)
			for range 1 + random.IntN(8) {
				data[random.IntN(len(data))] = data[random.IntN(len(data))]
			}
			wantNoFault(t, data)
		}
	}
}

func FuzzFile(f *testing.F) {
	for _, data := range savedWays() {
		f.Add(data)
	}
	f.Fuzz(wantNoFault)
}

func FuzzPage(f *testing.F) {
	f.Add(rules3x3+cells3x3()+set("X", 10, 72, 600, "ab cd"), "<</Encoding<</Differences[97/fi]>>/Widths[500]/FontMatrix[1 0 0 1 0 0]/FontDescriptor<</FontFile 6 0 R>>>>", "dup 1 /a put")
	f.Add(frame+rules3x3+cells3x3()+"72 600 9 9 re 73 601 m 80 608 l S"+at(86, 601, "Tea")+rowsAt(400, 700, "a,b", "c,1", "d,2"), "", "")
	f.Add("BT/X 9 Tf[<0001>-200<0002>]TJ ET", "<</Encoding 6 0 R/ToUnicode 6 0 R/DescendantFonts[<</W[1[5]2 3 9]/FontDescriptor<</FontFile2 6 0 R>>>>]>>",
		"<00><7f>endcodespacerange<01><02><0041>endbfrange<01>1 endcidchar")
	f.Fuzz(func(t *testing.T, content, font, program string) {
		wantNoFault(t, pageOf(content, font, streamOf("", program)))
	})
}
