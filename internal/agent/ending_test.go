package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tabhand/tabhand/internal/agent/model"
	"github.com/tabhand/tabhand/internal/tool"
)

func TestCirclesAreWarnedOfAndThenStopped(t *testing.T) {
	next, wait := calling("read", echo{Text: "Nothing changed."}), calling("wait", echo{})
	var paging []model.Message
	for _, page := range reading(50, 0) {
		paging = append(paging, next, page)
	}
	for name, c := range map[string]struct {
		replies       []model.Message
		warned, ended int
	}{
		"one call":               {slices.Repeat([]model.Message{next}, 50), 4, 8},
		"three calls in turn":    {slices.Repeat(reading(3, 0), 50), 10, 22},
		"endless polling":        {slices.Repeat([]model.Message{wait, next}, 99), 49, 113},
		"polling for a while":    {slices.Repeat([]model.Message{wait, next}, 20), 0, 0},
		"paging":                 {paging, 0, 0},
		"a warning that works":   {slices.Concat(slices.Repeat([]model.Message{next}, 5), paging), 4, 0},
		"a list gone over twice": {slices.Repeat(reading(10, 0), 2), 0, 0},
	} {
		t.Run(name, func(t *testing.T) {
			var requests []model.Request
			a := newAgent(playing(&requests, c.replies...))
			if c.ended == 0 {
				run(t, a, Succeeded)
			} else if ending := run(t, a, Halted, "round in circles", "So far:"); ending.Steps != c.ended {
				t.Errorf("stopped after %d steps", ending.Steps)
			}
			if at := slices.IndexFunc(requests, func(r model.Request) bool { return lastText(r) == circleWarning }); max(at, 0) != c.warned {
				t.Errorf("warned after %d steps", at)
			}
		})
	}
}

func TestOneCallWithChangingResultsIsNoCircle(t *testing.T) {
	var requests []model.Request
	a := newAgent(playing(&requests, slices.Repeat([]model.Message{calling("read", echo{})}, 40)...))
	a.Tools[0].Run = func(context.Context, json.RawMessage) tool.Result {
		return tool.Result{Text: fmt.Sprint("page ", len(requests))}
	}
	run(t, a, Succeeded)
}

func TestTheTokenBudgetCountsSummariesAndEndsWithWhatWasAchieved(t *testing.T) {
	var requests []model.Request
	play := playing(&requests, append([]model.Message{calling("note", object{"text": "order 4711"})}, reading(30, 20)...)...)
	var sent, spent int
	a := newAgent(modelFunc(func(ctx context.Context, request model.Request) (model.Message, error) {
		if sent >= 20_000 {
			t.Error("a request was made past the budget")
		}
		reply, err := play(ctx, request)
		sent += RequestTokens(request) + messageTokens(reply)
		return reply, err
	}))
	a.Budget, a.Limits.MaxTokens, a.Spent = Budget{MaxNodes: 4}, 20_000, func(tokens int) { spent += tokens }
	ending := run(t, a, Halted, "max_tokens (20000)", "Things were done.", "order 4711", "Called read")
	if ending.Tokens != sent || spent != sent {
		t.Fatalf("%d tokens were sent, %d reported and %d counted", sent, spent, ending.Tokens)
	}
	a.Model, a.Limits.MaxTokens = play, 0
	run(t, a, Succeeded)
}

func TestTheTimeBudgetLeavesOutWaitingAndCutsASilentModel(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var requests []model.Request
		play := playing(&requests, calling("ask", echo{}), calling("read", echo{Text: "got this far"}))
		a := newAgent(modelFunc(func(ctx context.Context, request model.Request) (model.Message, error) {
			if len(requests) == 2 {
				<-ctx.Done()
				return model.Message{}, ctx.Err()
			}
			time.Sleep(time.Second)
			return play(ctx, request)
		}))
		var waited, paused time.Duration
		a.Limits.MaxTime, a.Waited = time.Minute, func() time.Duration { return waited }
		a.Tools[3].Run = func(context.Context, json.RawMessage) tool.Result {
			time.Sleep(time.Hour)
			waited += time.Hour
			return tool.Result{Text: "Yes."}
		}
		a.News = func(context.Context) ([]News, error) {
			time.Sleep(time.Hour)
			paused += time.Hour
			return nil, nil
		}
		start := time.Now()
		ending := run(t, a, Halted, "max_seconds (60)", "got this far")
		if worked := time.Since(start) - waited - paused; worked != time.Minute || strings.Contains(ending.Summary, "Step 3") {
			t.Fatalf("it worked for %s: %s", worked, ending.Summary)
		}
	})
}

// cutOff is a model whose server ends every reply early.
type cutOff struct{ Model }

func (c cutOff) Complete(ctx context.Context, request model.Request) (model.Reply, error) {
	reply, err := c.Model.Complete(ctx, request)
	reply.Truncated = true
	return reply, err
}

func TestAReplyThatWasCutOffIsCalledSo(t *testing.T) {
	var requests []model.Request
	words := model.Message{Text: "First I will"}
	a := newAgent(cutOff{playing(&requests, calling("read", `{"Text": "hal`), calling("read", echo{Text: "whole"}), words, words, words)})
	run(t, a, Halted, "without calling a tool", "raise the server's limit")
	for i, want := range []bool{true, false, true, true} {
		if told := lastText(requests[i+1]); strings.Contains(told, cutShort) != want {
			t.Errorf("after reply %d the model was told %q", i+1, told)
		}
	}
}
