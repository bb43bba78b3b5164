package protocol

import (
	"fmt"
	"regexp"
	"strings"
)

// The most characters that a phrase shows of a value.
const (
	mostQuoted = 80
	mostPlain  = 200
)

// PhraseKey names a phrase in the Hub's other languages.
type PhraseKey string

// Phrase is one way to word a step.
type Phrase struct {
	Key PhraseKey `json:"key"`
	// When may also test "subject", the name of the element that the target resolved to.
	When Condition `json:"when,omitzero"`
	// HubOnly marks a finer wording that the journal's text, which models read, does without.
	HubOnly bool `json:"-"`
	// English has slots: {target}, {subject}, or a field such as {url}. A slot in quotes is shown as a quotation.
	English string `json:"english"`
}

var slot = regexp.MustCompile(`"\{\w+\}"|\{\w+\}`)

// Describe puts a step into plain English. subject is nil if the target was never resolved.
func (s Step) Describe(subject *Subject) string {
	text := func(name string) string {
		switch {
		case name != "subject":
			return s.fieldText(name)
		case subject != nil:
			return subject.Name
		}
		return ""
	}
	isSet := func(name string) bool { return text(name) != "" && (name == "subject" || s.isSet(name)) }
	for _, phrase := range s.spec().Phrases {
		if phrase.HubOnly || phrase.When != nil && !phrase.When.holds(text, isSet) {
			continue
		}
		return slot.ReplaceAllStringFunc(phrase.English, func(found string) string {
			switch name := strings.Trim(found, `"{}`); {
			case found[0] == '"':
				return quoted(text(name))
			case name == "target":
				return s.describeTarget(subject)
			case name == "to":
				return clip(s.To, mostQuoted)
			default:
				return clip(text(name), mostPlain)
			}
		})
	}
	return string(s.Do)
}

func (s Step) describeTarget(subject *Subject) string {
	switch {
	case subject != nil:
		return strings.TrimSuffix(subject.Role+" "+quoted(subject.Name), ` ""`)
	case s.Target == "" && s.X != nil && s.Y != nil:
		return fmt.Sprintf("the point %g, %g", *s.X, *s.Y)
	}
	return clip(s.Target, mostQuoted)
}

// Describe words the mark, or gives "" if there is none.
func (m StepMark) Describe() string {
	switch m {
	case MarkRead:
		return "Read the page"
	case MarkCheck:
		return "Check the outcome"
	}
	return ""
}

func quoted(text string) string { return `"` + clip(text, mostQuoted) + `"` }

// clip puts text on one line of at most that many characters.
func clip(text string, most int) string {
	cut := fmt.Sprintf("%.*s", most, text)
	line := strings.Join(strings.Fields(cut), " ")
	if len(cut) < len(text) {
		line += "…"
	}
	return line
}
