package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/tabhand/tabhand/internal/agent/model"
	"github.com/tabhand/tabhand/internal/tool"
)

// ledger is a Journal in memory that counts the entries read.
type ledger struct {
	entries     []json.RawMessage
	checkpoint  json.RawMessage
	saves, read int
}

func (l *ledger) Append(entry json.RawMessage) error {
	l.entries = append(l.entries, entry)
	return nil
}

func (l *ledger) Entries(after, limit int) ([]json.RawMessage, error) {
	part := l.entries[after:min(after+limit, len(l.entries))]
	l.read += len(part)
	return part, nil
}

func (l *ledger) SaveCheckpoint(checkpoint json.RawMessage) error {
	l.checkpoint = checkpoint
	l.saves++
	return nil
}

func (l *ledger) Checkpoint() (json.RawMessage, error) { return l.checkpoint, nil }

type modelFunc func(ctx context.Context, request model.Request) (model.Message, error)

func (f modelFunc) Complete(ctx context.Context, request model.Request) (model.Reply, error) {
	message, err := f(ctx, request)
	message.Role = model.Assistant
	return model.Reply{Message: message}, err
}

type object = map[string]any

func calling(name string, args any) model.Message {
	encoded, _ := json.Marshal(args)
	return model.Message{Calls: []model.Call{{ID: "call", Name: name, Arguments: encoded}}}
}

// echo is the arguments of the test's tools, which answer as they are told.
type echo struct {
	Text   string
	Images int
}

// newAgent has the tools read, whose results last, look, whose results go out of date, wait and ask.
func newAgent(m Model) *Agent {
	offered := func(name string) Tool {
		return Tool{Tool: model.Tool{Name: name, Schema: []byte(`{"type":"object"}`)}, Run: func(_ context.Context, args json.RawMessage) tool.Result {
			var given echo
			if err := json.Unmarshal(args, &given); err != nil {
				return tool.Errorf("%v", err)
			}
			var result tool.Result
			images := strings.TrimSuffix(strings.Repeat(`{"type":"image/gif","data":"R0lGODlh"},`, given.Images), ",")
			if err := json.Unmarshal([]byte(`{"images":[`+images+`]}`), &result); err != nil {
				return tool.Errorf("%v", err)
			}
			result.Text = expand(given.Text)
			return result
		}}
	}
	look, wait, ask := offered("look"), offered("wait"), offered("ask")
	look.Shows = func(json.RawMessage, tool.Result) *Sight { return &Sight{Subject: "room", Lasting: "Looked."} }
	wait.Waits = func(json.RawMessage) bool { return true }
	ask.FromPerson = true
	return &Agent{
		Model: m, Brief: Brief{Goal: "the goal", Guidance: "the guidance"}, Tools: []Tool{offered("read"), look, wait, ask},
		Limits: Limits{MaxSteps: 1000}, Journal: &ledger{},
		News:    func(context.Context) ([]News, error) { return nil, nil },
		Replied: func(model.Reply) {}, Spent: func(int) {}, Progress: func(string) {},
	}
}

// expand turns "40*label" into the label amid 40 lines of filler, so that a short call has a long result.
func expand(text string) string {
	var lines int
	if _, err := fmt.Sscanf(text, "%d*", &lines); err != nil {
		return text
	}
	_, label, _ := strings.Cut(text, "*")
	filler := strings.Repeat("some filler, 一些文字\n", lines/2)
	return filler + label + "\n" + filler
}

// playing gives the replies in order and then finishes. It keeps the requests that offer tools.
func playing(requests *[]model.Request, replies ...model.Message) modelFunc {
	return func(_ context.Context, request model.Request) (model.Message, error) {
		if len(request.Tools) == 0 {
			return model.Message{Text: "Things were done."}, nil
		}
		if *requests = append(*requests, request); len(*requests) > len(replies) {
			return calling("finish_task", object{"success": true, "summary": "done"}), nil
		}
		return replies[len(*requests)-1], nil
	}
}

func reading(count, lines int) []model.Message {
	replies := make([]model.Message, count)
	for i := range replies {
		replies[i] = calling("read", echo{Text: fmt.Sprintf("%d*page %d", lines, i+1)})
	}
	return replies
}

func run(t *testing.T, a *Agent, verdict Verdict, parts ...string) Ending {
	t.Helper()
	ending, err := a.Run(t.Context())
	if err != nil || ending.Verdict != verdict {
		t.Fatalf("got %+v, %v", ending, err)
	}
	wantIn(t, ending.Summary, parts...)
	return ending
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("no %q in:\n%.3000s", part, text)
		}
	}
}

// textOf joins what a request holds in one role.
func textOf(request model.Request, role model.Role) string {
	var texts []string
	for _, message := range request.Messages {
		if message.Role == role {
			texts = append(texts, message.Text)
		}
	}
	return strings.Join(texts, "\n")
}

func lastText(request model.Request) string { return request.Messages[len(request.Messages)-1].Text }
