package document

import (
	"errors"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
)

func read(t *testing.T, name, data string, o options) conversion {
	t.Helper()
	result, err := convert(t.Context(), input{name: name, data: []byte(data)}, o)
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return result
}

func same(t *testing.T, what, got, want string) {
	t.Helper()
	if strings.TrimSpace(got) != strings.TrimSpace(want) {
		t.Errorf("%s gave\n%s\nwant\n%s", what, got, want)
	}
}

func TestEachFormatIsToldByItsContent(t *testing.T) {
	for format, c := range map[string]struct{ data, want string }{
		"DOCX": {wordFile(wordBody()), `## Terms

Pay **now** [here](https://example.com/a%20b)[^2]

1. One
   - (a) Inner
2. Two

\# 5 is \*no\* heading

[Field](https://example.com/f)

Boxed

| Place |  | Sum |
| --- | --- | --- |
| North | a\|b | 10 |
| North | c |  |

[^2]: By transfer.`},
		"XLSX": {workbookFile(sheetBody), `## March

Statement

| City | Day | [Sum](https://example.com/) |
| --- | --- | --- |
| 東京 | 29/02/2024 | -1,234.50 |
| 東京 | TRUE | =1+1<br>\| |

## 1 (hidden)

| 1 |  |
| --- | --- |
|  | 2 |`},
		"PPTX":           {slidesFile(slideBody()), "## Slide 1: Plan\n\n- Grow\n  - Fast\n\nChart\n\n| Category | Share |\n| --- | --- |\n| May | 25% |\n\n### Notes\n\nSpeak slowly.\n\n## Slide 2: End"},
		"EPUB":           {bookFile(), "- Title: Tales\n\n# First\n\nLast"},
		"HTML":           {pageFile, "# Shop\n\n- [Link](/a) plain\n\n| Place | Item | Sum |\n| --- | --- | --- |\n| North | a\\|b<br>**c** | 1 |\n| North | \\<i>\\_x\\_ | 2 |"},
		"records":        {`[{"z":12345678901234567890,"a":"\u00e9"},{"a":null}]`, "| z | a |\n| --- | --- |\n| 12345678901234567890 | é |\n|  | null |"},
		"loose JSON":     {`[{"a":NaN,"b":"NaN // &amp;"},]`, "| a | b |\n| --- | --- |\n| NaN | NaN // \\&amp; |"},
		"commented JSON": {"[{\"a\":1} // why\n]", "```json\n[{\"a\":1} // why\n]\n```"},
		"a stray NUL":    {"name,note\nnail,lo\x00ng\n", "| name | note |\n| --- | --- |\n| nail | long |"},
		"JSON Lines":     {"{\"a\":1}\n{\"a\":2}\n", "| a |\n| --- |\n| 1 |\n| 2 |"},
		"JSON":           {"{\"a\":[\"```\"]}", "````json\n{\n  \"a\": [\n    \"```\"\n  ]\n}\n````"},
		"XML":            {`<!DOCTYPE x [<!ENTITY e "boom">]><x>&e;</x>`, "```xml\n<!DOCTYPE x [<!ENTITY e \"boom\">]><x>&e;</x>\n```"},
		"feed":           {feedFile, "# News\n\n## [One](https://example.com/1)\n\n**Big**"},
		"text":           {"Dear all, hello.\r\nWell, goodbye.\r\n", "Dear all, hello.\nWell, goodbye."},
		"log":            {"[1] started\n<b unfinished", "[1] started\n<b unfinished"},
		"ZIP": {zipped("__MACOSX/._a", "x", "empty.txt", "", "in.zip", zipped("a.csv", "a\n1")),
			"## File: empty.txt\n\nNot converted: it is empty (0 bytes). If it is a download, wait until that has finished.\n\n## File: in.zip\n\n## File: a.csv\n\n| a |\n| --- |\n| 1 |"},
	} {
		for _, name := range []string{"file", "FILE.PDF"} {
			same(t, format, read(t, name, c.data, options{}).Text, c.want)
		}
	}
}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	for words, saved := range map[string]encoding.Encoding{
		"Café Müller à Genève": charmap.Windows1252, "北京市的客户已经付款": simplifiedchinese.GBK, "東京のお客様が支払いました": japanese.ShiftJIS,
		"with a mark é": unicode.UTF8BOM, "wide é": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "bare é": unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
	} {
		clean := "Name,Sum,Note\n" + words + ",1.5,\"a|b\nc\"\nNail,2,3\" long\nBolt,3,\n"
		want := "| Name | Sum | Note |\n| --- | --- | --- |\n| " + words + " | 1.5 | a\\|b<br>c |\n| Nail | 2 | 3\" long |\n| Bolt | 3 |  |"
		for variant, text := range map[string]string{
			"clean": clean, "CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "CR": strings.ReplaceAll(clean, "\n", "\r"),
			"semicolons": strings.ReplaceAll(clean, ",", ";"), "tabs": strings.ReplaceAll(clean, ",", "\t"),
			"sep": "sep=:\n" + strings.ReplaceAll(clean, ",", ":"), "empty rows": "\n,,\n" + strings.Replace(clean, "Nail", "\n,,\nNail", 1),
			"title": "Stock\n\n" + clean, "padded title": "Stock,,\n" + clean,
		} {
			data, _ := saved.NewEncoder().String(text)
			for _, name := range []string{"a.csv", "A.TSV", "a.xls"} {
				same(t, variant+" "+name, read(t, name, data, options{What: "tables"}).Text, want)
			}
		}
	}
	for name, text := range map[string]string{"a.csv": "```csv\na,b\n1,2\n```\n", "a.json": "```json\n[{\"a\":1,\"b\":2}]\n```", "b.json": "// May\n[{\"a\":1,\"b\":2}]"} {
		same(t, text, read(t, name, text, options{Format: "csv"}).Text, "a,b\n1,2")
	}
	same(t, "a blank corner", read(t, "a.csv", ",n\n0,1\n", options{}).Text, "|  | n |\n| --- | --- |\n| 0 | 1 |")
}

func TestMergedLabelsRepeatAndAmountsDoNot(t *testing.T) {
	for text, repeats := range map[string]bool{"North": true, "USA": true, "2024-02-29": true, "Q1": true, "-1,234.50 €": false, "12.50 USD": false, "(3)": false} {
		if got := (cell{text: text}).below(); got.isEmpty() == repeats {
			t.Errorf("under %q is %q", text, got.text)
		}
	}
}

func TestDoubtsAreNamed(t *testing.T) {
	for _, c := range []struct{ name, data, text, note string }{
		{"a.csv", "1,5;2,5\n3,5;4,5\n", "| 3,5 | 4,5 |", "`delimiter`"},
		{"a.csv", "a,b\n\"open,1\nx,2\n", "| x | 2 |", "quote is not closed"},
		{"a.xlsx", workbookFile("<row><c><f>1+2</f><v/></c></row>"), "=1+2", "without their results"},
		{"a.html", "<script>draw()</script>", "", "no text"},
	} {
		if got := read(t, c.name, c.data, options{}); !strings.Contains(got.Text, c.text) || !strings.Contains(strings.Join(got.Notes, ""), c.note) {
			t.Errorf("want %q and a note of %q, got %+v", c.text, c.note, got)
		}
	}
	same(t, "a given delimiter", read(t, "a.csv", "1,5;2\n", options{Delimiter: ",", Format: "csv"}).Text, "1,5;2")
}

func TestExtraction(t *testing.T) {
	book := workbookFile(sheetBody)
	for _, c := range []struct {
		data string
		o    options
		want string
	}{
		{book, options{Sheet: "march", Format: "csv"}, "City,Day,Sum\n東京,29/02/2024,\"-1,234.50\"\n東京,TRUE,\"'=1+1\n|\""},
		{book, options{Sheet: "1", Format: "csv"}, "1,\n,2"},
		{book, options{Table: 2}, "| 1 |  |\n| --- | --- |\n|  | 2 |"},
		{slidesFile(slideBody()), options{Pages: "2-"}, "## Slide 2: End"},
		{`{"data":[{"a":"@x","b":{"c":1}}]}`, options{Format: "csv"}, "a,b\n'@x,\"{\"\"c\"\":1}\""},
		{`<x><rows><r id="1"><n>a</n></r><r id="2"><n>b</n></r></rows></x>`, options{Format: "csv"}, "id,n\n1,a\n2,b"},
	} {
		same(t, "extraction", read(t, "a", c.data, c.o).Text, c.want)
	}
	if got := read(t, "a", book, options{What: "metadata"}).Text; !strings.HasSuffix(got, "- Sheets: 2\n- Title: Accounts\n\nSheets:\n\n1. March\n2. 1\n") {
		t.Errorf("the metadata is %s", got)
	}
	for want, o := range map[string]options{"March": {Sheet: "Marsh"}, "The last is 2": {Pages: "3"}, "no range": {Pages: "2-1"}, "no table 9": {Table: 9}} {
		if _, err := convert(t.Context(), input{data: []byte(book)}, o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gave %v, want %q", o, err, want)
		}
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	deepMail, forwarded := "\n", "From: a@example.com\nMIME-Version: 1.0\n"
	for depth := range maxMailDepth + 1 {
		deepMail = mimeParts(strconv.Itoa(100+depth), deepMail)
	}
	const filledSheet = `<table><table-row number-rows-repeated="1048576"><table-cell number-columns-repeated="1024" value="1"/></table-row></table>`
	nested := "text"
	for range maxArchives + 1 {
		nested = zipped("a.zip", nested)
	}
	var diagonal strings.Builder
	for at := range 4000 {
		diagonal.WriteString(`<row><c r="` + string([]byte{'A' + byte(at/676), 'A' + byte(at/26%26), 'A' + byte(at%26)}) + `"><v>1</v></c></row>`)
	}
	for _, c := range []struct {
		name, data, want string
		limit            bool
	}{
		{"a.docx", compoundFile("EncryptedPackage", ""), "encrypted", false},
		{"a.docx", compoundFile("WordDocument", ""), "(.doc)", false},
		{"a.xls", compoundFile("__properties_version1.0", ""), "(.msg)", false},
		{"a.xls", compoundFile("Workbook", binaryBook(0x600, biff(0x2f, 1), "")), "encrypted", false},
		{"a.xls", compoundFile("Workbook", binaryBook(0x600, "", ""))[:2000], "cut off", false},
		{"a.xls", binaryBook(0x600, "", biff(0xfd, 0, 0, 0, uint32(9))), "damaged", false},
		{"a.xls", xmlWorkbookFile(xmlSheetBody)[:900], "damaged", false},
		{"a.xls", "ID;PWXL;N;E\r\nC;Y1;X1;K5\r\nE", "SYLK", false},
		{"a.doc", `<?xml version="1.0"?><w:wordDocument/>`, "one XML file", false},
		{"a.odp", openFile("presentation", ""), "(.odp)", false},
		{"a.ods", zipped("content.xml", "x", "META-INF/manifest.xml", "<m><encryption-data/></m>"), "encrypted", false},
		{"a.numbers", zipped("Index/Document.iwa", "x"), "Numbers", false},
		{"a.xlsx", office("main.xml", "main.xml", "<drawing/>"), "another kind", false},
		{"a.eml", forwarded + mimeParts("encrypted", "\nx"), "encrypted", false},
		{"a.mbox", strings.Repeat("From a@example.com Mon Mar  3 09:00:00 2025\n"+forwarded+"\nHello\n\n", 2), "mbox", false},
		{"a.eml", forwarded + deepMail, "nested", true},
		{"a.eml", strings.Repeat(forwarded+"Content-Type: message/rfc822\n\n", maxArchives+1), "deep", true},
		{"a.ods", openFile("spreadsheet", filledSheet), "cells", true},
		{"a.docx", wordFile("")[:200], "cut off", false},
		{"a.docx", wordFile("<w:p>"), "damaged", false},
		{"a.xlsx", workbookFile(`<row><c t="s"><v>99</v></c></row>`), "damaged", false},
		{"a.epub", bookFile("META-INF/encryption.xml", `<e><CipherReference URI="b/z.xhtml"/></e>`), "DRM", false},
		{"a.json", "{\n\"a\": oops}", "line 2", false},
		{"a.xml", "<x><y></x>", "stray </x>", false},
		{"a.csv", "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x00\x01\x00\x00\x00\x01\x08\x06\x00\x00\x00", "image/png", false},
		{"a.zip", zipped("a.txt", strings.Repeat("0", smallEntry+1)), "times its size", true},
		{"a.zip", nested, "archives", true},
		{"a.json", strings.Repeat("[", 100_000), "nested", true},
		{"a.xml", strings.Repeat("<x>", 100_000), "nested", true},
		{"a.html", strings.Repeat("<div>", 100_000), "nested", true},
		{"a.html", "<p>" + strings.Repeat("<blockquote>", 100), "nested", true},
		{"a.xlsx", workbookFile(diagonal.String()), "cells", true},
		{"a.xlsx", workbookFile(strings.Repeat(`<row><c t="s"><v>4</v></c></row>`, 5000)), "MB of text", true},
	} {
		_, err := convert(t.Context(), input{name: c.name, data: []byte(c.data)}, options{})
		if err == nil || !strings.Contains(err.Error(), c.want) || errors.Is(err, errLimit) != c.limit {
			t.Errorf("want a refusal that says %q, got %v", c.want, err)
		}
	}
}
