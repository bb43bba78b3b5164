package task

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/text/plaintext"
	"github.com/tabhand/tabhand/internal/tool"
)

// hiddenText stands for text that may be a password.
const hiddenText = "••••"

// describe puts a step into plain words. subject is nil if the target was never resolved.
func describe(step protocol.Step, subject *protocol.Subject) string {
	target := clip(step.Target, 80)
	if subject != nil {
		target = strings.TrimSuffix(subject.Role+" "+quoted(subject.Name), ` ""`)
	} else if step.X != nil && step.Y != nil {
		target = fmt.Sprintf("the point %g, %g", *step.X, *step.Y)
	}
	switch step.Do {
	case protocol.Navigate:
		return "Open " + clip(step.URL, 200)
	case protocol.Back, protocol.Forward:
		return "Go " + string(step.Do)
	case protocol.ReloadPage:
		return "Reload the page"
	case protocol.Click:
		return "Click " + target
	case protocol.Hover:
		return "Hover over " + target
	case protocol.Type:
		return "Type " + quoted(orZero(step.Text)) + " into " + cmp.Or(target, "the focused field") + either(step.Submit, " and press Enter", "")
	case protocol.Select:
		return "Choose " + quoted(orZero(step.Value)) + " in " + target
	case protocol.Check:
		return either(step.Checked == nil || *step.Checked, "Check ", "Uncheck ") + target
	case protocol.Press:
		return "Press " + step.Key
	case protocol.Scroll:
		return plaintext.Collapse("Scroll " + target + " " + step.Direction)
	case protocol.Drag:
		return "Drag " + target + " to " + clip(step.To, 80)
	case protocol.Upload:
		return "Upload " + clip(strings.Join(step.Files, ", "), 200)
	case protocol.Dialog:
		return either(step.Accept == nil || *step.Accept, "Accept", "Dismiss") + " the dialog"
	case protocol.Wait:
		return describeWait(step, target)
	case protocol.Tab:
		return describeTab(step)
	}
	return string(step.Do)
}

func describeMark(mark protocol.StepMark) string {
	switch mark {
	case protocol.MarkRead:
		return "Read the page"
	case protocol.MarkCheck:
		return "Check the outcome"
	}
	return ""
}

func describeWait(step protocol.Step, target string) string {
	switch {
	case step.Gone != "":
		return "Wait until " + quoted(step.Gone) + " is gone"
	case orZero(step.Text) != "":
		return "Wait for " + quoted(*step.Text)
	case target != "":
		return "Wait for " + target
	}
	return fmt.Sprintf("Wait %g s", step.Seconds)
}

func describeTab(step protocol.Step) string {
	switch {
	case step.Open != "":
		return "Open " + clip(step.Open, 200) + " in a new tab"
	case step.Switch != "":
		return "Switch to tab " + step.Switch
	}
	return "Close tab " + step.Close
}

// stepLine is a step as a line of progress.
func stepLine(step protocol.StepView) string {
	line := fmt.Sprintf("%d. %s", step.Number, step.Text)
	switch step.Status {
	case protocol.StepStarted:
		return line + " (under way)"
	case protocol.StepFailed:
		return line + " (failed: " + clip(step.Note, 200) + ")"
	case protocol.StepUnknown:
		return line + " (may have happened)"
	}
	return line
}

func quoted(text string) string { return `"` + clip(text, 80) + `"` }

// clip puts text on one line of at most that many characters.
func clip(text string, most int) string {
	cut := fmt.Sprintf("%.*s", most, text)
	return plaintext.Collapse(cut) + either(len(cut) < len(text), "…", "")
}

// sentence ends an error's text with a full stop, unless it is closed already.
func sentence(text string) string {
	last, _ := utf8.DecodeLastRuneInString(text)
	return text + either(strings.ContainsRune(".?!", last) || strings.Contains(text, "\n"), "", ".")
}

// failure is an error as the result of a tool.
func failure(toolName string, err error) tool.Result {
	return tool.Errorf("%s: %s", toolName, sentence(err.Error()))
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

func orZero(text *string) string {
	if text == nil {
		return ""
	}
	return *text
}
