// Package plaintext says what a text holds, and fits it to a line or a terminal.
package plaintext

import (
	"slices"
	"strings"
	"unicode"
)

// Collapse makes each run of white space, line breaks included, one space, and trims the ends.
func Collapse(text string) string { return strings.Join(strings.Fields(text), " ") }

// Shorten cuts text to at most limit runes and an ellipsis.
func Shorten(text string, limit int) string {
	for offset := range text {
		if limit == 0 {
			return text[:offset] + "…"
		}
		limit--
	}
	return text
}

// Printable keeps what a page or a model wrote from sending control codes to the terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}

// ContainsAny reports whether any of the phrases is in the text.
func ContainsAny(text string, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

// IsASCII reports whether a text holds nothing else.
func IsASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
}

// IsUnspaced reports whether a letter is of a script whose words a search cannot find by the spaces
// around them. Korean is one, since it joins particles to its words.
func IsUnspaced(r rune) bool {
	return r > unicode.MaxLatin1 && (r == 'ー' ||
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}
