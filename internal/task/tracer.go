package task

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"go.uber.org/zap"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/skill"
	"github.com/tabhand/tabhand/internal/task/store"
	"github.com/tabhand/tabhand/internal/tool/browser"
)

// trail is what a skill needs to know of a task, beyond its journal. It is stored beside the task.
type trail struct {
	// Traces are keyed by a step's order and index.
	Traces map[string]trace `json:"traces,omitempty"`
	Reads  []recordedRead   `json:"reads,omitempty"`
	// Brief is the goal and the guidance without the passwords that were typed, once there was one.
	Brief *[2]string `json:"brief,omitempty"`
	// Results are what a replay's reads gave, by their index in it. An empty one is a read that began to turn pages.
	Results  map[int]string `json:"results,omitempty"`
	HandOver *handOver      `json:"hand_over,omitempty"`
}

type trace struct {
	protocol.Trace
	// Param names the parameter that was typed into a password's field.
	Param string `json:"param,omitempty"`
}

// recordedRead came after one journalled step. Those up to Until are its own turning of pages.
type recordedRead struct {
	skill.Read
	After int `json:"after"`
	Until int `json:"until"`
}

// tracer runs a task's orders, and keeps its trail.
type tracer struct {
	task *Task
	// paging is the place in a replay of the read that is under way. It belongs to whoever has the turn.
	paging int

	mu     sync.Mutex
	loaded bool
	kept   trail
}

// runner returns what runs the task's orders. A task that has nothing to do with skills pays nothing for them.
func (t *Task) runner() browser.Runner {
	if t.spec.SaveAs == "" && t.spec.Replay == nil {
		return t.link
	}
	t.tracer.task = t
	return &t.tracer
}

// withTrail lets use read the task's trail, and stores it if use reports a change.
func (t *Task) withTrail(use func(*trail) (changed bool)) {
	r := &t.tracer
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.loaded {
		r.loaded, r.kept = true, trail{Traces: map[string]trace{}, Results: map[int]string{}}
		if err := t.manager.Store.AttachedIfAny(t.id, store.Trail, &r.kept); err != nil {
			t.log.Error("cannot read the trail", zap.Error(err))
		}
	}
	if use(&r.kept) {
		if err := t.manager.Store.Attach(t.id, store.Trail, r.kept); err != nil {
			t.log.Error("cannot store the trail", zap.Error(err))
		}
	}
}

// isOn reports whether the steps that run now may become part of a skill.
func (r *tracer) isOn() bool {
	record, _ := r.task.snapshot()
	return record.Steps <= skill.MaxSteps && (r.task.spec.Replay == nil || r.task.handedOver() != nil)
}

func traceKey(order, index int) string { return fmt.Sprintf("%d/%d", order, index) }

// Run implements browser.Runner.
func (r *tracer) Run(ctx context.Context, actions []protocol.Action, look protocol.Look) (protocol.Report, error) {
	t := r.task
	if r.paging > 0 {
		t.setPassed(r.paging - 1)
	}
	if len(actions) == 0 || !r.isOn() {
		return t.link.Run(ctx, actions, look)
	}
	actions = slices.Clone(actions)
	for i := range actions {
		actions[i].Traced = true
	}
	return t.link.Run(ctx, actions, look)
}

// keepTrace stores a step's trace ahead of its outcome, so that no crash leaves a done step without it.
func (m *Manager) keepTrace(outcome protocol.Outcome) {
	if outcome.Trace == nil {
		return
	}
	t := m.find(outcome.TaskID)
	if t == nil { // It was stopped during the step, and may be resumed.
		t = &Task{id: outcome.TaskID, manager: m, log: m.Log}
	}
	t.withTrail(func(kept *trail) bool {
		key := traceKey(outcome.Order, outcome.Index)
		kept.Traces[key] = trace{*outcome.Trace, kept.Traces[key].Param}
		return true
	})
}

// tracePassword keeps a password out of the skill before it is typed, since its step's outcome may never come.
func (t *Task) tracePassword(key, password string) {
	if password == "" {
		return
	}
	t.withTrail(func(kept *trail) bool {
		kept.Traces[key] = trace{kept.Traces[key].Trace, t.spec.Params.NameOf(password)}
		kept.hide(t.spec, password)
		return true
	})
}

// hide takes a password out of the words that will describe the skill.
func (kept *trail) hide(asked spec, password string) {
	if kept.Brief == nil {
		kept.Brief = &[2]string{asked.Goal, asked.Guidance}
	}
	for i, text := range kept.Brief {
		kept.Brief[i] = strings.ReplaceAll(text, password, hiddenText)
	}
}

// Reading implements browser.ReadWatcher.
func (r *tracer) Reading(read skill.Read) func(ok bool) {
	t := r.task
	before, _ := t.snapshot()
	return func(ok bool) {
		after, _ := t.snapshot()
		if !ok || !r.isOn() {
			return
		}
		read.Find, read.Target = t.manager.vault.Redact(read.Find), t.manager.vault.Redact(read.Target)
		t.withTrail(func(kept *trail) bool {
			next := recordedRead{read, before.Steps, after.Steps}
			if slices.Contains(kept.Reads, next) {
				return false
			}
			kept.Reads = append(kept.Reads, next)
			return true
		})
	}
}

// events returns what a task did after a journalled step, less what failed to no effect.
func (kept *trail) events(journalled []store.Step, after int) (events []skill.Event) {
	reads, paged := kept.Reads, 0
	takeReads := func(upTo int, following []store.Step) {
		for ; len(reads) > 0 && reads[0].After <= upTo; reads = reads[1:] {
			read := reads[0].Read
			if reads[0].Until > reads[0].After && len(following) > 0 {
				if pin := kept.Traces[traceKey(following[0].Order, following[0].Index)].Target; pin != nil {
					read.Next = pin.Role + ` "` + pin.Name + `"`
				}
			}
			events, paged = append(events, skill.Event{Read: &read}), reads[0].Until
		}
	}
	for i, step := range journalled {
		takeReads(step.Number-1, journalled[i:])
		if step.Number <= max(after, paged) {
			continue
		}
		if step.Tool != nil { // A replay that left the call out would report a success that it had not had.
			events = append(events, skill.Event{Step: protocol.Step{Do: skill.Manual, Text: &step.Text}})
			continue
		}
		noted := kept.Traces[traceKey(step.Order, step.Index)]
		event := skill.Event{
			Step: step.Step, Trace: noted.Trace, Subject: step.Target, Unknown: step.Status != protocol.StepDone,
			Param: noted.Param, Hidden: step.Step.Do == protocol.Type && orZero(step.Step.Text) == hiddenText,
		}
		// A link that led nowhere is a wrong turn, a drag fails by moving nothing, and a form that the browser held back was not sent.
		isLink := step.Target != nil && step.Target.Role == "link"
		if step.Status != protocol.StepFailed || step.Sent && event.Commits() && !isLink && !noted.Trouble && step.Step.Do != protocol.Drag {
			events = append(events, event)
		}
	}
	takeReads(math.MaxInt, nil)
	return events
}
