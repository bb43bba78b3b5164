package task

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"strings"
	"time"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/agent"
	"github.com/tabhand/tabhand/internal/agent/model"
	"github.com/tabhand/tabhand/internal/task/store"
	"github.com/tabhand/tabhand/internal/tool"
	"github.com/tabhand/tabhand/internal/tool/browser"
)

//go:embed prompt.md
var browserRole string

// runModel lets the configured model drive.
func (t *Task) runModel() (protocol.State, string, error) {
	client, err := model.New(t.currentSettings().Model, t.log)
	if err != nil {
		return "", "", err
	}
	defer client.Close()
	conversation := agent.Agent{
		Model: t.conversing(client), Brief: t.spec.Brief,
		Limits:  agent.Limits{MaxSteps: t.spec.MaxSteps, MaxTokens: t.spec.MaxTokens, MaxTime: time.Duration(t.spec.MaxSeconds * float64(time.Second))},
		Budget:  agent.Budget{MaxNodes: t.spec.MaxNodeSize, MaxTokens: t.spec.MaxTokenSize},
		Journal: conversationJournal{t.manager.Store, t.id}, CacheKey: t.id,
		News: t.news, Replied: t.replied, Spent: t.spent, Progress: t.progress, Waited: t.timeWaits(), Forgot: t.forgetPage,
	}
	equip := t.equipForBrowser
	if t.spec.Server != "" {
		equip = t.equipForServer
	}
	if err := equip(&conversation); err != nil {
		return "", "", err
	}
	t.logCalls(conversation.Tools)
	ending, err := conversation.Run(t.ctx)
	switch {
	case err != nil:
		return "", "", err
	case ending.Verdict == agent.Succeeded:
		return protocol.Completed, ending.Summary, nil
	case ending.Verdict == agent.GaveUp:
		return protocol.Failed, ending.Summary, nil
	}
	return protocol.Stopped, ending.Summary + "\n" + t.manager.recentSteps(t.id) + "resume_task continues it.", nil
}

func (t *Task) modelTools() []agent.Tool {
	var offered []agent.Tool
	for _, definition := range tool.In(tool.BrowserSet) {
		bound := agent.Bind(definition.Without("task_id"), func(ctx context.Context, args json.RawMessage) tool.Result {
			return t.browseForModel(ctx, definition.Name, args)
		})
		bound.Shows, bound.Waits = pageSight, waitsOnPage
		offered = append(offered, bound)
	}
	return append(offered, t.askUserTool())
}

func (t *Task) browseForModel(ctx context.Context, toolName string, args json.RawMessage) tool.Result {
	return untrusted(t.browse(ctx, func(view *browser.View) tool.Result { return view.Call(ctx, toolName, args) }))
}

// news holds the model back while the task is paused or queued, and then says what the person did.
func (t *Task) news(ctx context.Context) ([]agent.News, error) {
	if _, err := t.awaitUnpaused(ctx); err != nil {
		return nil, err
	}
	news := t.afterRestart(ctx)
	if t.takeHandled() {
		news = append(news, agent.News{Text: handedBack + " This is how it looks now:\n" + t.browseForModel(ctx, "browser_snapshot", []byte("{}")).Text})
	}
	for _, correction := range t.pendingCorrections() {
		news = append(news, agent.News{Text: correction, FromPerson: true, Heard: t.correctionHeard})
	}
	return news, nil
}

// thought is what the model said and spent since the last step, for the timeline to show with the next.
type thought struct {
	reason string
	tokens int
}

func (t *Task) replied(reply model.Reply) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.thought.reason = clip(cmp.Or(strings.TrimSpace(reply.Message.Text), reply.Reasoning), 400)
}

func (t *Task) spent(tokens int) {
	t.update(func(record *store.Task) {
		record.Tokens += tokens
		t.thought.tokens += tokens
	})
}

// role is the system prompt, with what the guard will let this task do.
func (t *Task) role() string {
	role := browserRole
	if len(t.spec.Sites) > 0 {
		role += "\nThis task may use only these sites: " + strings.Join(t.spec.Sites, ", ") + ".\n"
	}
	stored, _ := t.manager.vault.List() // Without the list, a secret that the task names still works.
	for i, secret := range stored {
		role += either(i == 0, "\nStored secrets:\n", "") + "- {{secret:" + secret.Name + "}} for " + secret.Site + "\n"
	}
	return role
}
