package files

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/text/charset"
	"github.com/tabhand/tabhand/internal/tool"
)

type args = map[string]any

// desk is a workspace with tabhand's home inside it, the harder case.
type desk struct {
	*testing.T
	dir  string
	home config.Home
}

func newDesk(t *testing.T) desk {
	dir := t.TempDir()
	return desk{t, dir, config.Home(filepath.Join(dir, "config", "tabhand"))}
}

func (d desk) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d desk) put(name, content string) string {
	path := filepath.Join(d.dir, name)
	d.must(os.MkdirAll(filepath.Dir(path), 0o700))
	d.must(os.WriteFile(path, []byte(content), 0o600))
	return path
}

func (d desk) holds(name, want string) {
	d.Helper()
	if got, err := os.ReadFile(filepath.Join(d.dir, name)); string(got) != want {
		d.Errorf("%s holds %q, not %q (%v)", name, got, want, err)
	}
}

func (d desk) call(toolName string, given args) tool.Result {
	w, err := Open(d.dir, d.home)
	if err != nil {
		return tool.Errorf("%v", err)
	}
	defer w.Close()
	raw, _ := json.Marshal(given)
	return w.Call(d.Context(), toolName, raw)
}

func (d desk) gives(tool string, given args, want string) string {
	d.Helper()
	got := d.call(tool, given)
	if got.IsError || !strings.Contains(got.Text, want) {
		d.Errorf("%s %v gave %.300q, not %q", tool, given, got.Text, want)
	}
	return got.Text
}

func (d desk) refuses(tool string, given args, want string) {
	d.Helper()
	if got := d.call(tool, given); !got.IsError || !strings.Contains(got.Text, want) {
		d.Errorf("%s %v gave %.300q, not the refusal %q", tool, given, got.Text, want)
	}
}

func TestAFileIsWrittenListedReadAndDeleted(t *testing.T) {
	d := newDesk(t)
	d.gives("file_write", args{"path": "a/b/Notes.TXT", "content": "one\r\ntwo\r\n"}, filepath.Join(d.dir, "a", "b", "Notes.TXT"))
	d.gives("file_write", args{"path": "a/b/Notes.TXT", "content": "three\n", "append": true}, "Appended")
	d.holds("a/b/Notes.TXT", "one\r\ntwo\r\nthree\r\n")
	d.gives("file_list", args{"recursive": true, "glob": "*.txt"}, "a/b/Notes.TXT\t17 bytes")
	d.gives("file_read", args{"path": filepath.Join(d.dir, "a/b/Notes.TXT"), "start_line": 2, "end_line": 2}, "two\n[Lines 2 to 2 of 3.]")
	d.gives("file_read", args{"path": "a/b/Notes.TXT", "start_line": -1}, "three\n[Lines 3")
	d.refuses("file_read", args{"path": "a/b/Notes.TXT", "start_line": 9}, "lines 1 to 3")
	d.gives("file_write", args{"path": "raw", "content": "AAEC", "encoding": "base64"}, "3 bytes")
	d.refuses("file_read", args{"path": "raw"}, "binary")
	d.must(os.Truncate(d.put("huge", ""), maxFileBytes+1))
	d.refuses("file_read", args{"path": "huge"}, "the limit is 128")
	d.refuses("file_write", args{"path": "a", "content": ""}, "a folder")
	d.refuses("file_delete", args{"path": "a"}, "recursive")
	d.refuses("file_delete", args{"path": ".", "recursive": true}, "workspace itself")
	d.gives("file_delete", args{"path": "a", "recursive": true}, "Deleted")
	d.refuses("file_read", args{"path": "a/b/Notes.TXT"}, "no file")
}

func TestEveryEncodingAndLineEndIsReadSearchedAndKept(t *testing.T) {
	d := newDesk(t)
	for enc, word := range map[charset.Encoding]string{
		{Name: charset.UTF8}: "é", {Name: charset.UTF8, BOM: true}: "é", {Name: charset.UTF16LE, BOM: true}: "表", {Name: charset.UTF16BE}: "表",
		{Name: charset.GBK}: "北京的金额是多少", {Name: charset.ShiftJIS}: "表示する", {Name: charset.Windows1252}: "Größe €",
	} {
		for _, ending := range []string{"\n", "\r\n", "\r"} {
			save := func(text string) string {
				data, err := enc.Encode(strings.ReplaceAll(text, "\n", ending))
				d.must(err)
				return string(data)
			}
			text := "head\n" + word + " one\ntwo\n"
			d.put("f", save(text))
			if got := d.call("file_read", args{"path": "f"}).Text; !strings.HasPrefix(got, text) || strings.Contains(got, "is a guess") == strings.HasPrefix(enc.Name, "utf") {
				t.Errorf("%v was read as %q", enc, got)
			}
			d.gives("file_search", args{"pattern": word + " o.e$"}, "f:2: "+word+" one\n")
			d.gives("file_replace", args{"path": "f", "old": "one\ntwo", "new": "1\n" + word + "\n2"}, "line 2")
			d.holds("f", save("head\n"+word+" 1\n"+word+"\n2\n"))
		}
	}
}

func TestReplaceChangesNothingInDoubt(t *testing.T) {
	d := newDesk(t)
	const content = "caf\xe9 aaa\r\nx\nx\r\n"
	d.put("f", content)
	d.refuses("file_replace", args{"path": "f", "old": "x", "new": "y"}, "2 times, at lines 2, 3")
	d.refuses("file_replace", args{"path": "f", "old": "aa", "new": "y"}, "ambiguous")
	d.refuses("file_replace", args{"path": "f", "old": "CAFÉ  aaa", "new": "y"}, "other spacing or case")
	d.refuses("file_replace", args{"path": "f", "old": "aaa", "new": "中"}, "cannot hold")
	d.holds("f", content)
	d.gives("file_replace", args{"path": "f", "old": "x", "new": "y\nz", "all": true}, "2 matches")
	d.holds("f", "caf\xe9 aaa\r\ny\nz\ny\r\nz\r\n")

	d.put("baltic", "\xfbkis, x")
	d.gives("file_read", args{"path": "baltic"}, "is a guess")
	d.refuses("file_replace", args{"path": "baltic", "old": "x", "new": "ž"}, `"encoding"`)
	d.gives("file_replace", args{"path": "baltic", "old": "x", "new": "ž", "encoding": "cp1257"}, "1 match")
	d.holds("baltic", "\xfbkis, \xfe")
}

func TestAnEditKeepsEveryByteThatItDoesNotChange(t *testing.T) {
	d := newDesk(t)
	for encoding, around := range map[string]string{
		"":          "\xd5\xe2\xca\xc7\xce\xd2\xb5\xc4 \x80 \xd6\xd0\xb9\xfa", // GBK's euro has two codes.
		"shift_jis": "\x87\x90 \xed\x40 \xff",
		"utf-8":     "\xe4\xb8 é \xff",
	} {
		d.put("f", around+" old\r\n"+around+" old "+around)
		d.gives("file_replace", args{"path": "f", "old": "old", "new": "new", "all": true, "encoding": encoding}, "2 matches")
		d.holds("f", around+" new\r\n"+around+" new "+around)
	}
	d.put("f", "\xd5\xe2\xca\xc7\xce\xd2\xb5\xc4\n")
	d.gives("file_write", args{"path": "f", "content": "中国", "append": true}, "saved as gb18030, which is a guess")
	d.holds("f", "\xd5\xe2\xca\xc7\xce\xd2\xb5\xc4\n\xd6\xd0\xb9\xfa")
}

func TestConcurrentReplacesLoseNothingAndReadersSeeWholeFiles(t *testing.T) {
	d := newDesk(t)
	var before strings.Builder
	for i := range 24 {
		fmt.Fprintf(&before, "old%02d\n", i)
	}
	d.put("f", before.String())
	var group sync.WaitGroup
	for i := range 24 {
		group.Go(func() {
			d.gives("file_replace", args{"path": "f", "old": fmt.Sprintf("old%02d", i), "new": fmt.Sprintf("new%02d", i)}, "1 match")
			d.gives("file_read", args{"path": "f"}, "23\n")
		})
	}
	group.Wait()
	d.holds("f", strings.ReplaceAll(before.String(), "old", "new"))
}

func TestFollowingTheNotesYieldsAllOfALongResult(t *testing.T) {
	d := newDesk(t)
	want := strings.Repeat("a line\n", 9000) + strings.Repeat("长", 30000) + "\nend\n"
	d.put("f", want)
	more := regexp.MustCompile(`(\[Lines .*?|\n\[Part .*?)(?:start_line: (\d+)(?:, start_column: (\d+))?)?\.\]$`)
	var got strings.Builder
	for line, column := 1, 0; line > 0; {
		text := d.gives("file_read", args{"path": "f", "start_line": line, "start_column": column}, "")
		note := more.FindStringSubmatch(text)
		if note == nil || len(text) > maxResultBytes+200 {
			t.Fatalf("%d bytes, ending in %q", len(text), text[len(text)-50:])
		}
		got.WriteString(strings.TrimSuffix(text, note[0]))
		line, _ = strconv.Atoi(note[2])
		column, _ = strconv.Atoi(note[3])
	}
	if got.String() != want {
		t.Errorf("the parts make %d bytes, not %d", got.Len(), len(want))
	}
	shown := strings.Count(d.gives("file_search", args{"pattern": "a line"}, "There is more"), "\n")
	d.gives("file_search", args{"pattern": "a line"}, fmt.Sprintf("offset: %d,", shown))
	if next := d.gives("file_search", args{"pattern": "a line", "offset": shown}, ""); !strings.HasPrefix(next, fmt.Sprintf("f:%d:", shown+1)) {
		t.Errorf("after %d matches comes %.20q", shown, next)
	}
}

func TestAPatternIsTakenAsItLooks(t *testing.T) {
	d := newDesk(t)
	d.put("sub/f", "cost $1.50 (net)\nTotal(\n")
	d.put("blob", "\x00\x01Total\x00\x00")
	d.gives("file_search", args{"pattern": "$1.50 (net)"}, "sub/f:1:")
	d.gives("file_search", args{"pattern": "total(", "ignore_case": true, "path": "sub/f"}, "sub/f:2:")
	d.gives("file_search", args{"pattern": "absent"}, "No matches.\n[Not text, so not searched: blob.]")
}

func TestImagesComeBackBounded(t *testing.T) {
	d := newDesk(t)
	noise := func(width, height int) string {
		picture := image.NewGray(image.Rect(0, 0, width, height))
		_, _ = rand.NewChaCha8([32]byte{}).Read(picture.Pix)
		var data bytes.Buffer
		d.must(png.Encode(&data, picture))
		return data.String()
	}
	small := noise(8, 8)
	d.put("small.txt", small)
	if got := d.call("file_read", args{"path": "small.txt"}); len(got.Images) != 1 || string(got.Images[0].Data) != small || got.Images[0].Type != "image/png" {
		t.Errorf("got %+v", got)
	}
	d.put("large.png", noise(2400, 320))
	got := d.call("file_read", args{"path": "large.png"})
	if len(got.Images) != 1 || len(got.Images[0].Data) > maxImageBytes || !strings.Contains(got.Text, "shown at 2000×266") {
		t.Errorf("got %q", got.Text)
	}
	d.put("cut.png", small[:60])
	d.refuses("file_read", args{"path": "cut.png"}, "damaged")
	d.put("cars.png", "BMW,3\n")
	d.gives("file_read", args{"path": "cars.png"}, "BMW,3")
}

func TestAPhotoIsTurnedAsItsTagSays(t *testing.T) {
	picture := image.NewRGBA(image.Rect(0, 0, 3, 2))
	picture.Set(0, 0, color.White)
	for tag, corner := range map[byte]image.Point{1: {0, 0}, 2: {2, 0}, 3: {2, 1}, 4: {0, 1}, 5: {0, 0}, 6: {1, 0}, 7: {1, 2}, 8: {0, 2}} {
		exif := append([]byte("Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00"), tag)
		if upright(picture, orientation(exif)).RGBAAt(corner.X, corner.Y).R == 0 {
			t.Errorf("with tag %d the first pixel is not at %v", tag, corner)
		}
	}
}
