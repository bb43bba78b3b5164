package document

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"strings"
)

// zipped packs names and contents, given in turn.
func zipped(pairs ...string) string {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for at := 0; at < len(pairs); at += 2 {
		entry, _ := w.Create(pairs[at])
		_, _ = io.WriteString(entry, pairs[at+1])
	}
	_ = w.Close()
	return b.String()
}

// related lists kinds and targets, given in turn. Their ids count from r1.
func related(pairs ...string) string {
	var b strings.Builder
	for at := 0; at < len(pairs); at += 2 {
		fmt.Fprintf(&b, `<Relationship Id="r%d" Type="http://schemas.example/%s" Target="%s"/>`, at/2+1, pairs[at], pairs[at+1])
	}
	return "<Relationships>" + b.String() + "</Relationships>"
}

func office(main string, pairs ...string) string {
	return zipped(append(pairs, "_rels/.rels", related("officeDocument", main),
		"docProps/core.xml", "<cp:coreProperties><dc:title>Accounts</dc:title></cp:coreProperties>")...)
}

func run(text string) string { return "<w:r><w:t>" + text + "</w:t></w:r>" }

func para(properties, runs string) string {
	return "<w:p><w:pPr>" + properties + "</w:pPr>" + runs + "</w:p>"
}

func wordBody() string {
	item := func(level, text string) string {
		return para(`<w:numPr><w:ilvl w:val="`+level+`"/><w:numId w:val="1"/></w:numPr>`, run(text))
	}
	tc := func(properties, text string) string {
		return "<w:tc><w:tcPr>" + properties + "</w:tcPr>" + para("", run(text)) + "</w:tc>"
	}
	bold := func(text string) string { return "<w:r><w:rPr><w:b/></w:rPr><w:t>" + text + "</w:t></w:r>" }
	box := "<w:txbxContent>" + para("", run("Boxed")) + "</w:txbxContent>"
	return para(`<w:pStyle w:val="berschrift2"/>`, run("Terms")) +
		para("", run("Pay ")+bold("n")+bold("ow ")+`<w:del>`+run("never")+`</w:del><w:hyperlink r:id="r4">`+run("here")+
			`</w:hyperlink><w:r><w:footnoteReference w:id="2"/></w:r>`) +
		item("0", "One") + item("1", "Inner") + item("0", "Two") + para("", run("# 5 is *no* heading")) +
		para("", `<w:r><w:fldChar w:fldCharType="begin"/><w:instrText> HYPERLINK "https://example.com/f" </w:instrText><w:fldChar w:fldCharType="separate"/></w:r>`+
			run("Field")+`<w:r><w:fldChar w:fldCharType="end"/><mc:AlternateContent><mc:Choice>`+box+`</mc:Choice><mc:Fallback>`+box+`</mc:Fallback></mc:AlternateContent></w:r>`) +
		"<w:tbl><w:tr>" + tc(`<w:gridSpan w:val="2"/>`, "Place") + tc("", "Sum") + "</w:tr><w:tr>" +
		tc(`<w:vMerge w:val="restart"/>`, "North") + tc("", "a|b") + tc(`<w:vMerge w:val="restart"/>`, "10") + "</w:tr><w:tr>" +
		tc("<w:vMerge/>", "") + tc("", "c") + tc("<w:vMerge/>", "") + "</w:tr></w:tbl>"
}

func wordFile(body string) string {
	return office("word/document.xml", "word/document.xml", "<w:document><w:body>"+body+"</w:body></w:document>",
		"word/_rels/document.xml.rels", related("styles", "styles.xml", "numbering", "numbering.xml", "footnotes", "footnotes.xml", "hyperlink", "https://example.com/a b"),
		"word/styles.xml", `<w:styles><w:style w:styleId="berschrift2"><w:name w:val="heading 2"/></w:style></w:styles>`,
		"word/numbering.xml", `<w:numbering><w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:numFmt w:val="decimal"/><w:lvlText w:val="%1."/></w:lvl>`+
			`<w:lvl w:ilvl="1"><w:numFmt w:val="lowerLetter"/><w:lvlText w:val="(%2)"/></w:lvl></w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num></w:numbering>`,
		"word/footnotes.xml", `<w:footnotes><w:footnote w:id="0"><w:p/></w:footnote><w:footnote w:id="2">`+para("", run("By transfer."))+`</w:footnote></w:footnotes>`)
}

const sheetBody = `<sheetData><row r="1"><c r="A1" t="inlineStr"><is><t>Statement</t></is></c></row>
<row r="3"><c r="A3" t="s"><v>0</v></c><c r="B3" t="s"><v>1</v></c><c r="C3" t="s"><v>2</v></c></row>
<row r="4"><c r="A4" t="s"><v>3</v></c><c r="B4" s="1"><v>45351</v></c><c r="C4" s="2"><f>1+1</f><v>-1234.5</v></c></row>
<row><c/><c t="b"><v>1</v></c><c t="str"><v>=1+1_x000A_|</v></c></row></sheetData>
<mergeCells><mergeCell ref="A1:C1"/><mergeCell ref="A4:A5"/></mergeCells><hyperlinks><hyperlink ref="C3" r:id="r1"/></hyperlinks>`

func workbookFile(sheet string) string {
	return office("xl/workbook.xml",
		"xl/workbook.xml", `<workbook><sheets><sheet name="March" r:id="r1"/><sheet name="1" state="hidden" r:id="r2"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels", related("worksheet", "/xl/a.xml", "worksheet", "b.xml", "styles", "styles.xml", "sharedStrings", "strings.xml"),
		"xl/a.xml", "<worksheet>"+sheet+"</worksheet>", "xl/_rels/a.xml.rels", related("hyperlink", "https://example.com/"),
		"xl/b.xml", `<worksheet><sheetData><row r="1"><c r="A1"><v>1</v></c></row><row r="1048576"><c r="XFD1048576"><v>2</v></c></row></sheetData></worksheet>`,
		"xl/strings.xml", `<sst><si><t>City</t></si><si><r><t>Da</t></r><r><t>y</t></r></si><si><t>Sum</t></si><si><t>東京</t><rPh><t>トウキョウ</t></rPh></si><si><t>`+strings.Repeat("long ", 6000)+`</t></si></sst>`,
		"xl/styles.xml", `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="dd/mm/yyyy"/></numFmts><cellXfs><xf/><xf numFmtId="164"/><xf numFmtId="4"/></cellXfs></styleSheet>`)
}

func shape(role, paragraphs string) string {
	return `<p:sp><p:nvSpPr><p:nvPr><p:ph type="` + role + `"/></p:nvPr></p:nvSpPr><p:txBody>` + paragraphs + `</p:txBody></p:sp>`
}

func slideBody() string {
	return shape("body", para("", run("Grow"))+`<a:p><a:pPr lvl="1"/>`+run("Fast")+"</a:p>") + shape("title", para("", run("Plan"))) +
		`<p:grpSp><p:graphicFrame><c:chart r:id="r2"/></p:graphicFrame></p:grpSp>`
}

func slidesFile(shapes string) string {
	slide := func(shapes string) string {
		return "<p:sld><p:cSld><p:spTree>" + shapes + "</p:spTree></p:cSld></p:sld>"
	}
	return office("ppt/presentation.xml",
		"ppt/presentation.xml", `<p:presentation><p:sldIdLst><p:sldId id="256" r:id="r2"/><p:sldId id="257" r:id="r1"/></p:sldIdLst></p:presentation>`,
		"ppt/_rels/presentation.xml.rels", related("slide", "slides/1.xml", "slide", "slides/2.xml"),
		"ppt/slides/1.xml", slide(shape("title", para("", run("End")))), "ppt/slides/2.xml", slide(shapes),
		"ppt/slides/_rels/2.xml.rels", related("notesSlide", "../notes.xml", "chart", "../chart.xml"),
		"ppt/notes.xml", slide(shape("body", para("", run("Speak slowly.")))+shape("sldNum", para("", run("1")))),
		"ppt/chart.xml", `<chartSpace><ser><tx><v>Share</v></tx><cat><pt idx="0"><v>May</v></pt></cat><val><numRef><formatCode>0%</formatCode><pt idx="0"><v>0.25</v></pt></numRef></val></ser></chartSpace>`)
}

func bookFile(more ...string) string {
	return zipped(append(more, "META-INF/container.xml", `<container><rootfile full-path="b/book.opf"/></container>`,
		"b/book.opf", `<package><metadata><dc:title>Tales</dc:title></metadata><manifest><item id="z" href="z.xhtml"/><item id="a" href="a%201.xhtml"/></manifest><spine><itemref idref="a"/><itemref idref="z"/></spine></package>`,
		"b/z.xhtml", "<html><body><p>Last</p></body></html>", "b/a 1.xhtml", "<html><head><title/></head><body><h1>First</h1></body></html>")...)
}

// pdfFile has a page for each line.
func pdfFile(lines ...string) string {
	objects, kids := []string{"<</Type/Catalog/Pages 2 0 R>>", ""}, ""
	for _, line := range lines {
		content := "BT/F 10 Tf 72 400 Td(" + line + ")Tj ET"
		kids += fmt.Sprintf("%d 0 R ", len(objects)+1)
		objects = append(objects, fmt.Sprintf("<</Type/Page/Contents %d 0 R>>", len(objects)+2), fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(content), content))
	}
	objects[1] = "<</Type/Pages/Kids[" + kids + "]/MediaBox[0 0 612 792]/Resources<</Font<</F<</Subtype/Type1/BaseFont/Helvetica>>>>>>>>"
	file, index := "%PDF-1.7\n", ""
	for at, object := range objects {
		index += fmt.Sprintf("%010d 00000 n \n", len(file))
		file += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", at+1, object)
	}
	return fmt.Sprintf("%sxref\n0 %d\n0000000000 65535 f \n%strailer\n<</Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n", file, len(objects)+1, index, len(file))
}

const pageFile = `<!DOCTYPE html><title>Shop</title><script>hidden()</script><ul><li><a href="/a">Link</a> <a href="javascript:x()">plain</a></li></ul>
<table><tr><th>Place<th>Item<th>Sum<tr><td rowspan=2>North<td>a|b<br><b>c</b><td>1<tr><td>&lt;i&gt;_x_<td>2</table>`

const feedFile = `<?xml version="1.0"?><rss><channel><title>News</title><item><title>One</title><link>https://example.com/1</link><description>&lt;b&gt;Big&lt;/b&gt;</description></item></channel></rss>`
