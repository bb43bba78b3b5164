package task

import (
	"context"
	"path/filepath"
	"strings"
	"testing"

	"go.uber.org/zap"

	"github.com/tabhand/tabhand/bridge"
	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/agent"
	"github.com/tabhand/tabhand/internal/agent/model/modeltest"
	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/skill"
	"github.com/tabhand/tabhand/internal/task/state"
	"github.com/tabhand/tabhand/internal/task/store"
	"github.com/tabhand/tabhand/internal/tool"
)

type noHubs struct{ Hubs }

func (noHubs) Connected() []*bridge.Hub { return nil }

// pageThat stands in for a Hub: it ends each step as told, and notes their verbs.
type pageThat struct {
	ends protocol.Ending
	did  []protocol.Verb
}

func (p *pageThat) Run(_ context.Context, actions []protocol.Action, _ protocol.Look) (protocol.Report, error) {
	report := protocol.Report{URL: "https://a.test/", Page: &protocol.Page{}}
	for _, action := range actions {
		p.did, report.Outcomes = append(p.did, action.Step.Do), append(report.Outcomes, protocol.Outcome{Ending: p.ends, Note: string(p.ends)})
		if p.ends != protocol.EndDone {
			break
		}
	}
	return report, nil
}

func newTestTask(t *testing.T, asked spec, from store.Source, on *pageThat) *Task {
	t.Helper()
	home := config.Home(t.TempDir())
	stored, err := store.Open(filepath.Join(string(home), "tabhand.db"))
	must(t, err)
	shared := newServices(Options{Store: stored, Log: zap.NewNop(), Home: home})
	shared.hubs = noHubs{}
	t.Cleanup(func() {
		shared.workers.close()
		must(t, stored.Close())
	})
	task, err := newRegistry(shared).create(tool.Request{}, asked, from, false)
	must(t, err)
	task.page = newPage(shared, on)
	return task
}

func runToRest(t *testing.T, task *Task, settings config.Settings) record {
	t.Helper()
	must(t, task.start(settings, "client"))
	reach(t, task.life, func(s state.State) bool { return s.Phase == state.Ended || s.Phase == state.Idle })
	return task.life.view()
}

func TestAListEndsAsItsStepsDo(t *testing.T) {
	steps := []protocol.Step{{Do: protocol.Click, Target: "Pay"}, {Do: protocol.Back}}
	for ending, want := range map[protocol.Ending]protocol.State{protocol.EndDone: protocol.Completed, protocol.EndFailed: protocol.Failed} {
		if ended := runToRest(t, newTestTask(t, spec{Steps: steps}, store.FromList, &pageThat{ends: ending}), config.Settings{}); ended.State != want {
			t.Errorf("steps that end as %s leave it %s: %s", ending, ended.State, ended.Summary)
		}
	}
}

func TestAReplayThatStopsIsHandedToItsCaller(t *testing.T) {
	click := protocol.Step{Do: protocol.Click, Target: "Pay"}
	var asked spec
	asked.Steps, asked.Replay = newReplay([]skill.Move{{Action: &protocol.Action{Step: click}}}, skill.Skill{Script: &skill.Script{Steps: []skill.Step{{Step: click}}}})
	task := newTestTask(t, asked, store.FromList, &pageThat{ends: protocol.EndFailed})
	if now := runToRest(t, task, config.Settings{}); now.Source != store.FromCaller || !strings.Contains(task.tell(now).lead, "stopped at step 1") {
		t.Errorf("got %+v", task.tell(now))
	}
}

func TestAModelDrivesUntilItFinishes(t *testing.T) {
	server := modeltest.Start(t, modeltest.Anthropic, modeltest.Sequence(
		modeltest.Call("browser_click", map[string]any{"target": "Pay"}), modeltest.Finish(true, "Paid."),
	))
	on := &pageThat{ends: protocol.EndDone}
	task := newTestTask(t, spec{Brief: agent.Brief{Goal: "Pay"}, budget: budget{MaxSteps: 5}}, store.FromModel, on)
	if ended := runToRest(t, task, config.Settings{Model: server.Model()}); ended.Summary != "Paid." || len(on.did) != 1 {
		t.Errorf("it did %v, and ended as %+v", on.did, ended)
	}
}

func TestACallerDrivesUntilItFinishes(t *testing.T) {
	on := &pageThat{ends: protocol.EndDone}
	task := newTestTask(t, spec{}, store.FromCaller, on)
	caller, c := callerSource{task.others}, call{TaskID: task.id, progress: func(string) {}}
	c.Tool, c.Args = "browser_click", []byte(`{"target":"Pay"}`)
	_, err := caller.use(t.Context(), c)
	must(t, err)
	c.Args = []byte(`{"success":true,"summary":"Paid."}`)
	if told, err := caller.finish(t.Context(), c); err != nil || told.task.State != protocol.Completed || len(on.did) != 1 {
		t.Errorf("it did %v, and ended as %+v, %v", on.did, told, err)
	}
}
