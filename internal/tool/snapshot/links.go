package snapshot

import (
	"regexp"
	"strings"
	"unicode"
)

// leastFoldedLinks is the fewest addresses that are worth leaving out.
const leastFoldedLinks = 8

var markdownLink = regexp.MustCompile(`\[([^\[\]]*)\]\((https?://[^\s()]+)\)`)

// FoldLinks leaves the addresses out of a page's Markdown for the links that the reader has been shown in
// a landmark, and counts them. Their words stay.
func (f *Familiar) FoldLinks(markdown string) (folded string, count int) {
	known := map[[2]string]bool{}
	for _, line := range f.lines {
		// A link that is an icon has a name in a snapshot, and no words in Markdown.
		known[[2]string{line.link, letters(line.name)}], known[[2]string{line.link, ""}] = true, true
	}
	folded = markdownLink.ReplaceAllStringFunc(markdown, func(link string) string {
		parts := markdownLink.FindStringSubmatch(link)
		if !known[[2]string{parts[2], letters(parts[1])}] {
			return link
		}
		count++
		return parts[1]
	})
	if count < leastFoldedLinks {
		return markdown, 0
	}
	return folded, count
}

func letters(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "")
}
