package task

import (
	"context"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/agent"
	"github.com/tabhand/tabhand/internal/task/store"
	"github.com/tabhand/tabhand/internal/text/plaintext"
	"github.com/tabhand/tabhand/internal/tool"
	"github.com/tabhand/tabhand/internal/tool/browser"
	"github.com/tabhand/tabhand/internal/tool/toolbox"
)

// Box returns the toolbox that the daemon's clients and tasks share.
func (m *Manager) Box() *toolbox.Box { return m.box }

// CallTool answers a client's call of one of the toolbox's tools, whose arguments must fit its schema.
func (m *Manager) CallTool(ctx context.Context, request tool.Request, offered tool.Tool, progress func(line string)) tool.Result {
	needsApproval := offered.NeedsApproval(request.Args, request.Settings.Approvals)
	run := func(ctx context.Context, fetch Fetch) tool.Result {
		caller := toolbox.Caller{Owner: request.ClientID, Settings: request.Settings, Env: request.Env, Tied: needsApproval, Fetch: forDocuments(fetch)}
		return m.box.Call(ctx, caller, offered, request.Args)
	}
	switch {
	case offered.NeedsBrowser(request.Args):
		return m.WithFetch(ctx, request, progress, run)
	case !needsApproval:
		return run(ctx, nil)
	}
	result, err := m.asTask(ctx, call{Request: request, progress: progress}, toolStep{
		name: offered.Name, args: request.Args, needsApproval: true,
		run: func(ctx context.Context, _ *browser.View) tool.Result { return run(ctx, nil) },
	})
	if err != nil {
		return failure(offered.Name, err)
	}
	return result
}

// asTask makes a client's call a task of that one step. Nothing ever resumes such a task, so the call runs at most once.
func (m *Manager) asTask(ctx context.Context, c call, step toolStep) (tool.Result, error) {
	m.admitting.Lock()
	t, err := m.create(c.Request, spec{Brief: agent.Brief{Goal: clip(describeTool(m.toolUse(step)), 120)}}, store.FromCall, false)
	if err == nil {
		t.mu.Lock()
		t.driven = true
		t.mu.Unlock()
	}
	m.admitting.Unlock()
	if err != nil {
		return tool.Result{}, err
	}
	c.HeldUp = c.Tool
	result, err := m.await(ctx, c, t.id, defaultWait, func() error {
		m.spawn(t, func() { t.endWith(t.useTool(t.ctx, step)) })
		return nil
	})
	if _, waits := tool.ApprovalOf(result.Task); !waits || c.WillAsk || hasStatus(c.Request) {
		return advise(c.Request, result), err
	}
	// This client cannot come back for the result, so its call waits for as long as one may.
	result, err = m.await(ctx, c, t.id, defaultWait, nil)
	return advise(c.Request, result), err
}

// endWith ends a task of one call with that call's result.
func (t *Task) endWith(own tool.Result) {
	const summaryRunes = 2000
	if t.ctx.Err() != nil { // Whoever stopped the task ends it.
		return
	}
	summary := plaintext.Shorten(own.Text, summaryRunes)
	if err := t.manager.Store.Attach(t.id, store.CallResult, own); err != nil {
		summary += "\nThe whole result could not be kept: " + sentence(err.Error())
	}
	if own.IsError {
		t.end(protocol.Failed, summary)
	} else {
		t.end(protocol.Completed, summary)
	}
}

// callResult returns what the tool of an ended task of one call gave, or else how the task ended.
func (m *Manager) callResult(record store.Task) (own tool.Result) {
	if m.Store.Attached(record.ID, store.CallResult, &own) != nil {
		return tool.Result{Text: record.Summary, IsError: record.State != protocol.Completed}
	}
	return own
}

// ownResult returns the result of an ended task of one call as the tool gave it, if that is what a caller awaits.
func (m *Manager) ownResult(c call, record store.Task) (tool.Result, bool) {
	if c.HeldUp == "" || record.Source != store.FromCall || !record.State.Ended() {
		return tool.Result{}, false
	}
	return m.callResult(record), true
}

// callStopped words the end of a task of one call that did not get to its own.
func (m *Manager) callStopped(id string) string {
	for _, step := range m.lastSteps(id, 1) {
		if step.Status == protocol.StepDone {
			return "The call was done, but its task was stopped before the result was kept."
		}
		if step.Tool != nil && step.Tool.Approved {
			return "The call was stopped while it ran, and is never resumed."
		}
	}
	return "The call was not run, because its task was stopped before the person had allowed it. Send it again only if they want it."
}
