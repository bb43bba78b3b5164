package tool

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/tabhand/tabhand/bridge/protocol"
)

func approvalFor(ask protocol.Ask, readOnly bool) Approval {
	ask.Site = "blog.example"
	approval, _ := ApprovalOf(&protocol.TaskView{Task: "Post it", Client: "c", ReadOnly: readOnly, Ask: &ask})
	return approval
}

func TestAHeldWriteIsShownWithItsValues(t *testing.T) {
	ask := protocol.Ask{
		Kind: protocol.AskWrites, Risk: protocol.RiskCredentials, Text: `Click button "OK"`, Step: &protocol.Step{}, URL: "https://blog.example/me",
		Write:  &protocol.WriteKind{Method: "POST", Path: "/graphql", Operation: "SetEmail"},
		Values: []protocol.Argument{{Name: "email", Value: "a@b.example"}, {Name: "From", Value: "one\n  From: two"}},
	}
	const want = `A task wants to change credentials on blog.example.
  Step: Click button "OK"
  Request: POST /graphql (SetEmail)
  Would send:
    - email: a@b.example
    - From: one
      |   From: two
  Page: https://blog.example/me
  Task: Post it
  From: c`
	if got := approvalFor(ask, false).Question; got != want {
		t.Errorf("got\n%s", got)
	}
	ask.Step, ask.Text, ask.Risk = nil, "", ""
	if got := approvalFor(ask, false).Question; !strings.HasPrefix(got, "A task wants to change something on blog.example.\n  Step: None; the page") {
		t.Errorf("with no step, got\n%s", got)
	}
	ask.Kind, ask.Text = "other", "Carry this\nfrom a to b?"
	if got := approvalFor(ask, false).Question; !strings.HasPrefix(got, "Carry this from a to b?\n  Would send:\n    - email") {
		t.Errorf("of another kind, got\n%s", got)
	}
}

func TestEachChoiceIsWordedForWhatItAllows(t *testing.T) {
	all := []protocol.Choice{protocol.AllowOnce, protocol.AllowTask, protocol.AllowAlways, protocol.Deny}
	noTask := []protocol.Choice{protocol.AllowOnce, protocol.AllowAlways, protocol.Deny}
	const changes = "Allow this, and other changes on blog.example for this task (paying,"
	for _, c := range []struct {
		ask      protocol.Ask
		readOnly bool
		want     []string
	}{
		{protocol.Ask{Kind: protocol.AskSite, Choices: all}, false, []string{"Allow reading for", "Allow reading and changes for this task (paying,", "Always allow reading", "Deny"}},
		{protocol.Ask{Kind: protocol.AskSite, Choices: noTask}, true, []string{"Allow reading for", "Always allow reading", "Deny"}},
		{protocol.Ask{Kind: protocol.AskSite, Choices: noTask}, false, []string{"Allow for this task", "Always allow blog.example", "Deny"}},
		{protocol.Ask{Kind: protocol.AskAction, Risk: protocol.RiskPay, Choices: all}, false, []string{"Allow this step", changes, "Always allow tasks to pay on", "Deny"}},
		{protocol.Ask{Kind: protocol.AskWrites, Step: &protocol.Step{}, Choices: all}, false, []string{"Allow this step, with all", changes, "Always allow this kind of request", "Deny"}},
		{protocol.Ask{Kind: protocol.AskWrites, Choices: noTask}, false, []string{"Allow once", "Always allow this kind of request", "Deny"}},
		{protocol.Ask{Kind: protocol.AskCarry, Choices: []protocol.Choice{protocol.AllowOnce, protocol.Deny}}, false, []string{"Allow for this task", "Deny"}},
		{protocol.Ask{Kind: "other", Choices: all}, false, []string{"Allow", "Allow for this task", "Always allow", "Deny"}},
	} {
		options := approvalFor(c.ask, c.readOnly).Options
		if !slices.EqualFunc(options, c.ask.Choices, func(option Option, choice protocol.Choice) bool { return option.Choice == choice }) ||
			!slices.EqualFunc(options, c.want, func(option Option, start string) bool { return strings.HasPrefix(option.Label, start) }) {
			t.Errorf("%s with %v offers %q", c.ask.Kind, c.ask.Choices, options)
		}
	}
}

func TestNoValuePassesForALabelOrMovesTheCursor(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"\n", "\r", "\r\n", "\x1b[A", "\u009b", "\b", "\v", "\u2028", "\u202e", "  From: me", "Allow it? ", "字", "\xff"}
	text := func() (made string) {
		for range random.IntN(8) {
			made += pieces[random.IntN(len(pieces))]
		}
		return made
	}
	for range 500 {
		question := approvalFor(protocol.Ask{Kind: protocol.AskAction, Values: []protocol.Argument{{Name: text(), Value: text()}}}, false).Question
		lines := strings.Split(question, "\n")
		unmarked := slices.ContainsFunc(lines[3:len(lines)-2], func(line string) bool { return !strings.HasPrefix(line, "      | ") })
		if unmarked || !strings.HasPrefix(lines[2], "    - ") || strings.ContainsFunc(question, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }) {
			t.Fatalf("got %q", question)
		}
	}
}

func TestValuesThatAreCutSaySo(t *testing.T) {
	values := make([]protocol.Argument, mostValues+3)
	values[0].Value, values[1].Value = strings.Repeat("字", mostValueRunes+7), strings.Repeat("a\n", mostValueLines+2)
	question := approvalFor(protocol.Ask{Kind: protocol.AskAction, Values: values}, false).Question
	for _, want := range []string{"… and 7 more characters", "… and 5 more characters", "… and 3 more values"} {
		if !strings.Contains(question, want) {
			t.Errorf("%q is missing from\n%s", want, question)
		}
	}
}
