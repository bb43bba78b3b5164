// Package spelling finds the word that someone probably meant.
package spelling

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/width"
)

// maxWord keeps the comparison cheap; nothing longer is a misspelt name.
const maxWord = 64

// Hint returns a sentence that names the nearest known word, or lists them all if none is near.
func Hint(word string, known []string) string {
	best, bestDistance := "", utf8.RuneCountInString(word)/3+2
	if len(word) <= maxWord {
		word = strings.ToLower(width.Fold.String(word))
		for _, candidate := range known {
			if distance := levenshtein.ComputeDistance(word, strings.ToLower(candidate)); distance < bestDistance {
				best, bestDistance = candidate, distance
			}
		}
	}
	if best != "" {
		return fmt.Sprintf("Did you mean %q?", best)
	}
	return "Use one of: " + strings.Join(known, ", ") + "."
}
