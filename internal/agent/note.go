package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tabhand/tabhand/internal/tool"
)

const noteName = "note"

// noteBudget is the tokens that all notes may take together.
const noteBudget = 2000

// note is a fact that is kept exactly. One without text deletes the note of its number.
type note struct {
	Number int    `json:"number"`
	Text   string `json:"text"`
}

type notes []note

// with returns the notes after a change, if there is one.
func (n notes) with(change *note) notes {
	if change == nil {
		return n
	}
	changed := slices.DeleteFunc(slices.Clone(n), func(old note) bool { return old.Number == change.Number })
	if change.Text != "" {
		changed = append(changed, *change)
	}
	return changed
}

func (n notes) String() string {
	lines := make([]string, len(n))
	for i, one := range n {
		lines[i] = fmt.Sprintf("[%d] %s", one.Number, one.Text)
	}
	return strings.Join(lines, "\n")
}

func (m *memory) notes() notes {
	current := m.Notes
	for _, e := range entriesOf(m.episodes) {
		current = current.with(e.Note)
	}
	return current
}

func (a *Agent) noteTool() Tool {
	definition := tool.Tool{
		Name:        noteName,
		Description: fmt.Sprintf("Keep a fact exactly, in view to the end of the task. All notes share %d tokens.", noteBudget),
		Input: tool.Schema{Type: "object", Properties: map[string]tool.Schema{
			"text":     {Type: "string"},
			"replaces": {Type: "integer", Description: "Number of a note to rewrite, or with no text to delete"},
		}},
	}
	return forgiving(definition, "text", func(_ context.Context, args json.RawMessage) tool.Result {
		var given struct {
			Text     string
			Replaces int
		}
		if err := json.Unmarshal(args, &given); err != nil {
			return tool.Errorf("%v", err)
		}
		return a.keep(note{given.Replaces, strings.TrimSpace(given.Text)})
	})
}

func (a *Agent) keep(change note) tool.Result {
	current, highest, replaces := a.memory.notes(), 0, false
	for _, old := range current {
		if old.Text == change.Text && change.Number == 0 {
			return tool.Result{Text: fmt.Sprintf("Note %d says that already.", old.Number)}
		}
		highest, replaces = max(highest, old.Number), replaces || old.Number == change.Number
	}
	switch {
	case replaces:
	case change.Text == "":
		return tool.Errorf(`Nothing was noted. Give the fact in "text", or the number of an existing note in "replaces".`)
	default:
		change.Number = highest + 1
	}
	used := Tokens(current.with(&change).String())
	if used > noteBudget {
		return tool.Errorf(`Not noted: the notes would take %d tokens, and may take %d. Shorten this one, or rewrite or delete another with "replaces". recall still finds whatever you have seen.`, used, noteBudget)
	}
	a.noted = &change
	verb := "kept"
	if change.Text == "" {
		verb = "deleted"
	}
	return tool.Result{Text: fmt.Sprintf("Note %d is %s. The notes take %d of %d tokens.", change.Number, verb, used, noteBudget)}
}
