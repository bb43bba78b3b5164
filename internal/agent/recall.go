package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/tabhand/tabhand/internal/agent/model"
	"github.com/tabhand/tabhand/internal/text/plaintext"
	"github.com/tabhand/tabhand/internal/text/search"
	"github.com/tabhand/tabhand/internal/tool"
)

const (
	recallName = "recall"
	// recallTokens is the most that one answer holds.
	recallTokens = 3000
)

// stepsNamed matches "step 3", "steps 1-32", "step 3 part 2" and "第3步".
var stepsNamed = regexp.MustCompile(`(?:(?:summary of )?steps?|第|步骤)\s*#?(\d{1,9})(?:\s*(?:-|–|to|到|至)\s*(\d{1,9}))?\s*步?(?:,?\s*part\s*(\d{1,9}))?`)

func (a *Agent) recallTool() Tool {
	definition := tool.Tool{
		Name:        recallName,
		Description: `Search all your earlier steps, word for word. "steps 1-32" reopens a summary, and "step 3" a step.`,
		Input:       tool.Schema{Type: "object", Properties: map[string]tool.Schema{"query": {Type: "string"}}, Required: []string{"query"}},
	}
	return forgiving(definition, "query", func(ctx context.Context, args json.RawMessage) tool.Result {
		var given struct{ Query string }
		if err := json.Unmarshal(args, &given); err != nil {
			return tool.Errorf("%v", err)
		}
		query := search.Fold(plaintext.Collapse(given.Query))
		if query == "" {
			return tool.Errorf(`recall needs a "query": some words to look for, or a step such as "step 3".`)
		}
		text, err := a.memory.recall(ctx, query)
		if err != nil {
			return tool.Errorf("%v", err)
		}
		return tool.Result{Text: untrusted(text)}
	})
}

func (m *memory) recall(ctx context.Context, query string) (string, error) {
	var first, last, part int
	named := stepsNamed.FindStringSubmatch(query)
	if named != nil {
		// What is absent reads as zero.
		first, _ = strconv.Atoi(named[1])
		last, _ = strconv.Atoi(named[2])
		part, _ = strconv.Atoi(named[3])
		last = max(first, last)
	}
	switch {
	case query == "earlier steps":
		return cmp.Or(m.overview(m.notes()), "All your steps are still in view."), nil
	case named == nil || named[0] != query:
		return m.search(ctx, query, first, last)
	case last < 1 || first > m.steps():
		return fmt.Sprintf("There is no such step. The steps so far are 1-%d.", m.steps()), nil
	case first == last:
		return m.reopenStep(ctx, first, max(part, 1))
	}
	return m.reopen(ctx, first, last)
}

// walk visits every step and every summary in the journal, in the order of their making.
func (m *memory) walk(ctx context.Context, onStep func(episode), onSummary func(summary)) error {
	current := episode{step: 1}
	var made []summary // Those that were made during the current step wait for its end.
	flush := func() {
		onStep(current)
		for _, s := range made {
			onSummary(s)
		}
		current, made = episode{step: current.step + 1}, nil
	}
	err := scan(ctx, m.journal, 0, func(e entry) {
		if e.Summary != nil {
			made = append(made, *e.Summary)
			return
		}
		if e.Role == model.Assistant && current.hasReply() {
			flush()
		}
		current.entries = append(current.entries, e)
	})
	flush()
	return err
}

func (m *memory) reopenStep(ctx context.Context, step, part int) (string, error) {
	var rest, text string
	err := m.walk(ctx, func(e episode) {
		if e.step == step {
			rest = e.String()
		}
	}, func(summary) {})
	for range part {
		if rest == "" {
			return fmt.Sprintf("Step %d has no part %d.", step, part), err
		}
		text, rest = split(rest, recallTokens)
	}
	if rest != "" {
		text += fmt.Sprintf("\n[More follows: recall \"step %d part %d\".]", step, part+1)
	}
	return text, err
}

// reopen shows what a summary was made of: the largest summaries inside a range, and the steps beside them.
func (m *memory) reopen(ctx context.Context, first, last int) (string, error) {
	var children []summary
	err := m.walk(ctx, func(e episode) {
		if first <= e.step && e.step <= last {
			children = append(children, summary{First: e.step, Last: e.step, Text: shorten(e.String(), recallTokens)})
		}
	}, func(s summary) {
		if first <= s.First && s.Last <= last && s.Last-s.First < last-first {
			s.Text = s.String()
			children = append(slices.DeleteFunc(children, func(child summary) bool { return s.First <= child.First && child.Last <= s.Last }), s)
		}
	})
	slices.SortStableFunc(children, func(a, b summary) int { return a.First - b.First })
	texts := make([]string, len(children))
	for i, child := range children {
		texts[i] = child.Text
	}
	return joinWithin(texts, recallTokens), err
}
