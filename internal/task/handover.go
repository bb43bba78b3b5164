package task

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/guard/secrets"
	"github.com/tabhand/tabhand/internal/skill"
	"github.com/tabhand/tabhand/internal/task/store"
)

// handOver is where and why a replay stopped.
type handOver struct {
	// At is the index of the step that stopped it, and After the number of the last journalled one.
	At    int    `json:"at"`
	After int    `json:"after"`
	Why   string `json:"why"`
	// Doubts names the earlier steps that may not have happened.
	Doubts      string `json:"doubts,omitempty"`
	Interrupted bool   `json:"interrupted,omitempty"`
	// Sent means that the step failed after its input had gone out.
	Sent bool   `json:"sent,omitempty"`
	Page string `json:"page"`
	// barred means that the guard refused the step, which is no reason to try another way.
	barred bool
}

func (h *handOver) after() int {
	if h == nil {
		return 0
	}
	return h.After
}

// errPassedOn ends the driving of a task that now waits for its next driver.
var errPassedOn = errors.New("the task has been passed on")

func (t *Task) handedOver() (over *handOver) {
	if t.spec.Replay != nil {
		t.withTrail(func(kept *trail) bool { over = kept.HandOver; return false })
	}
	return over
}

// stopReplay ends, interrupts or hands over a replay that cannot go on.
func (t *Task) stopReplay(stop *handOver) (protocol.State, string, error) {
	stop.Why = strings.ReplaceAll(stop.Why, protocol.ExactPrefix, "")
	seen := fmt.Sprintf("%sThe skill %s stopped at step %d: %s", stop.Doubts, t.spec.Replay.Name, stop.At+1, sentence(stop.Why))
	if err := cmp.Or(t.ctx.Err(), t.setbackOf(t.spec.Steps, seen)); err != nil {
		return "", "", err
	}
	if stop.barred {
		return protocol.Failed, seen + "\n" + either(stop.Sent, notRepeated, "If that is mended, resume_task goes on from this step."), nil
	}
	for _, password := range t.passwordParams() {
		t.notePassword(password, true)
	}
	if gathered := t.gathered(); gathered != "" {
		stop.Why += "\nRead before that:\n" + gathered
	}
	record, _ := t.snapshot()
	stop.After, stop.Page = record.Steps, t.showPage()
	t.withTrail(func(kept *trail) bool { kept.HandOver = stop; return true })
	t.progress(fmt.Sprintf("The skill stopped at step %d, and is handed over", stop.At+1))
	return t.passOn()
}

// passOn gives the task to the model, or else to its caller.
func (t *Task) passOn() (protocol.State, string, error) {
	if !t.currentSettings().Model.IsSet() && t.manager.modelHashOf(t.id) != "" {
		settings, err := t.manager.settingsOf(t.id)
		if err != nil {
			return "", "", err
		}
		if !settings.Model.IsSet() {
			t.awaitModel()
			return "", "", errPassedOn
		}
		t.configure(settings)
	}
	if t.currentSettings().Model.IsSet() {
		t.update(func(record *store.Task) { record.Source = store.FromModel })
		t.forgetPage("")
		return t.runModel()
	}
	var client string
	t.update(func(record *store.Task) { record.Source, t.driven, client = store.FromCaller, false, record.ClientID })
	t.manager.setOpen(client, t)
	t.awaitCaller()
	return "", "", errPassedOn
}

// handOverText tells whoever takes over what is done and what is left.
func (t *Task) handOverText(over *handOver, why string) string {
	plan := t.spec.Replay
	steps := plan.Script.Steps
	text := fmt.Sprintf("The skill %s (%s) was being replayed, and stopped at step %d:\n%s\n%s", plan.Name, plan.Purpose, over.At+1, why, over.Doubts)
	if over.At > 0 {
		text += "\nThese steps have run. Do not repeat them:\n" + skill.Numbered(steps[:over.At], 1)
	}
	if steps[over.At].Do == skill.Expect {
		text += "The last of them did not end as it used to. It may have taken effect all the same: check before you do it again.\n"
	}
	if over.Sent {
		text += fmt.Sprintf("The input of step %d was sent before it failed, and may have taken effect: check before you do it again.\n", over.At+1)
	}
	left, passwords := skill.Numbered(steps[over.At:], over.At+1), t.passwordParams()
	text = secrets.Hide(text, passwords, hiddenText) + "\nThese are left, as they were recorded:\n" + left
	for _, name := range slices.Sorted(maps.Keys(t.spec.Params)) {
		// A password is told only to a driver that has yet to type it.
		if value := t.spec.Params[name]; !slices.Contains(passwords, value) || strings.Contains(left, "{{"+name+"}}") {
			text += fmt.Sprintf("{{%s}} is %q\n", name, t.manager.vault.Redact(value))
		}
	}
	return text + "\nLook at the page, and do what is left as the page now wants it. If you succeed, your steps repair the skill."
}

// awaitModel leaves a handed-over replay as a crash leaves a model's task: waiting for its key.
func (t *Task) awaitModel() {
	t.update(func(record *store.Task) { record.Source = store.FromModel })
	t.stand(func(s *standing) {
		s.interrupted = "The skill stopped, and its model's key was lost when the daemon ended. The model takes over at the next call from a client that has its settings. " + takeOver
		t.driven, t.orphaned = false, true
	})
	t.recoverByItself() // The key may have come just now.
}
