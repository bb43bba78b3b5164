package document

import (
	"bytes"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tabhand/tabhand/internal/text/charset"
	"github.com/tabhand/tabhand/internal/tool/document/xls"
)

// headLength is how far into a file its marks and declarations are looked for.
const headLength = 1024

// open tells a document's format from its content. The name and the media type only settle what
// the content leaves open, such as whether a short text is a table.
func (j *job) open(in input) content {
	head := in.data[:min(len(in.data), headLength)]
	switch {
	case len(in.data) == 0:
		j.fail(errors.New("it is empty (0 bytes). If it is a download, wait until that has finished"))
	case bytes.HasPrefix(head, []byte("PK\x03\x04")), bytes.HasPrefix(head, []byte("PK\x05\x06")):
		return j.openArchive(in.data)
	case bytes.HasPrefix(head, []byte("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1")):
		return j.openCompound(in.data)
	case xls.IsStream(head):
		return j.openBinaryWorkbook(in.data)
	case bytes.HasPrefix(bytes.TrimLeft(head, "\xef\xbb\xbf \t\r\n"), []byte("%PDF-")),
		bytes.Contains(head, []byte("%PDF-")) && bytes.Contains(in.data, []byte("endobj")) && bytes.Contains(in.data, []byte("%%EOF")):
		return j.openPDF(in.data)
	default:
		if err := refuseByMark(head); err != nil {
			j.fail(err)
			break
		}
		if header, body := readMail(in); header != nil {
			return j.openMail(in, header, body)
		}
		if text := j.decode(in); j.ok() {
			return j.openText(text, in.hint())
		}
	}
	return content{}
}

// refuseByMark names the formats that are not read, many of which would pass for text.
func refuseByMark(head []byte) error {
	text := charset.UnixLines(strings.TrimLeft(string(head), "\ufeff \r\n"))
	for _, known := range []struct{ mark, format, instead string }{
		{`{\rtf`, "an RTF file", "DOCX or PDF"},
		{"%!PS", "a PostScript file", "PDF"},
		{"ID;PWXL", "a SYLK sheet (.slk)", "XLSX or CSV"},
		{"ID;PCALCOOO", "a SYLK sheet (.slk)", "XLSX or CSV"},
		{"ID;P\n", "a SYLK sheet (.slk)", "XLSX or CSV"},
		{"TABLE\n0,1\n", "a DIF sheet", "XLSX or CSV"},
		{"\x09\x00\x04\x00\x02\x00\x10", "a sheet of Excel 2", "XLSX or CSV"},
		{"\x09\x02\x06\x00", "a sheet of Excel 3", "XLSX or CSV"},
		{"\x09\x04\x06\x00", "a sheet of Excel 4", "XLSX or CSV"},
		{"7z\xbc\xaf", "a 7-Zip archive", "ZIP"},
		{"Rar!\x1a", "a RAR archive", "ZIP"},
		{"\x1f\x8b\x08", "a gzip archive", "ZIP"},
		{"\x78\x9f\x3e\x22", "an Outlook attachment (winmail.dat)", "separate files"},
	} {
		if strings.HasPrefix(text, known.mark) {
			return unread(known.format, known.instead)
		}
	}
	return nil
}

// hint returns the format that the media type or the name suggests, as an extension.
func (in input) hint() string {
	media, _, _ := mime.ParseMediaType(in.mediaType)
	for suffix, hint := range map[string]string{"html": "html", "/csv": "csv", "/tab-separated-values": "tsv", "json": "json", "/xml": "xml", "/markdown": "md", "/rfc822": "eml"} {
		if strings.HasSuffix(media, suffix) {
			return hint
		}
	}
	return strings.ToLower(strings.TrimPrefix(path.Ext(in.name), "."))
}

// declaredEncoding returns the encoding that a server or the markup names. Files are often saved
// again under a stale declaration, so content that is plainly UTF-8 or UTF-16 overrules it.
func (in input) declaredEncoding() string {
	head := strings.ToLower(string(in.data[:min(len(in.data), headLength)]))
	// ISO-2022-JP is all ASCII, and switches its characters with escapes.
	if utf8.Valid(in.data) && !bytes.Contains(in.data, []byte("\x1b$")) || strings.Contains(head, "\x00") {
		return ""
	}
	_, parameters, _ := mime.ParseMediaType(in.mediaType)
	name := parameters["charset"]
	for _, key := range []string{"encoding=", "charset="} {
		if _, rest, found := strings.Cut(head, key); found && name == "" && strings.HasPrefix(strings.TrimSpace(head), "<") {
			rest = strings.TrimLeft(rest, `"' `)
			name = rest[:max(strings.IndexAny(rest, `"'; />`), 0)]
		}
	}
	if known, err := charset.Named(name); err != nil || strings.HasPrefix(known.Name, "utf-") {
		return ""
	}
	return name
}

func (j *job) decode(in input) string {
	name := j.Encoding
	if name == "" {
		name = in.declaredEncoding()
	}
	text, encoding, err := charset.DecodeAs(in.data, name)
	// Exports from databases carry a stray NUL now and then.
	const bytesPerStray = 100
	if nul := []byte{0}; errors.Is(err, charset.ErrBinary) && utf8.Valid(in.data) && bytes.Count(in.data, nul) <= 1+len(in.data)/bytesPerStray {
		text, encoding, err = charset.DecodeAs(bytes.ReplaceAll(in.data, nul, nil), name)
	}
	if errors.Is(err, charset.ErrBinary) {
		err = fmt.Errorf("it holds binary data (%s), not a document that tabhand reads. Export it as PDF, DOCX, XLSX, PPTX or text", http.DetectContentType(in.data))
	}
	j.fail(err)
	if doubt := encoding.Doubt(); doubt != "" {
		j.note("%s", doubt)
	}
	if strings.ContainsRune(text, utf8.RuneError) && !utf8.Valid(in.data) {
		j.note("Some bytes are not valid %s, and show as �. If the file is in another encoding, give `encoding`.", encoding.Name)
	}
	// Old Windows programs end a file with Ctrl+Z.
	return charset.UnixLines(strings.TrimRight(text, "\x1a\x00"))
}

func (j *job) openText(text, hint string) content {
	isJSON := slices.Contains([]string{"json", "jsonl", "ndjson"}, hint)
	if isJSON || hint == "csv" || hint == "tsv" {
		text = withoutFence(text)
	}
	trimmed := strings.TrimSpace(text)
	// A whole conversion keeps the comments above JSON, and a table has no place for them.
	if isJSON && j.What == "tables" {
		trimmed = afterComments(trimmed)
	}
	// Markdown may open with a tag, a link or a table.
	if hint != "md" && hint != "markdown" && trimmed != "" {
		isPage := slices.Contains([]string{"html", "htm", "xhtml"}, hint)
		switch root := rootTag(trimmed); {
		case localName(root) == "workbook" && strings.Contains(trimmed, "urn:schemas-microsoft-com:office:spreadsheet"):
			return j.openXMLWorkbook(trimmed)
		case root == "office:document":
			return j.openFlatDocument(trimmed)
		case root == "w:worddocument", root == "pkg:package":
			j.fail(unread("an Office document saved as one XML file", "DOCX, PPTX or PDF"))
			return content{}
		case (root == "" || hint == "xls") && isTitledTable(trimmed), isHTMLTag(root) && (hint != "xml" || root == "html"), isPage && strings.Contains(trimmed, "</") && !strings.HasPrefix(trimmed, "{"):
			return j.openHTML(text)
		case root != "":
			if c, ok := j.openXML(trimmed, hint == "xml" || strings.HasPrefix(trimmed, "<?xml")); ok {
				return c
			}
		case trimmed[0] == '{', trimmed[0] == '[':
			if c, ok := j.openJSON(trimmed, isJSON); ok {
				return c
			}
		}
		if c, ok := j.openDelimited(text, hint); ok {
			return c
		}
	}
	return whole("text", nil, func() part { return part{markdown: strings.Trim(text, "\n")} })
}

// withoutFence removes the Markdown fence in which data is copied from a chat.
func withoutFence(text string) string {
	opening, rest, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if inside, fenced := strings.CutSuffix(rest, "\n```"); fenced && strings.HasPrefix(opening, "```") {
		return inside
	}
	return text
}

// rootTag returns the name of the element with which markup starts, in lower case, or "".
func rootTag(text string) string {
	for strings.HasPrefix(text, "<!") || strings.HasPrefix(text, "<?") {
		const page = "<!doctype html"
		if strings.EqualFold(text[:min(len(text), len(page))], page) {
			return "html"
		}
		end := ">"
		if strings.HasPrefix(text, "<!--") {
			end = "-->"
		}
		_, text, _ = strings.Cut(text, end)
		text = strings.TrimLeft(text, " \t\n]>")
	}
	if end := strings.IndexAny(text, " \t\n/>"); end > 1 && text[0] == '<' {
		return strings.ToLower(text[1:end])
	}
	return ""
}

func localName(tag string) string { return tag[strings.IndexByte(tag, ':')+1:] }

// isTitledTable reports whether a text is an HTML table after a few lines of title, as sites send it
// for a spreadsheet. Markup that follows a delimiter or a quote is only a cell, or a string in code.
func isTitledTable(text string) bool {
	const mostTitleLines = 10
	title, _, _ := strings.Cut(text, "<")
	if len(title) == len(text) || strings.Count(strings.TrimSpace(title), "\n") >= mostTitleLines || strings.Contains(title, "`") {
		return false
	}
	lastLine := strings.TrimLeft(title[strings.LastIndexByte(title, '\n')+1:], " \t")
	if strings.Count(title, `"`)%2 == 1 || strings.TrimRight(lastLine, "\"'\t,;|=(") != lastLine {
		return false
	}
	lower := strings.ToLower(text)
	start, end := strings.Index(lower, "<table"), max(strings.LastIndex(lower, "</t"), strings.LastIndex(lower, "<td"))
	return start >= 0 && strings.Contains(lower[start:], "<tr") && end-start > min(len(title), headLength)/4+len(lower[max(end, 0):])/4
}

func isHTMLTag(name string) bool {
	return slices.Contains(strings.Fields("html head body meta title style script link div p span table h1 h2 h3 ul ol a br b pre center font article section main header nav"), name)
}
