package search

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tabhand/tabhand/internal/text/plaintext"
)

// Fold evens out case and the full-width forms of Chinese and Japanese text, rune for rune.
func Fold(text string) string { return NewText(text).lower }

// Terms returns the distinct terms of a query, folded: what stands between its spaces, the words inside
// each of those and, for scripts without spaces, each pair of characters.
func Terms(query string) (terms []string) {
	add := func(term string) {
		if term = Fold(term); term != "" && !slices.Contains(terms, term) {
			terms = append(terms, term)
		}
	}
	query = NewText(query).cased
	for _, field := range strings.FieldsFunc(query, func(r rune) bool { return unicode.IsSpace(r) || plaintext.IsUnspaced(r) }) {
		field = strings.TrimFunc(field, func(r rune) bool { return unicode.IsPunct(r) || unicode.IsSymbol(r) })
		add(field)
		for _, word := range NewText(field).Words() {
			// The parts of a date, a price or a ref mean nothing alone.
			if runes := []rune(word); len(runes) > 1 && isLetter(runes[0]) {
				add(word)
			}
		}
	}
	for _, run := range strings.FieldsFunc(query, func(r rune) bool { return !plaintext.IsUnspaced(r) }) {
		runes := []rune(run)
		for i := range max(len(runes)-1, 1) {
			add(string(runes[i:min(i+2, len(runes))]))
		}
	}
	return terms
}

func isLetter(r rune) bool {
	return (unicode.IsLetter(r) || unicode.IsMark(r)) && !plaintext.IsUnspaced(r)
}

// isEdge reports whether an offset is inside neither a number nor a word. A change of case parts
// words, as in getHTTPStatus.
func isEdge(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	r, size := utf8.DecodeRuneInString(text[at:])
	if !isLetter(before) || !isLetter(r) {
		return (size == 0 || utf8.RuneStart(text[at])) && (!unicode.IsDigit(before) || !unicode.IsDigit(r))
	}
	// The "s" of "URLs" starts no word.
	second, width := utf8.DecodeRuneInString(text[at+size:])
	third, _ := utf8.DecodeRuneInString(text[at+size+width:])
	return unicode.IsUpper(r) && (!unicode.IsUpper(before) || unicode.IsLower(second) && unicode.IsLower(third))
}

func nextEdge(text string, at int) int {
	for !isEdge(text, at) {
		at++
	}
	return at
}

// Stem takes off the commonest English endings, so that "creates" and "creating" meet at "creat".
func Stem(word string) string {
	const shortest = 3
	cut := func(ending string) bool {
		rest, ok := strings.CutSuffix(word, ending)
		if ok = ok && len(rest) >= shortest; ok {
			word = rest
		}
		return ok
	}
	if cut("ies") || cut("ied") {
		return word + "y"
	}
	if !strings.HasSuffix(word, "ss") && !strings.HasSuffix(word, "us") {
		cut("s")
	}
	_ = cut("ing") || cut("ed") || len(word) > 2*shortest && cut("ion") || cut("e")
	if last := len(word) - 1; last >= shortest && word[last] == word[last-1] && word[last] < unicode.MaxASCII && word[last] > '9' {
		return word[:last]
	}
	return word
}
