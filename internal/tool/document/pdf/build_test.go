package pdf

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"strings"
	"testing"
)

// The objects of a built file: 1 is the catalog, 2 the page tree, 3 the first page and 4 its content.
const fonts = `/Font<</F<</Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>/B<</Subtype/Type1/BaseFont/Helvetica-Bold>>` +
	`/M<</Subtype/Type1/BaseFont/Courier>>/X 5 0 R>>/XObject<</O 5 0 R>>`

func streamOf(entries, data string) string {
	return fmt.Sprintf("<<%s/Length %d>>\nstream\n%s\nendstream", entries, len(data), data)
}

func deflated(data string) string {
	var out bytes.Buffer
	writer, _ := zlib.NewWriterLevel(&out, zlib.BestSpeed)
	_, _ = writer.Write([]byte(data)) // A buffer takes everything.
	writer.Close()
	return out.String()
}

// fileOf numbers objects from 1, and adds their index.
func fileOf(trailer string, objects ...string) []byte {
	out, index := []byte("%PDF-1.7\n"), ""
	for i, object := range objects {
		index += fmt.Sprintf("%010d 00000 n \n", len(out))
		out = fmt.Appendf(out, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Appendf(out, "xref\n0 %d\n0000000000 65535 f \n%strailer\n<</Root 1 0 R%s>>\nstartxref\n%d\n%%%%EOF\n", len(objects)+1, index, trailer, len(out))
}

// objectsOf gives the objects of a file of one page. Those in more are numbered from 5.
func objectsOf(pageEntries, content string, more ...string) []string {
	return append([]string{"<</Type/Catalog/Pages 2 0 R>>", "<</Type/Pages/Kids[3 0 R]/MediaBox[0 0 612 792]/Resources<<" + fonts + ">>>>",
		"<</Type/Page/Contents 4 0 R" + pageEntries + ">>", content}, more...)
}

func pageOf(content string, more ...string) []byte {
	return fileOf("", objectsOf("", streamOf("", content), more...)...)
}

const picture = "<</Subtype/Image/Length 1>>\nstream\nx\nendstream"

func pagesOf(contents ...string) []byte {
	objects, kids := []string{"<</Type/Catalog/Pages 2 0 R>>", "", "null", "null", picture}, ""
	for _, content := range contents {
		kids += fmt.Sprintf("%d 0 R ", len(objects)+1)
		objects = append(objects, fmt.Sprintf("<</Type/Page/Contents %d 0 R>>", len(objects)+2), streamOf("/Filter/FlateDecode", deflated(content)))
	}
	objects[1] = "<</Type/Pages/Kids[" + kids + "]/Resources<<" + fonts + ">>>>"
	return fileOf("", objects...)
}

func set(font string, size, x, y int, text string) string {
	return fmt.Sprintf("BT/%s %d Tf %d %d Td(%s)Tj ET\n", font, size, x, y, text)
}

func at(x, y int, text string) string { return set("F", 10, x, y, text) }

func column(x, y int, lines ...string) (content string) {
	for i, text := range lines {
		content += at(x, y-12*i, text)
	}
	return content
}

func read(t testing.TB, data []byte, numbers ...int) (string, error) {
	t.Helper()
	document, err := Open(data)
	if err != nil {
		return "", err
	}
	document.Metadata()
	pages, err := document.Pages(t.Context(), numbers)
	var texts []string
	for _, page := range pages {
		texts = append(texts, page.Markdown)
	}
	return strings.Join(texts, "\n\n"), err
}

func wantText(t *testing.T, data []byte, want string) {
	t.Helper()
	if got, err := read(t, data); got != want || err != nil {
		t.Errorf("got error %v and\n%s\nwant\n%s", err, got, want)
	}
}
