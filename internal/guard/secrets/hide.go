package secrets

import (
	"strconv"
	"strings"

	"github.com/tabhand/tabhand/internal/text/plaintext"
)

// Hide replaces values that are in no vault, such as an API key, with mask, in every form that Redact finds.
func Hide(text string, values []string, mask string) string {
	// No stored secret can have this name.
	const name = "\x00"
	var needles []needle
	for _, value := range values {
		needles = withNeedle(withNeedle(needles, needle{name, value}), needle{name, plaintext.Collapse(value)})
		// A value too short to be looked for everywhere is still hidden where it stands in quotes.
		if value != "" && len(value) < minValueRunes {
			text = strings.ReplaceAll(text, strconv.Quote(value), strconv.Quote(mask))
		}
	}
	return strings.ReplaceAll(redact(text, needles), mention(name), mask)
}
