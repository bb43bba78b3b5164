package secrets

import (
	"strconv"
	"strings"

	"github.com/tabhand/tabhand/internal/text/plaintext"
)

// unnamed is a name that no stored secret can have.
const unnamed = "\x00"

// Hide replaces values that are in no vault, such as an API key, with mask, in every form that Redact finds.
func Hide(text string, values []string, mask string) string {
	for _, value := range values {
		// A value too short to be looked for everywhere is still hidden where it stands in quotes.
		if value != "" && len(value) < minValueRunes {
			text = strings.ReplaceAll(text, strconv.Quote(value), strconv.Quote(mask))
		}
	}
	return strings.ReplaceAll(redact(text, needlesFor(values)), mention(unnamed), mask)
}

func needlesFor(values []string) (needles []needle) {
	for _, value := range values {
		needles = withNeedle(withNeedle(needles, needle{unnamed, value}), needle{unnamed, plaintext.Collapse(value)})
	}
	return needles
}
