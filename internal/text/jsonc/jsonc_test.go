package jsonc

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tabhand/tabhand/internal/text/charset"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAMemberIsAddedInTheFilesManner(t *testing.T) {
	for before, want := range map[string]string{
		"":                                    "{\n  \"s\": {\n    \"n\": \"<a>\"\n  }\n}\n",
		"// only this":                        "// only this\n{\n  \"s\": {\n    \"n\": \"<a>\"\n  }\n}\n",
		"{\r\n\t\"a\": 1 // why\r\n} // end":  "{\r\n\t\"a\": 1, // why\r\n\t\"s\": {\r\n\t\t\"n\": \"<a>\"\r\n\t}\r\n} // end",
		"{\n    \"s\": {}\n}":                 "{\n    \"s\": {\n        \"n\": \"<a>\"\n    }\n}",
		"{\n \"s\": {\n  \"m\": 1,\n },\n}":   "{\n \"s\": {\n  \"m\": 1,\n  \"n\": \"<a>\",\n },\n}",
		"{\"s\": null}":                       "{\"s\": {\n  \"n\": \"<a>\"\n}}",
		"{\"s\": {/* a */ \"n\": 1 /* b */}}": "{\"s\": {/* a */ \"n\": \"<a>\" /* b */}}",
	} {
		document, err := Parse(before)
		must(t, err)
		must(t, document.Set("<a>", "s", "n"))
		if document.String() != want {
			t.Errorf("%q became\n%q, want\n%q", before, document, want)
		}
	}
}

func TestAddingThenDeletingGivesTheFileBack(t *testing.T) {
	for _, before := range []string{"{}", "{\n\t\"a\": 1 // why\n}\n", "{\r\n  \"a\": [1],\r\n  // \"b\": 2\r\n}", "{\n  // nothing yet\n}"} {
		document, err := Parse(before)
		must(t, err)
		must(t, document.Set([]int{1, 2}, "n"))
		if deleted, err := document.Delete("n"); !deleted || err != nil || document.String() != before {
			t.Errorf("%q came back as %q (%v, %v)", before, document, deleted, err)
		}
	}
}

func TestEditsKeepEveryCommentAndEveryOtherMember(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	gap := func() string { return []string{"", " ", "\n  ", "\r\n", "/* c,} */", " // c {\n"}[random.IntN(6)] }
	key := func() string { return string(rune('a' + random.IntN(4))) }
	for range 1000 {
		var parts []string
		for range random.IntN(4) {
			parts = append(parts, gap()+`"`+key()+`": 1`+gap())
		}
		if len(parts) > 0 && random.IntN(2) == 0 {
			parts = append(parts, "")
		}
		before := gap() + "{" + strings.Join(parts, ",") + gap() + "}" + gap()
		document, err := Parse(before)
		must(t, err)
		changed, want := key(), ""
		isChanged := func(key string) bool { return key == changed }
		others := slices.DeleteFunc(document.Keys(), isChanged)
		if random.IntN(2) == 0 {
			want, err = "2", document.Set(2, changed)
		} else {
			_, err = document.Delete(changed)
		}
		got, _ := document.Get(changed)
		if err != nil || string(got) != want || !slices.Equal(others, slices.DeleteFunc(document.Keys(), isChanged)) || strings.Count(document.String(), " c") != strings.Count(before, " c") {
			t.Fatalf("giving %q the value %q made %q of %q (%v)", changed, want, document, before, err)
		}
	}
}

func TestAFileKeepsItsEncodingModeAndLink(t *testing.T) {
	for _, encoding := range []charset.Encoding{{Name: charset.UTF8, BOM: true}, {Name: charset.UTF16LE, BOM: true}, {Name: charset.GBK}} {
		path := filepath.Join(t.TempDir(), "real.json")
		before, _ := encoding.Encode("{\r\n  \"a\": 1 // 这是我的设置文件\r\n}")
		want, _ := encoding.Encode("{\r\n  \"a\": 1, // 这是我的设置文件\r\n  \"b\": \"外卖\"\r\n}")
		must(t, os.WriteFile(path, before, 0o600))
		must(t, os.Chmod(path, 0o640))
		link := path
		if runtime.GOOS != "windows" {
			link += ".link"
			must(t, os.Symlink(path, link))
		}
		must(t, Edit(link, func(d *Document) error { return d.Set("外卖", "b") }))
		got, mode, err := read(path)
		if err != nil || !bytes.Equal(got, want) || (runtime.GOOS != "windows" && mode != 0o640) {
			t.Errorf("%v: got %q with mode %v (%v)", encoding, got, mode, err)
		}
	}
}

func TestAFileThatCannotBeEditedIsLeftAlone(t *testing.T) {
	for before, reason := range map[string]string{"{\n\"a\" 1}": "line 2", "[]": "inside { and }", `{"s": []}`: `"s" must be a JSON object`} {
		path := filepath.Join(t.TempDir(), "config.json")
		must(t, os.WriteFile(path, []byte(before), 0o600))
		err := Edit(path, func(d *Document) error { return d.Set(1, "s", "n") })
		if got, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), reason) || string(got) != before {
			t.Errorf("%q became %q, with the error %v", before, got, err)
		}
	}
}

func TestAnotherProgramsWriteIsNotLost(t *testing.T) {
	path, written := filepath.Join(t.TempDir(), "config.json"), false
	must(t, Edit(path, func(d *Document) error {
		if !written {
			written = true
			must(t, os.WriteFile(path, []byte("{\n  \"theirs\": 1\n}"), 0o600))
		}
		return d.Set(2, "ours")
	}))
	if got, _ := os.ReadFile(path); string(got) != "{\n  \"theirs\": 1,\n  \"ours\": 2\n}" {
		t.Errorf("got %q", got)
	}
}

func TestOnlyRealNestingIsRefused(t *testing.T) {
	open := strings.Repeat("[", 2*maxDepth)
	for _, text := range []string{`{"a": "\"` + open + `"}`, "{} // " + open, "{/*/ " + open + " */}"} {
		if _, err := Parse(text); err != nil {
			t.Errorf("%.20s…: %v", text, err)
		}
	}
	for _, start := range []string{`{"a": "\\",`, `{ // "`, `{ /* " */`} {
		if _, err := Parse(start + "\n\"b\": " + open); err == nil || !strings.Contains(err.Error(), "line 2 is nested") {
			t.Errorf("after %s: got %v", start, err)
		}
	}
}
