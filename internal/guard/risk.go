package guard

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tabhand/tabhand/bridge/protocol"
)

// RiskOf says which kind of sensitive action a step is, or "" if it seems none. It goes by labels, and
// so is a heuristic. submits is the label of the button that Enter in the target would press, or
// that lies around it.
func RiskOf(step protocol.Step, target *protocol.Subject, submits string) protocol.Risk {
	if !step.SendsInput() {
		return ""
	}
	subject := *cmp.Or(target, &protocol.Subject{})
	switch step.Do {
	case protocol.Click:
		if step.Button != "right" {
			return riskOfPush(subject, submits)
		}
	case protocol.Select:
		return cmp.Or(riskOfPush(subject, submits), riskOfEntry(subject, *cmp.Or(step.Value, new(""))))
	case protocol.Press:
		switch key, held := readChord(step.Key); key {
		case "enter":
			return riskOfEnter(subject, submits, held)
		case "space":
			return riskOfPush(subject, submits)
		}
	case protocol.Type:
		// A line break submits a one-line field, for which alone the Hub then names the form's button.
		if step.Submit || submits != "" && step.Text != nil && strings.ContainsAny(*step.Text, "\r\n") {
			return riskOfEnter(subject, submits, "")
		}
		// A target that is not a field is clicked, to see whether one appears.
		return riskOfPush(subject, submits)
	case protocol.Dialog:
		// An alert offers no choice, and leaving a page is not what its warning speaks of.
		if step.Accept != nil && *step.Accept && subject.Role != "alert" && subject.Role != "beforeunload" {
			return riskOfLabel(subject.Name, inQuestion)
		}
	default:
		// Any other input may click its target. A drag does if it ends where it began.
		return riskOfPush(subject, submits)
	}
	return ""
}

func isButton(role string) bool { return role == "button" || role == "menuitem" }

func takesText(role string) bool {
	return slices.Contains([]string{"textbox", "searchbox", "combobox", "spinbutton"}, role)
}

// isField reports whether a control only holds a value or a view, whatever its label says.
func isField(role string) bool {
	return takesText(role) || slices.Contains([]string{"checkbox", "radio", "switch", "slider", "listbox", "tab"}, role)
}

func riskOfPush(target protocol.Subject, around string) protocol.Risk {
	switch {
	case isField(target.Role):
		return ""
	case isButton(target.Role) || target.Role == "clickable" && utf8.RuneCountInString(target.Name) <= linkRunes:
		return riskOfLabel(cmp.Or(target.Name, around), onButton)
	case target.Role == "link":
		return riskOfLabel(cmp.Or(target.Name, around), onLink)
	}
	return cmp.Or(riskOfLabel(around, onButton), riskOfLabel(target.Name, onLink))
}

// riskOfEntry judges what is chosen from a list. A menu's entries are commands, and a field's seldom are.
func riskOfEntry(list protocol.Subject, entry string) protocol.Risk {
	if isField(list.Role) {
		return riskOfLabel(entry, onLink)
	}
	return riskOfLabel(entry, onButton)
}

func riskOfEnter(target protocol.Subject, submits, held string) protocol.Risk {
	if !isField(target.Role) {
		return riskOfPush(target, submits)
	}
	if submits != "" || !takesText(target.Role) {
		return riskOfLabel(submits, onButton)
	}
	// Chats and mail programs send on a key, and have no form.
	if held != "shift" && (held != "" || messageBox.MatchString(plain(target.Name))) {
		return protocol.RiskSend
	}
	return ""
}

// readChord gives a chord's key and what is held with it, in lower case. It reads at least every
// spelling of Enter and Space that extension/browser/keys.ts does.
func readChord(spelling string) (key, held string) {
	if strings.Trim(spelling, "\r\n") == "" {
		return "enter", ""
	}
	key = strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '\ufeff' || r == '_' || r == '-' {
			return -1
		}
		return unicode.ToLower(r)
	}, spelling)
	if plus := strings.LastIndexByte(key, '+'); plus >= 0 {
		held, key = key[:plus], key[plus+1:]
	}
	switch {
	case key == "return" || key == "numpadenter":
		key = "enter"
	case key == "spacebar" || strings.TrimSpace(spelling) == "":
		key = "space"
	}
	return key, held
}
