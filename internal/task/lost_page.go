package task

import (
	"context"
	"strings"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/task/store"
)

// plansAhead reports whether the task's next steps were chosen by no one who sees the page now: it
// runs a list, or is only being looked at.
func (t *Task) plansAhead() bool {
	source := t.source()
	return source != store.FromModel && source != store.FromCaller || !t.life.now().Acts()
}

// afterLoss keeps steps that were meant for a lost page from running on another, such as the same form
// with its fields empty. A driver who can decide anew gets the page back, if loading it can do nothing twice.
func (l *link) afterLoss(ctx context.Context, past *protocol.Report, actions []protocol.Action) {
	t := l.task
	rest := remaining(actions, past.Outcomes)
	if len(rest) > 0 && rest[0].Step.OpensPage() {
		return
	}
	if len(rest) > 0 {
		past.Outcomes = append(past.Outcomes, protocol.NotRun(protocol.FailPageLost, "not run, because the page that it was meant for is lost"))
	}
	notice := "The task's page was lost with its tab or its browser, and so was anything typed into it."
	if !t.plansAhead() {
		record := t.life.view()
		if l.reopen(ctx, record.URL) {
			notice += " The address at which it was last seen was opened again; that shows nothing of what became of later steps."
		} else if strings.HasPrefix(record.URL, "http") {
			notice += " It was last seen at " + clip(record.URL, 500) + ", which was not loaded again, since that might repeat an action."
		}
		t.recovery.setPageLost(false)
	}
	past.Notices = append(past.Notices, notice)
}

// reopen opens an address again, if the Hub that last saw it called it reloadable.
func (l *link) reopen(ctx context.Context, address string) bool {
	if address == "" || address != l.task.recovery.get().Reloadable {
		return false
	}
	report, err := l.try(ctx, []protocol.Action{{Step: protocol.Step{Do: protocol.Navigate, URL: address}}}, protocol.Look{Kind: protocol.LookNone})
	if err != nil {
		l.bind(l.current(), false)
	}
	return err == nil && len(report.Outcomes) == 1 && report.Outcomes[0].Ending == protocol.EndDone
}
