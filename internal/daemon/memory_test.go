package daemon

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/agent/model/modeltest"
	"github.com/tabhand/tabhand/internal/tool"
)

func TestBulkAThousandStepsKeepTheGoalAndAnEarlyFigure(t *testing.T) {
	const steps, goal, guidance = 1000, "Read every ledger page", "Report the opening balance last"
	var step atomic.Int64
	server := modeltest.Start(t, modeltest.Chat, func(turn modeltest.Turn) modeltest.Answer {
		if len(turn.Tools) == 0 {
			return modeltest.Say(strings.Repeat("Pages were read. ", int(step.Load())%7*20))
		}
		switch step.Add(1) {
		case steps - 1:
			return modeltest.Call("recall", args{"query": "opening balance"})
		case steps:
			return modeltest.Finish(true, regexp.MustCompile(`Opening balance [\d.,]+`).FindString(turn.Result))
		}
		return modeltest.Call("browser_snapshot", nil)
	})
	s := newScene(t, server.Model(), 0)
	s.connect()
	pending := s.start(tool.ExecuteTask, args{"task": goal, "guidance": guidance, "max_steps": steps, "max_node_size": 8, "wait_seconds": 0})
	id := s.want(pending).Task.ID
	s.must(s.hub.ShowPages(s.ctx, func(visit int) []protocol.Node {
		var nodes []protocol.Node
		for row := range 10 {
			nodes = append(nodes, protocol.Node{Key: fmt.Sprint(row), Role: "text", Name: fmt.Sprintf("Balance of account %d: %d", row, visit*7919+row)})
		}
		if visit == 3 {
			nodes[5].Name = "Opening balance 48,213.07"
		}
		return nodes
	}))
	s.want(s.poll(id), "Task completed.", "Opening balance 48,213.07")

	var sizes []int
	for _, turn := range server.Turns() {
		if first := turn.Messages[0].Text; !strings.Contains(first, goal) || !strings.Contains(first, guidance) {
			t.Fatalf("a request opens with %q", first)
		}
		if len(turn.Tools) > 0 {
			sizes = append(sizes, len(turn.Body))
		}
	}
	early, late := slices.Max(sizes[:100]), slices.Max(sizes[steps-100:])
	t.Logf("largest prompts: %d bytes early, %d late; %d summaries", early, late, len(server.Turns())-steps)
	if len(sizes) != steps || late > early*12/10 {
		t.Fatalf("%d steps; the largest prompt grew from %d to %d bytes", len(sizes), early, late)
	}
}

func TestReloadingOnePageIsACircleAndResumeGoesOn(t *testing.T) {
	server := modeltest.Start(t, modeltest.Responses, func(turn modeltest.Turn) modeltest.Answer {
		switch {
		case len(turn.Tools) == 0:
			return modeltest.Say("")
		case strings.Contains(turn.Messages[len(turn.Messages)-1].Text, "give up"):
			return modeltest.Finish(false, "Sold out")
		}
		return modeltest.Call("browser_act", args{"steps": []args{{"do": "reload"}}})
	})
	s := newScene(t, server.Model(), 0)
	s.connect()
	pending := s.start(tool.ExecuteTask, args{"task": "buy", "max_node_size": 4})
	s.must(s.hub.ShowPages(s.ctx, func(visit int) []protocol.Node {
		return []protocol.Node{{Key: "1", Ref: fmt.Sprint("e", visit), Role: "button", Name: "Sold out"}}
	}))
	stopped := s.want(pending, "Task stopped.", "round in circles", "Summary of steps 1-", "resume_task")
	s.want(s.start(tool.ResumeTask, args{"task_id": stopped.Task.ID, "message": "give up"}), "Task failed.", "Sold out")
}

func TestTheTimeBudgetStandsStillForAQuestion(t *testing.T) {
	const budget = time.Second
	server := modeltest.Start(t, modeltest.Chat, func(turn modeltest.Turn) modeltest.Answer {
		if turn.Number == 0 {
			return modeltest.Call("ask_user", args{"question": "Which code?"})
		}
		return modeltest.Hang()
	})
	s := newScene(t, server.Model(), 0)
	start := time.Now()
	asked := s.want(s.start(tool.ExecuteTask, args{"task": "sign in", "max_seconds": budget.Seconds()}))
	used := time.Since(start)
	if asked.Task.State != protocol.Waiting || used > budget/2 {
		t.Skip("the machine is too busy to reach the question well within the budget")
	}
	time.Sleep(budget) // The person takes longer than the whole budget.
	answered := time.Now()
	s.want(s.start(tool.ResumeTask, args{"task_id": asked.Task.ID, "message": "4711"}), "Task stopped.", "max_seconds (1)", "4711")
	if after := time.Since(answered); after < budget/4 {
		t.Fatalf("it stopped %s after the answer", after)
	}
}
