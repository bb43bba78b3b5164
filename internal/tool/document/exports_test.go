package document

import (
	"encoding/base64"
	"strings"
	"testing"
)

const xmlSheetBody = `<Column ss:Index="3" ss:StyleID="cents"/>
<Row><Cell ss:MergeAcross="1"><Data ss:Type="String">Place</Data></Cell><Cell ss:HRef="https://example.com/"><Data ss:Type="String">Sum</Data></Cell></Row>
<Row><Cell ss:MergeDown="1"><Data ss:Type="String">R&D</Data></Cell><Cell ss:StyleID="day"><Data ss:Type="DateTime">2024-02-29T00:00:00.000</Data></Cell><Cell><Data ss:Type="Number">-2.5</Data></Cell></Row>
<Row><Cell ss:Index="3"><Data ss:Type="Number">7</Data><Comment><ss:Data><B>Check</B> this</ss:Data></Comment></Cell></Row>
<Row ss:Index="9"><Cell><ss:Data ss:Type="String">5×<Font>10</Font><Sup>6</Sup> m</ss:Data></Cell><Cell><Data ss:Type="DateTime">2024-03-01T09:30:00</Data></Cell><Cell><Data ss:Type="Boolean">1</Data></Cell></Row>
<Row><Cell ss:StyleID="time"><Data ss:Type="DateTime">1899-12-31T18:00:00.000</Data></Cell><Cell><Data ss:Type="String">007</Data></Cell></Row>`

func xmlWorkbookFile(rows string) string {
	return `<?xml version="1.0"?><?mso-application progid="Excel.Sheet"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"><Styles>
<Style ss:ID="fixed"><NumberFormat ss:Format="Fixed"/></Style><Style ss:ID="cents" ss:Parent="fixed"/><Style ss:ID="day"><NumberFormat ss:Format="dd\.mm\.yyyy"/></Style>
<Style ss:ID="time"><NumberFormat ss:Format="[h]:mm"/></Style></Styles><Worksheet ss:Name="March"><Table>` + rows + `</Table></Worksheet>
<Worksheet ss:Name="Old"><WorksheetOptions><Visible>SheetHidden</Visible></WorksheetOptions></Worksheet></Workbook>`
}

func TestExcel2003XML(t *testing.T) {
	same(t, "the workbook", read(t, "a.xls", xmlWorkbookFile(xmlSheetBody), options{}).Text, `## March

| Place |  | [Sum](https://example.com/) |
| --- | --- | --- |
| R&D | 29.02.2024 | -2.50 |
| R&D |  | 7.00 |
| 5×10^6 m | 2024-03-01 09:30:00 | TRUE |
| 18:00 | 007 |  |

- Comment on C3: Check this

## Old (hidden)`)
}

func TestAnHTMLTableUnderATitleIsToldFromTextThatQuotesOne(t *testing.T) {
	const markup = "<TABLE><tr><td>No.</td><td>Sum</td></tr><tr><td>007</td><td>2.5</td></tr></TABLE>"
	for _, file := range []string{"Tickets, May\n" + markup, "Tickets<br>Printed: today<br>\n" + markup + "\nEnd of report", "<strong>Tickets</strong>" + markup} {
		same(t, file, read(t, "a.xls", file, options{Format: "csv"}).Text, "No.,Sum\n007,2.5")
	}
	for _, file := range []string{"sku,text\n1," + markup, "sku\ttext\n1\t" + markup, "sku,text\n1,\"Sizes: " + markup + "\"", "page = '" + markup + "'"} {
		if got := read(t, "a.xls", file, options{}).Text; !strings.Contains(got, "<td>") {
			t.Errorf("%q gave %q", file, got)
		}
	}
}

func openFile(kind, body string, more ...string) string {
	return zipped(append(more, "mimetype", "application/vnd.oasis.opendocument."+kind, "META-INF/manifest.xml", "<manifest/>",
		"content.xml", "<office:document-content>"+openContent(body)+"</office:document-content>")...)
}

func openContent(body string) string {
	return `<office:automatic-styles><style:style style:name="b"><style:text-properties fo:font-weight="bold"/></style:style>
<style:style style:name="up"><style:text-properties style:text-position="super 58%"/></style:style><style:style style:name="off"><style:table-properties table:display="false"/></style:style>
<text:list-style style:name="n"><text:list-level-style-number text:level="1" style:num-format="1" style:num-suffix="."/>
<text:list-level-style-number text:level="2" style:num-format="a" style:num-prefix="(" style:num-suffix=")"/></text:list-style></office:automatic-styles><office:body>` + body + "</office:body>"
}

func openCell(attributes, text string) string {
	return "<table:table-cell " + attributes + "><text:p>" + text + "</text:p></table:table-cell>"
}

func openSheetBody() string {
	const rest = `<table:table-cell table:number-columns-repeated="16380"/></table:table-row>`
	return `<table:table table:name="March"><table:table-header-rows><table:table-row>` + openCell("", "Place") + openCell("", "Mon") + openCell("", "Tue") + rest + `</table:table-header-rows>
<table:table-row>` + openCell(`table:number-rows-spanned="3"`, "North") + openCell(`office:value="8" table:number-columns-repeated="2"`, "8,00 €") + rest + `
<table:table-row table:number-rows-repeated="2"><table:covered-table-cell><text:p>stale</text:p></table:covered-table-cell><table:table-cell/>` + openCell(`office:value="12.5"`, "###") + rest + `
<table:table-row><table:table-cell office:date-value="2024-02-29"><office:annotation><dc:creator>A</dc:creator><text:p>Check</text:p></office:annotation></table:table-cell>
<table:table-cell table:formula="of:=1+2"/>` + rest + `<table:table-row table:number-rows-repeated="1048570">` + rest + `</table:table><table:table table:name="Old" table:style-name="off"/>`
}

func TestOpenDocumentSpreadsheet(t *testing.T) {
	flat := `<office:document office:mimetype="application/vnd.oasis.opendocument.spreadsheet">` + openContent(openSheetBody()) + "</office:document>"
	for _, file := range []string{openFile("spreadsheet", openSheetBody()), flat} {
		same(t, "the workbook", read(t, "a", file, options{}).Text, `## March

| Place | Mon | Tue |
| --- | --- | --- |
| North | 8,00 € | 8,00 € |
| North |  | 12.5 |
| North |  | 12.5 |
| 2024-02-29 | =1+2 |  |

- Comment on A5: Check

## Old (hidden)`)
	}
}

func openTextBody() string {
	item := func(text, inner string) string {
		return "<text:list-item><text:p>" + text + "</text:p>" + inner + "</text:list-item>"
	}
	return `<text:tracked-changes><text:deletion><text:p>never</text:p></text:deletion></text:tracked-changes><text:h text:outline-level="2">Terms</text:h>
<text:p>Pay <text:span text:style-name="b">now</text:span><text:s/>10<text:span text:style-name="up">3</text:span>
 <text:a xlink:href="https://example.com/">here</text:a><text:note><text:note-citation>*</text:note-citation><text:note-body><text:p>By transfer.</text:p></text:note-body></text:note>.</text:p>
<text:section><text:list text:style-name="n">` + item("One", "<text:list>"+item("Inner", "")+"</text:list>") + `</text:list></text:section>
<text:p>Take <draw:frame><draw:object xlink:href="./Object 1"/></draw:frame><draw:frame><draw:text-box><text:p>Boxed</text:p></draw:text-box></draw:frame></text:p>
<text:list text:style-name="n" text:continue-numbering="true">` + item("Two", "") + "</text:list><text:list>" + item("Point", "") + `</text:list>
<table:table><table:table-row>` + openCell(`table:number-columns-spanned="2"`, "Place") + "<table:covered-table-cell/>" + openCell("", "Sum") + "</table:table-row><table:table-row>" +
		openCell(`table:number-columns-repeated="2"`, "a") + openCell("", "1") + "</table:table-row></table:table>"
}

func openTextFile(body string) string {
	return openFile("text", body, "Object 1/content.xml", "<math><semantics><mfrac><msqrt><mn>49</mn></msqrt><msup><mi>x</mi><mn>2</mn></msup></mfrac><annotation>sqrt 49</annotation></semantics></math>",
		"styles.xml", "<styles><office:master-styles><style:master-page><style:footer><text:p>Draft</text:p></style:footer></style:master-page></office:master-styles></styles>")
}

func TestOpenDocumentText(t *testing.T) {
	same(t, "the text", read(t, "a", openTextFile(openTextBody()), options{}).Text, `## Terms

Pay **now** 10^3 [here](https://example.com/)[^1].

1. One
   - (a) Inner

Take $\frac{\sqrt{49}}{x^{2}}$

Boxed

2. Two
- Point

| Place |  | Sum |
| --- | --- | --- |
| a | a | 1 |

Footer: Draft

[^1]: By transfer.`)
}

// mimeParts joins parts, each of a header, a blank line and a body.
func mimeParts(kind string, parts ...string) string {
	boundary := "=_" + kind
	return "Content-Type: multipart/" + kind + "; boundary=" + boundary + "\n\n--" + boundary + "\n" + strings.Join(parts, "\n--"+boundary+"\n") + "\n--" + boundary + "--\n"
}

func mailFile() string {
	return "From: =?koi8-r?b?7cnS?= <shop@example.com>\nSubject: Rechnung\n =?utf-8?q?f=C3=BCr_M=C3=A4rz?=\nMIME-Version: 1.0\n" + mimeParts("mixed",
		mimeParts("alternative", "\nSee the HTML.", mimeParts("related",
			"Content-Type: text/html; charset=iso-8859-15\nContent-Transfer-Encoding: Quoted-Printable\n\n<p>Geb=FChr: <b>1.2=\n84 =A4</b></p>",
			"Content-Type: image/png\nContent-ID: <logo>\n\nlogo")),
		"Content-Type: application/octet-stream\nContent-Disposition: attachment; filename*=iso-8859-1''M%E4rz.csv\nContent-Transfer-Encoding: base64\n\n"+
			base64.StdEncoding.EncodeToString([]byte("Item;Sum\nBox;960\n")),
		"Content-Type: application/rtf; name=old terms.rtf\n\n{\\rtf1}",
		"Content-Type: message/rfc822\n\nFrom: a@example.com\nContent-Type: text/plain; charset=ISO-2022-JP\n\n\x1b$BEl5~\x1b(B")
}

func TestAMailAndItsAttachments(t *testing.T) {
	const want = `- From: Мир \<shop@example.com>
- Subject: Rechnung für März

Gebühr: **1.284 €**

## Attachment: März.csv

| Item | Sum |
| --- | --- |
| Box | 960 |

## Attachment: old terms.rtf

Not converted: it is an RTF file, which tabhand does not read. Save it as DOCX or PDF.

## Attachment: 3 (rfc822)

- From: a@example.com

東京`
	for _, file := range []string{mailFile(), strings.ReplaceAll(mailFile(), "\n", "\r\n"), "From shop@example.com Mon Mar  3 09:00:00 2025\n" + mailFile()} {
		got := read(t, "a", file, options{})
		if same(t, "the mail", got.Text, want); got.Notes != nil {
			t.Errorf("it has the notes %q", got.Notes)
		}
	}
	same(t, "one attachment", read(t, "a", mailFile(), options{Sheet: "märz.csv", Format: "csv"}).Text, "Item,Sum\nBox,960")
	if cutOff, _, _ := strings.Cut(mailFile(), "Cg=="); !strings.Contains(strings.Join(read(t, "a", cutOff[:len(cutOff)-20], options{}).Notes, ""), "cut off") {
		t.Error("a mail that is cut off has no note")
	}
	const memo = "From: the office\nTo: all\n\nThe lift is mended."
	same(t, "a memo", read(t, "a.txt", memo, options{}).Text, memo)
}
