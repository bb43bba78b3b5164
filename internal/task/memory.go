package task

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/agent"
	"github.com/tabhand/tabhand/internal/task/store"
	"github.com/tabhand/tabhand/internal/tool"
	"github.com/tabhand/tabhand/internal/tool/browser"
)

// conversationJournal is a task's conversation in the store.
type conversationJournal struct {
	store  *store.Store
	taskID string
}

func (j conversationJournal) Append(entry json.RawMessage) error {
	return j.store.AppendMessage(j.taskID, entry)
}

func (j conversationJournal) Entries(after, limit int) ([]json.RawMessage, error) {
	return j.store.Messages(j.taskID, after, limit)
}

func (j conversationJournal) SaveCheckpoint(checkpoint json.RawMessage) error {
	return j.store.Attach(j.taskID, store.Memory, checkpoint)
}

func (j conversationJournal) Checkpoint() (json.RawMessage, error) {
	var checkpoint json.RawMessage
	err := j.store.AttachedIfAny(j.taskID, store.Memory, &checkpoint)
	return checkpoint, err
}

// freshNames are the refs and cursors that a reloaded page gets anew.
var freshNames = regexp.MustCompile(`\[e\d+\]|cursor "\w+"`)

// pageSight marks a result that holds a snapshot of the viewport, which the next such snapshot outdates.
// What was searched for or extracted is data, and stays.
func pageSight(_ json.RawMessage, result tool.Result) *agent.Sight {
	if result.LinesBeforeSnapshot == 0 {
		return nil
	}
	lines := strings.Split(result.Text, "\n")
	lasting := lines[:min(result.LinesBeforeSnapshot, len(lines))]
	return &agent.Sight{Subject: "page", Lasting: strings.Join(lasting, "\n") + pageEnd, Gist: freshNames.ReplaceAllString(result.Text, "")}
}

// waitsOnPage reports whether a call of browser_act holds a wait.
func waitsOnPage(args json.RawMessage) bool {
	var given struct{ Steps json.RawMessage }
	_ = json.Unmarshal(args, &given) // Other arguments hold no steps.
	steps, _ := browser.ParseSteps(given.Steps)
	return slices.ContainsFunc(steps, func(step protocol.Step) bool { return step.Do == protocol.Wait })
}

// forgetPage makes the next action show the whole viewport, since the model no longer has the snapshot
// that changes would refer to.
func (t modelSource) forgetPage(string) {
	t.browse(t.ctx, func(view *browser.View) tool.Result {
		view.Forget()
		return tool.Result{}
	})
}

// unfoldPage has the site's navigation shown again, since the snapshot that showed it may be one that the model lost.
func (t modelSource) unfoldPage() {
	t.browse(t.ctx, func(view *browser.View) tool.Result {
		view.Unfold()
		return tool.Result{}
	})
}
