package document

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tabhand/tabhand/internal/tool"
)

// desk is a workspace and a site in memory, with a converter that counts its work.
type desk struct {
	t *testing.T
	*Converter
	files              map[string]string
	fetches, converted int
}

func newDesk(t *testing.T, files map[string]string) *desk {
	d := &desk{t: t, Converter: New(t.TempDir()), files: files}
	d.convert = func(ctx context.Context, in input, o options) (conversion, error) {
		d.converted++
		return convert(ctx, in, o)
	}
	return d
}

func (d *desk) ReadFile(path string, _ int64) ([]byte, error) {
	data, found := d.files[filepath.ToSlash(filepath.Clean(path))]
	if !found {
		return nil, fs.ErrNotExist
	}
	return []byte(data), nil
}

func (d *desk) WriteFile(path string, data []byte) (absolute, note string, err error) {
	d.files[path] = string(data)
	return path, "", nil
}

func (d *desk) SameFile(a, b string) bool { return filepath.Clean(a) == filepath.Clean(b) }

func (d *desk) Redact(text string) string { return text }

func (d *desk) Fetch(_ context.Context, url string, _ int64) (Fetched, error) {
	d.fetches++
	if target, moved := strings.CutPrefix(d.files[url], "Location: "); moved {
		url = target
	}
	return Fetched{URL: url, Data: []byte(d.files[url])}, nil
}

type arguments = map[string]string

func (d *desk) call(args arguments) tool.Result {
	raw, _ := json.Marshal(args)
	return d.Call(d.t.Context(), d, "markitdown_extract", raw)
}

func (d *desk) refuses(args arguments, want string) {
	d.t.Helper()
	if got := d.call(args); !got.IsError || !strings.Contains(got.Text, want) {
		d.t.Errorf("%v gave %q, want a refusal with %q", args, got.Text, want)
	}
}

func TestEveryKindOfURI(t *testing.T) {
	d := newDesk(t, map[string]string{"/w/a b.txt": "local", "https://example.com/x/y": `<p><a href="../z">far</a>`})
	d.files["https://example.org/short"] = "Location: https://example.com/x/y"
	same(t, "a redirect", d.call(arguments{"uri": "https://example.org/short"}).Text, "[far](https://example.com/z)")
	for uri, want := range map[string]string{
		"file:///w/a%20b.txt": "local", "file://localhost/w/a b.txt": "local", "/w/a b.txt": "local",
		"data:,100%25": "100%", "data:text/csv;base64,YQox": "| a |\n| --- |\n| 1 |", "https://example.com/x/y": "[far](https://example.com/z)",
	} {
		same(t, uri, d.call(arguments{"uri": uri}).Text, want)
	}
	d.refuses(arguments{}, "either")
	d.refuses(arguments{"uri": "ftp://example.com/a"}, "ftp:")
	d.refuses(arguments{"uri": "file://example.com/w/a b.txt"}, "host")
	d.refuses(arguments{"uri": "data:;base64,*"}, "base64")
}

func TestAPDFIsConvertedAndItsPagesChosen(t *testing.T) {
	d := newDesk(t, map[string]string{"a.bin": pdfFile("First page", "Second page")})
	got := d.Call(t.Context(), d, "markitdown_convert", json.RawMessage(`{"path": "a.bin"}`))
	same(t, "the PDF", got.Text, "<!-- Page 1 -->\n\nFirst page\n\n<!-- Page 2 -->\n\nSecond page")
	same(t, "its second page", d.call(arguments{"path": "a.bin", "pages": "2"}).Text, "<!-- Page 2 -->\n\nSecond page")
	d.refuses(arguments{"path": "a.bin", "what": "tables"}, "no table")
}

func TestPagesGiveEveryRowOnceFromOneDownload(t *testing.T) {
	const rows, uri = 5000, "https://example.com/a.csv"
	var text strings.Builder
	text.WriteString("id,name\n")
	for row := range rows {
		fmt.Fprintf(&text, "%d,名前\n", row)
	}
	d := newDesk(t, map[string]string{uri: text.String(), "a.csv": text.String()})
	next, seen := regexp.MustCompile(`cursor "(.*?)"`), 0
	for args := (arguments{"uri": uri}); args != nil; {
		page := d.call(args).Text
		if !strings.HasPrefix(page, fmt.Sprintf("| id | name |\n| --- | --- |\n| %d |", seen)) || len(page) > pageLength+300 {
			t.Fatalf("after %d rows came %d bytes: %.100s", seen, len(page), page)
		}
		seen, args = seen+strings.Count(page, "名前"), nil
		if found := next.FindStringSubmatch(page); found != nil {
			args = arguments{"uri": uri, "cursor": found[1]}
		}
	}
	if seen != rows || d.fetches != 1 || d.converted != 1 {
		t.Errorf("%d rows from %d downloads and %d conversions", seen, d.fetches, d.converted)
	}
	if d.call(arguments{"uri": uri}); d.fetches != 2 {
		t.Error("a new call did not download again")
	}
	place := next.FindStringSubmatch(d.call(arguments{"path": "a.csv"}).Text)[1]
	d.files["a.csv"] += "1,2\n"
	d.refuses(arguments{"path": "a.csv", "cursor": place}, "changed")
	d.refuses(arguments{"uri": uri, "cursor": "../x:1"}, "not one that this tool gave")
}

func TestOutputIsWholeAndSafe(t *testing.T) {
	d := newDesk(t, map[string]string{"a.csv": "a,b\n=1+1,-2\n", "b.xlsx": workbookFile(sheetBody), "long.txt": strings.Repeat("line\n", pageLength)})
	d.call(arguments{"path": "a.csv", "output": "out.csv"})
	same(t, "the saved CSV", d.files["out.csv"], "a,b\n'=1+1,-2")
	for _, format := range []string{"", "csv"} {
		name := format + "out.TSV"
		d.call(arguments{"path": "a.csv", "output": name, "format": format})
		same(t, name, d.files[name], "a\tb\n'=1+1\t-2")
	}
	if got := d.call(arguments{"path": "long.txt", "output": "long.md"}); d.files["long.md"] != d.files["long.txt"] || len(got.Text) > 2*previewLength {
		t.Errorf("%d bytes were saved, and %d shown", len(d.files["long.md"]), len(got.Text))
	}
	d.refuses(arguments{"path": "a.csv", "output": "./a.csv"}, "overwrite")
	d.refuses(arguments{"path": "a.csv", "output": "b.xlsx"}, "spoil")
	d.refuses(arguments{"path": "a.csv", "output": "c.csv", "format": "markdown"}, "Markdown")
	d.refuses(arguments{"path": "b.xlsx", "output": "c.csv"}, "`table`")
}

func TestTheCacheGoesByContentAndStaysBounded(t *testing.T) {
	d := newDesk(t, map[string]string{"a.txt": "one", "b.txt": "one"})
	expect := func(path, want string, conversions int) {
		t.Helper()
		if got := d.call(arguments{"path": path}).Text; got != want || d.converted != conversions {
			t.Fatalf("%s gave %q after %d conversions, want %q after %d", path, got, d.converted, want, conversions)
		}
	}
	expect("a.txt", "one", 1)
	expect("b.txt", "one", 1)
	kept, _ := filepath.Glob(filepath.Join(d.cache.dir, "*"))
	if err := os.Truncate(kept[0], 40); err != nil {
		t.Fatal(err)
	}
	expect("a.txt", "one", 2)
	// File times are coarse, and this small one would fit beside the last two if it seemed as new.
	if err := os.Chtimes(kept[0], time.Time{}, time.Now().Add(-time.Minute)); err != nil {
		t.Fatal(err)
	}
	d.cache.most = 3000
	for n := range 10 {
		d.files["a.txt"] = strings.Repeat("x", 1000+n)
		expect("a.txt", d.files["a.txt"], 3+n)
	}
	if kept, _ = filepath.Glob(filepath.Join(d.cache.dir, "*")); len(kept) != 2 {
		t.Errorf("%d conversions are kept", len(kept))
	}
	if cacheKey("1", input{}, options{}) == cacheKey("2", input{}, options{}) {
		t.Error("another converter has the same key")
	}
}

func TestAPanicIsARefusalAndFreesItsPlace(t *testing.T) {
	d := newDesk(t, map[string]string{"a.txt": "one"})
	d.convert = func(context.Context, input, options) (conversion, error) { panic("oops") }
	for range maxRunning + 1 {
		d.refuses(arguments{"path": "a.txt"}, "oops")
	}
}
