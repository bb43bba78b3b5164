package document

import (
	"strings"
	"testing"
)

// survives converts without the tools' net for panics, and checks that no cell breaks a table.
func survives(t *testing.T, name, data string) {
	in := input{name: name, data: []byte(data)}
	_, _ = convert(t.Context(), in, options{Format: "csv"})
	result, err := convert(t.Context(), in, options{Table: 1})
	if err != nil {
		return
	}
	width := -1
	for line := range strings.Lines(result.Text) {
		pipes := strings.Count(line, "|") - strings.Count(line, `\|`)
		if width >= 0 && pipes != width {
			t.Fatalf("the rows differ in width:\n%s", result.Text)
		}
		width = pipes
	}
}

func fuzzInside(f *testing.F, seed string, wrap func(string) string) {
	f.Add(seed)
	f.Fuzz(func(t *testing.T, xml string) { survives(t, "a", wrap(xml)) })
}

func FuzzWord(f *testing.F)     { fuzzInside(f, wordBody(), wordFile) }
func FuzzWorkbook(f *testing.F) { fuzzInside(f, sheetBody, workbookFile) }
func FuzzSlides(f *testing.F)   { fuzzInside(f, slideBody(), slidesFile) }

func FuzzEquation(f *testing.F) {
	fuzzInside(f, officeMath("<f><num><rad><e>4</e></rad></num><den><d><e>|</e></d></den></f>"), func(math string) string {
		return wordFile("<w:tbl><w:tr><w:tc>" + para("", math) + "</w:tc></w:tr></w:tbl>")
	})
}

func FuzzXMLWorkbook(f *testing.F) { fuzzInside(f, xmlSheetBody, xmlWorkbookFile) }
func FuzzOpenText(f *testing.F)    { fuzzInside(f, openTextBody(), openTextFile) }
func FuzzMail(f *testing.F)        { fuzzInside(f, mailFile(), strings.Clone) }

func FuzzOpenSheet(f *testing.F) {
	fuzzInside(f, openSheetBody(), func(body string) string { return openFile("spreadsheet", body) })
}

func FuzzCompound(f *testing.F) {
	fuzzInside(f, compoundFile("Workbook", binaryBook(0x600, binaryGlobals(), binarySheet())), strings.Clone)
}

func FuzzBinaryWorkbook(f *testing.F) {
	f.Add(true, binaryGlobals(), binarySheet())
	f.Fuzz(func(t *testing.T, biff8 bool, globals, sheet string) {
		survives(t, "a", binaryBook(map[bool]int{true: 0x600, false: 0x500}[biff8], globals, sheet))
	})
}

func FuzzAnyFile(f *testing.F) {
	for _, seed := range []string{pageFile, feedFile, bookFile(), zipped("a.csv", "a;b\n1;2"), "sep=;\nT\na;\"b\n\"\n1;2\"", `[{"a":1},{"a":[2]}]`, `<x><r a="1"/><r><b>2</b></r></x>`} {
		f.Add("a.csv", seed)
	}
	f.Fuzz(survives)
}
