package secrets

import (
	"encoding/hex"
	"html"
	"sort"
	"strconv"
	"strings"
	"unicode/utf16"
)

// escaping is one way of writing characters as others.
type escaping struct {
	// mark is what every escape starts with.
	mark byte
	// read gives the meaning and the length of the escape that text starts with; 0 if it is none.
	read func(text string) (string, int)
}

func escapings() [3]escaping {
	return [...]escaping{{'%', readPercent}, {'&', readEntity}, {'\\', readBackslash}}
}

// unescaped is a text with one layer of escapes undone.
type unescaped struct {
	text  string
	edits []edit
}

// edit holds the offsets just after one escape, in the unescaped text and in its source.
type edit struct{ end, sourceEnd int }

func (e escaping) undo(source string) unescaped {
	var out strings.Builder
	var edits []edit
	done := 0
	for at := 0; ; {
		next := strings.IndexByte(source[at:], e.mark)
		if next < 0 {
			break
		}
		at += next
		meaning, size := e.read(source[at:])
		if size == 0 {
			at++
			continue
		}
		out.WriteString(source[done:at])
		out.WriteString(meaning)
		at += size
		done = at
		edits = append(edits, edit{out.Len(), at})
	}
	return unescaped{out.String() + source[done:], edits}
}

// source gives the offset in the source that an offset in the text came from.
func (u unescaped) source(offset int) int {
	passed := sort.Search(len(u.edits), func(index int) bool { return u.edits[index].end > offset })
	if passed == 0 {
		return offset
	}
	last := u.edits[passed-1]
	return last.sourceEnd + offset - last.end
}

func readPercent(text string) (string, int) {
	if decoded, err := hex.DecodeString(text[1:min(len(text), 3)]); err == nil && len(decoded) == 1 {
		return string(decoded), 3
	}
	return "", 0
}

func readEntity(text string) (string, int) {
	const longestEntity = 12
	entity := text[:strings.IndexByte(text[:min(len(text), longestEntity)], ';')+1]
	// A meaning that ends like the entity is only a part of it decoded, unless it is the semicolon.
	meaning := html.UnescapeString(entity)
	if meaning == entity || meaning != ";" && strings.HasSuffix(meaning, ";") {
		return "", 0
	}
	return meaning, len(entity)
}

// readBackslash reads the escapes of JSON, of script strings and of Markdown.
func readBackslash(text string) (string, int) {
	if len(text) < 2 {
		return "", 0
	}
	if first, ok := readCode(text, `\u`, 4); ok {
		if second, ok := readCode(text[6:], `\u`, 4); ok && utf16.IsSurrogate(first) {
			return string(utf16.DecodeRune(first, second)), 12
		}
		return string(first), 6
	}
	if code, ok := readCode(text, `\x`, 2); ok {
		return string(code), 4
	}
	if at := strings.IndexByte("nrtbf", text[1]); at >= 0 {
		return "\n\r\t\b\f"[at : at+1], 2
	}
	if strings.IndexByte("!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~", text[1]) >= 0 {
		return text[1:2], 2
	}
	return "", 0
}

func readCode(text, prefix string, digits int) (rune, bool) {
	text, found := strings.CutPrefix(text, prefix)
	if !found || len(text) < digits {
		return 0, false
	}
	code, err := strconv.ParseUint(text[:digits], 16, 16)
	return rune(code), err == nil
}
