// Package snapshot owns the text that a model reads about a page: snapshots within a token budget,
// what changed between two of them, and extractions as Markdown, CSV or JSON.
package snapshot

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/text/plaintext"
)

const (
	maxIndent = 6
	// shortText and longText are the most runes printed of one text or value: in a view of the
	// page, and when the model asked for that part.
	shortText = 500
	longText  = 2000
)

var refLookalike = regexp.MustCompile(`\[(e\d+)\]`)

// Inert returns page text on one line, in a form that cannot pass for a control's line.
func Inert(text string) string {
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || r == '\u2028' || r == '\u2029' {
			return ' '
		}
		return r
	}, text)
	return refLookalike.ReplaceAllString(text, `[$1\]`)
}

// Quote returns page text as an inert quoted string.
func Quote(text string) string {
	return `"` + Inert(strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(text)) + `"`
}

// line prints a node without its indentation.
func line(node protocol.Node, limit int) string {
	var b strings.Builder
	name := plaintext.Shorten(node.Name, limit)
	switch {
	case node.Ref == "" && node.Role == "text":
		b.WriteString(Inert(name))
	case node.Ref == "" && node.Role == "heading":
		b.WriteString(strings.Repeat("#", min(max(node.Level, 1), 6)) + " " + Inert(name))
	case node.Ref == "" && node.Role == "row":
		b.WriteString("| " + Inert(name) + " |")
	default:
		if node.Ref != "" {
			b.WriteString("[" + node.Ref + "] ")
		}
		b.WriteString(node.Role)
		if name != "" {
			b.WriteString(" " + Quote(name))
		}
	}
	if node.Value != "" {
		b.WriteString(" = " + Quote(plaintext.Shorten(node.Value, limit)))
	}
	if len(node.States) > 0 {
		b.WriteString(" (" + Inert(strings.Join(node.States, ", ")) + ")")
	}
	if len(node.Options) > 0 {
		b.WriteString(" options: " + Inert(strings.Join(node.Options, " | ")))
		if rest := node.OptionCount - len(node.Options); rest > 0 {
			fmt.Fprintf(&b, " | … %d more", rest)
		}
	}
	return b.String()
}

func indented(node protocol.Node, limit int) string {
	return strings.Repeat(" ", min(max(node.Depth, 0), maxIndent)) + line(node, limit)
}

// Tokens estimates what a line of text costs a model, its line break included. It errs high on prose.
func Tokens(text string) int {
	const perToken, letter, mark, wide = 12, 3, 7, 12
	cost := perToken
	for _, r := range text {
		switch {
		case r >= 0x2e80:
			cost += wide
		case r < utf8.RuneSelf && (unicode.IsLetter(r) || r == ' '):
			cost += letter
		default:
			cost += mark
		}
	}
	return cost / perToken
}
