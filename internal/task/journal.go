package task

import (
	"fmt"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/task/store"
)

func settle(step store.Step, outcome protocol.Outcome) store.Step {
	step.Settle(outcome)
	step.Millis = time.Now().UnixMilli() - step.At
	return step
}

// startStep journals a step as started. Nothing may be sent for it otherwise.
func (t *Task) startStep(step store.Step) error {
	err := t.manager.catchUp()
	if err == nil {
		err = t.manager.Store.SaveStep(step)
	}
	if err != nil {
		return t.giveUp(t.manager.unwritable(err))
	}
	t.showStep(step)
	return nil
}

// showStep counts a step and tells the Hubs. The count is stored with the task's next change, and a
// restart takes it from the journal.
func (t *Task) showStep(step store.Step) {
	t.mu.Lock()
	defer t.mu.Unlock()
	event := protocol.Event{Steps: []protocol.StepView{step.StepView}}
	if step.Number > t.record.Steps {
		t.record.Steps = step.Number
		event.Tasks = []protocol.TaskView{t.record.TaskView}
	}
	t.thought = thought{}
	t.manager.broadcast(event)
}

func (m *Manager) lastSteps(id string, limit int) []store.Step {
	steps, err := m.Store.Steps(id, limit)
	if err != nil {
		m.Log.Warn("cannot read the journal", zap.String("task", id), zap.Error(err))
	}
	return steps
}

// recentSteps lists a task's last few steps, a line each.
func (m *Manager) recentSteps(id string) string {
	const shown = 5
	var text strings.Builder
	for _, step := range m.lastSteps(id, shown) {
		text.WriteString(stepLine(step.StepView) + "\n")
	}
	return text.String()
}

// doubt warns, on a line of its own, if the outcome of a task's last step is not known.
func (m *Manager) doubt(id string) string {
	for _, step := range m.lastSteps(id, 1) {
		if step.Status == protocol.StepUnknown {
			return fmt.Sprintf("\nStep %d (%s) may have happened, and was not repeated. Check %s before doing it again.", step.Number, step.Text, either(step.Tool == nil, "the page", "its effect"))
		}
	}
	return ""
}
