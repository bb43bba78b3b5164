package skill

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/text/plaintext"
)

const (
	// anyMessage is the message of a dialog step that answers whatever is asked.
	anyMessage = "*"
	// countPattern is a count, or a date or an id made of digits.
	countPattern = `\d+(?:[.,:/-]\d+)*`
	// countedWords is how many words after a count may turn from singular to plural.
	countedWords = 3
)

var messageWord = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(` + countPattern + `)|(\p{Latin}+)|(\s+)|.`)
})

// question returns the template of what a dialog asked. An alert asks nothing.
func (r *Recording) question(event Event) string {
	if event.Step.Do != protocol.Dialog || event.Subject == nil || event.Subject.Role == "alert" {
		return ""
	}
	text := plaintext.Collapse(event.Subject.Name)
	if text == anyMessage {
		return "" // No page may record that all of its questions are to be accepted.
	}
	return r.Params.within(text)
}

// questionPattern returns a regular expression, alike in Go and JavaScript, for the messages that ask
// the same as a template. Its own counts may differ; the values of parameters must be there as they are.
func (p Params) questionPattern(template string) string {
	switch template = plaintext.Collapse(template); template {
	case "":
		return ""
	case anyMessage:
		return "^"
	}
	pattern, at := `^\s*`, 0
	for _, slot := range placeholder.FindAllStringIndex(template, -1) {
		pattern += likeText(template[at:slot[0]])
		if name := template[slot[0]:slot[1]]; secretName.MatchString(name) {
			pattern += `\S+`
		} else {
			pattern += strings.ReplaceAll(regexp.QuoteMeta(plaintext.Collapse(p.fill(name, asIs))), " ", `\s+`)
		}
		at = slot[1]
	}
	return pattern + likeText(template[at:]) + `\s*$`
}

func likeText(text string) string {
	var out strings.Builder
	counted := 0
	for _, found := range messageWord().FindAllStringSubmatchIndex(text, -1) {
		before, piece, after := text[:found[0]], text[found[0]:found[1]], text[found[1]:]
		switch isNumber, isWord, isSpace := found[2] >= 0, found[4] >= 0, found[6] >= 0; {
		case isNumber && !joined(before, piece) && !joined(piece, after) && !isAmount(before, after):
			out.WriteString(countPattern)
			counted = countedWords
		case isWord && counted > 0 && len(piece) > len("ies"):
			out.WriteString(stem(piece) + `(?:s|e|es|y|ies)?`)
			counted--
		case isSpace:
			out.WriteString(`\s+`)
		default:
			out.WriteString(regexp.QuoteMeta(piece))
		}
	}
	return out.String()
}

// stem returns what an English noun's singular and plural share.
func stem(word string) string {
	for _, ending := range []string{"ies", "es", "s", "y", "e"} {
		if rest, found := strings.CutSuffix(word, ending); found {
			return rest
		}
	}
	return word
}

// isAmount reports whether a currency's sign or code stands beside a number. Another sum is another question.
func isAmount(before, after string) bool {
	before, after = strings.TrimSpace(before), strings.TrimSpace(after)
	last, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(after)
	if unicode.Is(unicode.Sc, last) || unicode.Is(unicode.Sc, first) || first == '元' || first == '円' {
		return true
	}
	for code := range strings.FieldsSeq("USD EUR GBP CHF CNY RMB JPY CAD AUD INR") {
		if strings.HasSuffix(before, code) || strings.HasPrefix(after, code) {
			return true
		}
	}
	return false
}
