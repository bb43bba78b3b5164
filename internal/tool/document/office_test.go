package document

import (
	"strings"
	"testing"
)

func TestARaisedFigureDoesNotJoinTheNumberBeforeIt(t *testing.T) {
	const want = "5×10^-12 m2 on the 1st"
	written := func(raise string) string {
		raised := func(text string) string { return "<w:r>" + raise + "<w:t>" + text + "</w:t></w:r>" }
		return run("5×10") + raised("-1") + raised("2") + run(" m") + raised("2") + run(" on the 1") + raised("st")
	}
	for name, file := range map[string]string{
		"a.docx": wordFile(para("", written(`<w:rPr><w:vertAlign w:val="superscript"/></w:rPr>`))),
		"a.pptx": slidesFile(shape("body", para("", written(`<a:rPr baseline="30000"/>`)))),
		"a.xlsx": workbookFile(`<row><c t="inlineStr"><is>` + written(`<rPr><vertAlign val="superscript"/></rPr>`) + `</is></c></row>`),
		"a.html": "<p>5×10<sup>-12</sup> m<sup>2</sup> on the 1<sup>st</sup></p>",
	} {
		if got := read(t, name, file, options{}).Text; !strings.Contains(got, want) {
			t.Errorf("%s gave\n%s\nwant %s in it", name, got, want)
		}
	}
}

func TestWordsSymbolsAndCheckBoxesAreRead(t *testing.T) {
	symbol := func(font, code string) string {
		return `<w:r><w:sym w:font="` + font + `" w:char="` + code + `"/></w:r>`
	}
	box := func(state string) string {
		return `<w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:checkBox>` + state + `</w:checkBox></w:ffData></w:fldChar><w:fldChar w:fldCharType="end"/></w:r>`
	}
	body := para("", symbol("Symbol", "F0A3")+run("5 ")+symbol("Symbol", "006D")+run("g ")+symbol("Wingdings", "F0FE")+symbol("Wingdings", "F0A8")+symbol("Arial", "2192")) +
		para("", box(`<w:default w:val="0"/><w:checked/>`)+box(`<w:default w:val="1"/><w:checked w:val="0"/>`)+box(`<w:default w:val="1"/>`)+box(""))
	got, _, _ := strings.Cut(read(t, "a.docx", wordFile(body), options{}).Text, "[^")
	same(t, "symbols", got, "≤5 μg ✓☐→\n\n☑☐☑☐")
}

func TestALinkCoversItsWholeRange(t *testing.T) {
	sheet := `<row r="1"><c r="A1"><v>1</v></c><c r="B1"><v>2</v></c><c r="C1"><v>3</v></c></row><row r="2"><c r="A2"><v>4</v></c><c r="B2"><v>5</v></c></row>` +
		`<row r="3"><c r="B3"><v>6</v></c></row><hyperlink ref="B1:B2" r:id="r1"/>`
	same(t, "a range", read(t, "a.xlsx", workbookFile(sheet), options{Sheet: "March"}).Text,
		"## March\n\n| 1 | [2](https://example.com/) | 3 |\n| --- | --- | --- |\n| 4 | [5](https://example.com/) |  |\n|  | 6 |  |")
}

func TestTheMainPartMayLieAnywhere(t *testing.T) {
	book := office("/book.xml", "book.xml", `<?xml version="1.0"?><x:workbook><x:sheets><x:sheet name="Stock" r:id="r1"/></x:sheets></x:workbook>`,
		"_rels/book.xml.rels", related("worksheet", "data/1.xml"), "data/1.xml", "<worksheet><row><c><v>64</v></c></row></worksheet>")
	same(t, "a workbook", read(t, "a", book, options{}).Text, "## Stock\n\n| 64 |\n| --- |")
	text := office("xl/main.xml", "xl/main.xml", "<w:document>"+para("", run("Hello"))+"</w:document>")
	same(t, "a document", read(t, "a", text, options{}).Text, "Hello")
}
