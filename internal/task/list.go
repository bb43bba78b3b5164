package task

import (
	"context"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/tool"
	"github.com/tabhand/tabhand/internal/tool/browser"
)

// runList runs the steps that the journal does not show as done, or as possibly done.
func (t *Task) runList() (protocol.State, string, error) {
	passed, doubts, err := t.placeInList(t.spec.Steps)
	if err != nil {
		return "", "", err
	}
	rest := t.spec.Steps[min(passed, len(t.spec.Steps)):]
	result := t.browse(t.ctx, func(view *browser.View) tool.Result {
		if len(rest) == 0 {
			return lookAt(t.ctx, view)
		}
		return view.Act(t.ctx, rest)
	})
	switch {
	case result.IsError:
		return protocol.Failed, doubts + result.Text + "\n\nTo carry on from this page, give this task_id to the browser tools.", t.setbackOf(t.spec.Steps, result.Text)
	case doubts != "": // No one has seen that the list did its work.
		return protocol.Stopped, doubts + "The steps after it ran.\n" + result.Text, nil
	}
	return protocol.Completed, result.Text, nil
}

func (t *Task) setPassed(passed int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.passed = passed
}

func (t *Task) showPage() string {
	return t.browse(t.ctx, func(view *browser.View) tool.Result { return lookAt(t.ctx, view) }).Text
}

func lookAt(ctx context.Context, view *browser.View) tool.Result {
	return view.Call(ctx, "browser_snapshot", []byte("{}"))
}
