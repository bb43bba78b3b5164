package task

import (
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/task/journal"
	"github.com/tabhand/tabhand/internal/task/state"
	"github.com/tabhand/tabhand/internal/task/store"
)

// stepLog numbers a task's steps, journals them, and shows them to the Hubs and to its callers.
type stepLog struct {
	life     *life
	journal  *journal.Journal
	publish  func(protocol.Event)
	progress func(line string)
	// passed counts the steps of a list that will not be run again.
	passed atomic.Int64
	// shown is the count of steps that the Hubs know. The life's mutex guards it.
	shown int

	mu sync.Mutex
	// reason and tokens are what the model said and spent since the last step, for the timeline to show with the next.
	reason string
	tokens int
}

// next returns the task's next step, as started but not journalled.
func (l *stepLog) next() store.Step {
	task := l.life.view()
	l.mu.Lock()
	defer l.mu.Unlock()
	return store.Step{StepView: protocol.StepView{
		TaskID: task.ID, Number: task.Steps + 1, Reason: l.reason, Tokens: l.tokens, Status: protocol.StepStarted, At: time.Now().UnixMilli(),
	}}
}

// start journals a step as started, if the task's state allows it. Nothing may be sent for it otherwise.
func (l *stepLog) start(kind state.Kind, step store.Step) error {
	err := l.life.sendStep(state.Event{Kind: kind, Number: step.Number}, func() error {
		if err := l.journal.Start(step); err != nil {
			return unjournalled{err}
		}
		return nil
	})
	if err == nil {
		l.show(step)
	}
	return err
}

// unjournalled is the journal's refusal of a step, as against the state's.
type unjournalled struct{ error }

// finish journals a step's outcome, and reports whether that is stored already.
func (l *stepLog) finish(step store.Step) bool {
	stored := l.journal.Finish(step)
	step.Writes = l.journal.WritesOf(step.TaskID, step.Number)
	_ = l.life.send(state.Event{Kind: state.FinishStep, Number: step.Number}) // A task does not end while a step has its turn.
	l.progress(stepLine(step.StepView))
	l.show(step)
	return stored
}

func (l *stepLog) show(step store.Step) {
	l.mu.Lock()
	l.reason, l.tokens = "", 0
	l.mu.Unlock()
	l.life.inOrder(func(task record) {
		event := protocol.Event{Steps: []protocol.StepView{step.StepView}}
		if l.shown < task.Steps {
			l.shown, event.Tasks = task.Steps, []protocol.TaskView{task.TaskView}
		}
		l.publish(event)
	})
}

func (l *stepLog) noteReason(reason string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.reason = reason
}

// spend counts the model's tokens, and returns those that no step has shown yet.
func (l *stepLog) spend(tokens int) int {
	l.life.update(func(record *store.Task) { record.Tokens += tokens })
	l.mu.Lock()
	defer l.mu.Unlock()
	l.tokens += tokens
	return l.tokens
}

// startStep is stepLog.start, and stops the task if the journal cannot be written.
func (t *Task) startStep(kind state.Kind, step store.Step) error {
	err := t.steps.start(kind, step)
	if refusal, ok := errors.AsType[unjournalled](err); ok {
		return t.giveUp(t.unwritable(refusal.error))
	}
	return err
}
