package agent

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tabhand/tabhand/internal/agent/model"
)

var errCrash = errors.New("crash")

// wanderer is a random model, summariser and person that checks every request it gets.
type wanderer struct {
	*testing.T
	random  *rand.Rand
	agent   *Agent
	journal *ledger

	steps       int
	said, noted []string
	previous    model.Request
	saves       int
	crashed     bool
}

func TestBulkTheTreeKeepsItsPromises(t *testing.T) {
	for seed := range uint64(24) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			w := &wanderer{T: t, random: rand.New(rand.NewPCG(seed, 5)), journal: &ledger{}}
			budget := Budget{MaxNodes: 1 + w.random.IntN(24), MaxTokens: 400 << w.random.IntN(7)}
			for err := errCrash; err != nil; {
				w.agent = newAgent(modelFunc(w.answer))
				w.agent.Journal, w.agent.Budget, w.agent.News = w.journal, budget, w.news
				if _, err = w.agent.Run(t.Context()); err != nil && !errors.Is(err, errCrash) {
					t.Fatal(err)
				}
				w.journal.read = 0
			}
			w.checkNothingIsLost()
		})
	}
}

func (w *wanderer) news(context.Context) ([]News, error) {
	// Between a reply and its calls, news would keep them from running.
	if last := w.agent.memory.latest(); w.crashed || len(last.entries) > 0 && w.isAmidCalls(last) || w.random.IntN(15) > 0 {
		return nil, nil
	}
	w.said = append(w.said, fmt.Sprintf("correction %d.", len(w.said)))
	return []News{{Text: w.said[len(w.said)-1], FromPerson: true}}, nil
}

func (*wanderer) isAmidCalls(e episode) bool {
	open := 0
	for _, one := range e.entries {
		if open += len(one.Calls); one.Role == model.ToolResult {
			open--
		}
	}
	return open > 0
}

func (w *wanderer) answer(_ context.Context, request model.Request) (model.Message, error) {
	if len(request.Tools) == 0 {
		if w.crashed {
			w.Fatal("a restart summarised again")
		}
		if w.random.IntN(4) == 0 {
			return model.Message{}, errors.New("summariser broke")
		}
		return model.Message{Text: strings.Repeat("hearsay ", w.random.IntN(3)*w.random.IntN(2000))}, nil
	}
	w.checkShape(request)
	w.checkBudget()
	w.checkContinuity(request)
	if w.crashed = w.random.IntN(12) == 0; w.crashed {
		return model.Message{}, errCrash
	}
	if w.steps == 70 {
		return calling("finish_task", object{"success": true, "summary": "done"}), nil
	}
	w.steps++
	label := fmt.Sprintf("fact-%d.", w.steps)
	reply := calling([]string{"read", "look"}[w.random.IntN(2)], echo{fmt.Sprint(w.random.IntN(1<<w.random.IntN(8)), "*", label), w.random.IntN(4) / 3})
	switch w.random.IntN(8) {
	case 0:
		w.noted = append(w.noted, "noted "+label)
		reply.Calls = append(reply.Calls, calling("note", object{"text": "noted " + label}).Calls...)
	case 1:
		w.said = append(w.said, "answer "+label)
		reply.Calls = append(reply.Calls, calling("ask", echo{Text: "answer " + label}).Calls...)
	}
	for i := range reply.Calls {
		reply.Calls[i].ID = fmt.Sprint(w.steps, "-", i)
	}
	return reply, nil
}

func (w *wanderer) checkShape(request model.Request) {
	var open []string
	var arguments string
	images := 0
	for _, message := range request.Messages {
		if message.Role == model.ToolResult && len(open) > 0 && open[0] == message.CallID {
			open = open[1:]
		} else if message.Role == model.ToolResult || len(open) > 0 {
			w.Fatalf("calls %v are parted from their results by %+v", open, message)
		}
		for _, call := range message.Calls {
			open, arguments = append(open, call.ID), arguments+string(call.Arguments)
		}
		images += len(message.Images)
	}
	person, results := textOf(request, model.User), textOf(request, model.ToolResult)
	if len(open) > 0 || images > maxImages || strings.Contains(person+request.System, "hearsay") || strings.Contains(results, "summariser broke") {
		w.Fatalf("%d open calls and %d images in %.2000v", len(open), images, request.Messages)
	}
	wantIn(w.T, request.Messages[0].Text, "the goal", "the guidance")
	wantIn(w.T, person+results, w.said...)
	wantIn(w.T, arguments+results, w.noted...)
	if w.steps > 0 {
		wantIn(w.T, results, fmt.Sprintf("fact-%d.", w.steps))
	}
}

func (w *wanderer) checkBudget() {
	m, budget := w.agent.memory, w.agent.budget
	size := m.tokens()
	if len(m.episodes) == 1 { // An unread step may exceed the budget alone.
		size = summaryTokens(m.Roots)
	}
	if nodes := len(m.Roots) + len(m.episodes); nodes > budget.MaxNodes || size > budget.MaxTokens {
		w.Fatalf("%d nodes and %d tokens exceed %+v", nodes, size, budget)
	}
}

func (w *wanderer) checkContinuity(request model.Request) {
	before := w.previous.Messages
	switch {
	case w.crashed && !reflect.DeepEqual(request.Messages, before):
		w.Fatal("a restart changed the prompt")
	case w.crashed && w.journal.read > 6*w.agent.budget.MaxNodes:
		w.Fatalf("a restart read %d entries", w.journal.read)
	case w.journal.saves == w.saves && before != nil && !reflect.DeepEqual(request.Messages[:len(before)], before):
		w.Fatal("the prefix changed without a compression")
	}
	w.previous, w.saves = request, w.journal.saves
}

var heading = regexp.MustCompile(`(?m)^(?:Summary of steps (\d+-\d+)|Step (\d+)):$`)

// checkNothingIsLost reaches every step from the roots, as a model would, and finds some by searching.
func (w *wanderer) checkNothingIsLost() {
	m := w.agent.memory
	recall := func(query string) string {
		text, err := m.recall(w.Context(), query)
		if err != nil {
			w.Fatal(err)
		}
		return text
	}
	var reached, all []string
	var descend func(text string)
	descend = func(text string) {
		for _, match := range heading.FindAllStringSubmatch(text, -1) {
			if first, last, _ := strings.Cut(match[1], "-"); first != last {
				descend(recall("steps " + match[1]))
			} else {
				reached = append(reached, first+match[2])
			}
		}
	}
	descend(m.overview(nil))
	for _, live := range m.episodes {
		descend(live.String())
	}
	for step := range w.steps + 1 {
		all = append(all, fmt.Sprint(step+1))
	}
	if !slices.Equal(reached, all) {
		w.Fatalf("the tree leads to steps %v", reached)
	}
	for range 3 {
		step := 1 + w.random.IntN(w.steps)
		fact := fmt.Sprintf("fact-%d.", step)
		wantIn(w.T, recall(fmt.Sprint("step ", step)), fact)
		wantIn(w.T, recall(fact), fmt.Sprintf("Step %d:", step), fact)
	}
}
