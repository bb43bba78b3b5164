package journal

import (
	"errors"
	"time"

	"go.uber.org/zap"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/task/store"
)

// Start stores a step as started. Nothing may be sent for it otherwise.
func (j *Journal) Start(step store.Step) error {
	if err := j.CatchUp(); err != nil {
		return err
	}
	return j.store.SaveStep(step)
}

// Finish stores a step's outcome, now or later, and reports whether it is stored already.
func (j *Journal) Finish(step store.Step) bool {
	j.mu.Lock()
	j.steps = append(j.steps, step)
	j.mu.Unlock()
	err := j.CatchUp()
	if err != nil {
		j.log.Error("cannot journal an outcome", zap.String("task", step.TaskID), zap.Error(err))
	}
	return err == nil
}

// Settled returns a step with its outcome.
func Settled(step store.Step, outcome protocol.Outcome) store.Step {
	step.Settle(outcome)
	step.Millis = time.Now().UnixMilli() - step.At
	return step
}

// SettleLate gives its outcome to a step whose order had been given up, unless it has one.
func (j *Journal) SettleLate(outcome protocol.Outcome) error {
	if err := j.CatchUp(); err != nil {
		return err
	}
	step, err := j.store.Step(outcome.TaskID, outcome.Order, outcome.Index)
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	if err != nil || step.Status != protocol.StepUnknown && step.Status != protocol.StepStarted {
		return err
	}
	step = Settled(step, outcome)
	if err = j.store.SaveStep(step); err == nil {
		j.publish(protocol.Event{Steps: []protocol.StepView{step.StepView}})
	}
	return err
}

// KeepThumbnail stores the picture of the page after a step.
func (j *Journal) KeepThumbnail(picture protocol.Picture) {
	err := j.store.SaveThumbnail(picture.TaskID, picture.Order, picture.Index, picture.Image)
	var step store.Step
	if err == nil {
		step, err = j.store.Step(picture.TaskID, picture.Order, picture.Index)
	}
	if err != nil {
		j.log.Debug("cannot keep a thumbnail", zap.String("task", picture.TaskID), zap.Error(err))
	} else if step.Status != protocol.StepStarted { // Otherwise its outcome is being journalled just now.
		j.publish(protocol.Event{Steps: []protocol.StepView{step.StepView}})
	}
}

// Last returns a task's last steps for showing, oldest first. A negative limit means all.
func (j *Journal) Last(id string, limit int) []store.Step {
	steps, err := j.store.Steps(id, limit)
	if err != nil {
		j.log.Warn("cannot read the journal", zap.String("task", id), zap.Error(err))
	}
	return steps
}
