package journal

import (
	"errors"
	"math"

	"go.uber.org/zap"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/task/store"
)

// KeepReceipt stores a write's receipt. A write may leave only once that has succeeded.
func (j *Journal) KeepReceipt(receipt store.Receipt) error {
	if err := j.store.SaveReceipt(receipt); err != nil {
		return err
	}
	// A step that is under way is published with its outcome.
	if step, err := j.store.NumberedStep(receipt.TaskID, receipt.Step); err == nil && (step.Status != protocol.StepStarted || receipt.Fate == protocol.FateHeld) {
		j.publish(protocol.Event{Steps: []protocol.StepView{step.StepView}})
	}
	return nil
}

// SettleWrite gives a receipt the fate that the Hub saw, unless it has a surer one, and reports whether it did.
func (j *Journal) SettleWrite(end protocol.WriteEnd) (store.Receipt, bool) {
	receipt, err := j.store.Receipt(end.TaskID, end.ID)
	open := receipt.Fate == protocol.FateHeld || receipt.Fate == protocol.FateSent || receipt.Unanswered()
	// The debugger can go before the refusal of what it holds arrives.
	overtaken := !receipt.Left() && end.Fate == protocol.FateUnknown
	if err != nil || receipt.Fate == end.Fate || !open && !overtaken {
		return receipt, false
	}
	receipt.Fate, receipt.Status = end.Fate, end.Status
	if err := j.KeepReceipt(receipt); err != nil {
		j.log.Error("cannot journal what became of a write", zap.String("task", end.TaskID), zap.Error(err))
		j.mu.Lock()
		defer j.mu.Unlock()
		j.receipts = append(j.receipts, receipt)
	}
	return receipt, true
}

// DropHeld settles the writes that were held when the daemon last ended. A page sends none without its word.
func (j *Journal) DropHeld(taskID string) error {
	receipts, err := j.store.Receipts(taskID, 0, math.MaxInt32)
	for _, receipt := range receipts {
		if receipt.Fate == protocol.FateHeld {
			if receipt.Fate = protocol.FateRefused; receipt.Exposed {
				receipt.Fate = protocol.FateUnknown
			}
			err = errors.Join(err, j.store.SaveReceipt(receipt))
		}
	}
	return err
}

// WritesOf returns the receipts of a task's step.
func (j *Journal) WritesOf(taskID string, number int) (writes []protocol.Receipt) {
	receipts, err := j.store.Receipts(taskID, number, number)
	if err != nil {
		j.log.Warn("cannot read the receipts", zap.String("task", taskID), zap.Error(err))
	}
	for _, receipt := range receipts {
		writes = append(writes, receipt.Receipt)
	}
	return writes
}
