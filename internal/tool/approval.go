package tool

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/text/plaintext"
)

// Approval is an ask that only the person may decide, worded for them.
type Approval struct {
	TaskID, AskID string
	// Question says who wants what. Each text from a page or a model keeps to one labelled line.
	Question string
	// Once and Always say what those choices allow. Always is empty if only this once can be allowed.
	Once, Always string
}

// ApprovalOf returns the approval that a task waits for, if it does.
func ApprovalOf(task *protocol.TaskView) (Approval, bool) {
	if task == nil || task.Ask == nil || task.State.Ended() {
		return Approval{}, false
	}
	ask := task.Ask
	approval := Approval{TaskID: task.ID, AskID: ask.ID}
	var details string
	switch ask.Kind {
	case protocol.AskSite:
		approval.Question = fmt.Sprintf("A task wants to use %s in your browser.", ask.Site)
		approval.Once, approval.Always = "Allow for this task", "Always allow "+ask.Site
	case protocol.AskAction:
		approval.Question = fmt.Sprintf("A task wants to %s on %s.", Deed(ask.Risk), ask.Site)
		approval.Once, approval.Always = "Allow this step", fmt.Sprintf("Always allow tasks to %s on %s", Deed(ask.Risk), ask.Site)
		details = detail("Step", ask.Text)
	case protocol.AskTool:
		approval.Question, approval.Once = fmt.Sprintf("%s wants to use %s.", caller(task), ask.Tool.Name), "Allow this call"
		// No line of a value can pass for a label, or for the prompt.
		for _, argument := range ask.Tool.Arguments {
			details += "\n  " + argument.Name + ": " + strings.ReplaceAll(argument.Value, "\n", "\n    | ")
		}
		if task.IsCall {
			approval.Question += details + detail("From", task.Client)
			return approval, true
		}
	case protocol.AskQuestion:
		fallthrough
	default:
		return Approval{}, false
	}
	approval.Question += details + detail("Page", ask.URL) + detail("Task", task.Task) + detail("From", task.Client)
	return approval, true
}

func caller(task *protocol.TaskView) string {
	if task.IsCall {
		return "A client"
	}
	return "A task"
}

// Visible spells out the characters that would hide or reorder text, keeping line breaks and tabs.
func Visible(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r == '\n' || r == '\t' || unicode.IsPrint(r) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "⟨%U⟩", r)
		}
	}
	return out.String()
}

// Deed words a risk as something to do.
func Deed(risk protocol.Risk) string {
	if risk == protocol.RiskPay {
		return "pay"
	}
	return cmp.Or(string(risk), "do") + " something"
}

func detail(label, text string) string {
	const mostRunes = 200
	if text == "" {
		return ""
	}
	return "\n  " + label + ": " + OneLine(text, mostRunes)
}

// OneLine shortens text to a line that can neither pose as several, nor move the cursor, nor
// reverse the text around it.
func OneLine(text string, mostRunes int) string {
	return plaintext.Shorten(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return -1
		}
		return r
	}, plaintext.Collapse(text)), mostRunes)
}
