package daemon

import (
	"context"
	"database/sql"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/agent/model/modeltest"
	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/daemon/client"
	"github.com/tabhand/tabhand/internal/tool"
)

const password = "correct-horse"

func (s *scene) database() *sql.DB {
	s.Helper()
	db, err := sql.Open("sqlite", s.config.Home.Database()+"?_pragma=busy_timeout(60000)")
	s.must(err)
	s.Cleanup(func() { db.Close() })
	return db
}

// afterCrash starts another daemon on what this one would leave if it were killed now.
// Only the client has the model's key.
func (s *scene) afterCrash() *scene {
	s.Helper()
	home := newHome(s.T)
	_, err := s.database().Exec("VACUUM INTO ?", home.Database())
	s.must(err)
	if key, err := os.ReadFile(s.config.Home.DatabaseKeyFile()); err == nil {
		s.must(os.WriteFile(home.DatabaseKeyFile(), key, 0o600))
	}
	next := openScene(s.T, home, config.Model{}, time.Hour)
	next.config.Settings = s.config.Settings
	next.client.Close()
	next.client = client.New(next.config)
	return next
}

func (s *scene) wantNoStoredPassword() {
	s.Helper()
	var holders string
	s.must(s.database().QueryRow("SELECT coalesce(group_concat(name), '') FROM attachments WHERE instr(CAST(data AS TEXT), ?)", password).Scan(&holders))
	if holders != "" {
		s.Errorf("the password is stored in: %s", holders)
	}
}

func (s *scene) skillText(name string) (text string) {
	s.Helper()
	for _, file := range []string{"SKILL.md", "steps.yaml"} {
		data, err := os.ReadFile(filepath.Join(s.config.Home.SkillsDir(), name, file))
		s.must(err)
		text += string(data)
	}
	return text
}

func (s *scene) conclude(order protocol.Order, index int, outcome protocol.Outcome) {
	s.Helper()
	outcome.TaskID, outcome.Order, outcome.Index = order.TaskID, order.ID, index
	s.send(outcome)
	expect[protocol.Ack](s)
}

func passwordField() protocol.Subject {
	return protocol.Subject{Role: "textbox", Name: "Key", Password: true}
}

func noNodes(int) []protocol.Node { return nil }

func TestACutOffReplayIsJoinedWhateverBecameOfItsSkill(t *testing.T) {
	first := newScene(t, config.Model{}, time.Hour)
	first.writeSkill("pay", "", "- {do: click, target: Pay}\n")
	first.connect()
	first.start(tool.ExecuteTask, args{"skill": "pay"})
	order := first.takeOrder()
	first.intend(order, 0, protocol.Subject{Role: "button", Name: "Pay"})
	for _, steps := range []string{"- {do: click, target: Pay now}\n", "- {do: clik}\n"} {
		s := first.afterCrash()
		s.writeSkill("pay", "", steps)
		s.connect()
		s.want(s.start(tool.ExecuteTask, args{"skill": "pay", "wait_seconds": 0}), "joined its task", order.TaskID)
	}
}

func TestAStepThatFailedOnceSentIsNotResumed(t *testing.T) {
	for name, call := range map[string]args{"list": {"task": "pay", "steps": []args{{"do": "click", "target": "Pay"}}}, "replay": {"skill": "pay"}} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, config.Model{}, time.Hour)
			s.writeSkill("pay", "", "- {do: click, target: Pay}\n")
			s.connect()
			pending := s.start(tool.ExecuteTask, call)
			order := s.takeOrder()
			s.intend(order, 0, protocol.Subject{Role: "button", Name: "Pay"})
			s.conclude(order, 0, protocol.Outcome{Ending: protocol.EndFailedAfterInput, Failure: protocol.FailNotAllowed, Note: "clicked, but the page that it led to was blocked"})
			s.report(order)
			s.release()
			s.want(pending, "Task failed.")

			pending = s.start(tool.ResumeTask, args{"task_id": order.TaskID, "message": "not Bob"})
			s.send(protocol.Next{TaskID: expect[protocol.Execute](s).TaskID})
			s.release()
			s.want(pending, "Task failed.", "neither repeats it", "without a model")
		})
	}
}

func TestASentClickThatFailedStaysInTheSkill(t *testing.T) {
	s := newScene(t, config.Model{}, time.Hour)
	s.connect()
	s.want(s.start(tool.ExecuteTask, args{"task": "pay", "save_as": "pay"}), "Task waiting.")
	pending := s.start("browser_click", args{"target": "Pay"})
	order := s.takeOrder()
	s.intend(order, 0, protocol.Subject{Role: "button", Name: "Pay"})
	s.conclude(order, 0, protocol.Outcome{Ending: protocol.EndFailedAfterInput, Failure: protocol.FailNotAllowed})
	s.report(order)
	<-pending
	pending = s.start(tool.FinishTask, args{"success": true, "summary": "Paid"})
	s.release()
	s.want(pending, "Saved as the skill pay", `click "Pay") was sent but not seen to succeed`)
}

func TestAFollowUpLeavesTheSavedSkillAlone(t *testing.T) {
	model := modeltest.Start(t, modeltest.Chat, func(turn modeltest.Turn) modeltest.Answer {
		if path := map[int]string{0: "publish", 2: "delete"}[turn.Number]; path != "" {
			return modeltest.Call("browser_navigate", args{"url": "http://127.0.0.1:1/" + path})
		}
		return modeltest.Finish(true, "Done")
	})
	s := newScene(t, model.Model(), time.Hour)
	s.connect()
	pending := s.start(tool.ExecuteTask, args{"task": "publish", "save_as": "post", "params": args{"key": password}})
	s.must(s.hub.ShowPages(s.ctx, noNodes))
	id := s.want(pending, "Saved as").Task.ID
	s.wantNoStoredPassword()
	pending = s.start(tool.ResumeTask, args{"task_id": id, "message": "now delete it"})
	s.must(s.hub.ShowPages(s.ctx, noNodes))
	s.want(pending, "Task completed.")
	if text := s.skillText("post"); !strings.Contains(text, "/publish") || strings.Contains(text, "/delete") {
		t.Errorf("the skill became:\n%s", text)
	}
}

func TestACorrectionOutlastsAStopAndACrash(t *testing.T) {
	asked := make(chan struct{}, 1)
	held, release := context.WithCancel(t.Context())
	model := modeltest.Start(t, modeltest.Chat, func(turn modeltest.Turn) modeltest.Answer {
		select {
		case asked <- struct{}{}:
		default:
		}
		<-held.Done()
		return modeltest.Finish(strings.Count(string(turn.Body), "not Bob") == 1, "Done")
	})
	defer release()
	s := newScene(t, model.Model(), time.Hour)
	id := (<-s.start(tool.ExecuteTask, args{"task": "pay", "wait_seconds": 0})).Task.ID
	<-asked
	<-s.start(tool.ResumeTask, args{"task_id": id, "message": "not Bob", "wait_seconds": 0})
	next := s.afterCrash()
	s.want(s.start(tool.StopTask, args{"task_id": id}), "Task stopped.")
	release()
	for _, s := range []*scene{s, next} {
		if result := s.want(s.start(tool.ResumeTask, args{"task_id": id}), "Task completed."); strings.Contains(result.Text, "before anyone read") {
			t.Errorf("the correction was still pending:\n%s", result.Text)
		}
	}
}

// The crash comes in mid-order, and the task is then finished by its caller.
func TestASkillSavedAfterACrashHasItsChecksAndNoPassword(t *testing.T) {
	first := newScene(t, config.Model{}, time.Hour)
	first.connect()
	id := (<-first.start(tool.ExecuteTask, args{"task": "Sign in with " + password, "save_as": "in"})).Task.ID
	first.start("browser_act", args{"steps": []args{{"do": "click", "target": "e1"}, {"do": "type", "target": "e2", "text": password}}})
	order := first.takeOrder()
	first.intend(order, 0, protocol.Subject{Role: "button", Name: "Open"})
	first.conclude(order, 0, protocol.Outcome{Ending: protocol.EndDone, Trace: &protocol.Trace{
		From: "http://127.0.0.1:1/", URL: "http://127.0.0.1:1/door", Target: &protocol.Pin{Role: "button", Name: "Open", Placed: true, Contexts: []string{"Staff"}},
	}})
	first.intend(order, 1, passwordField())

	s := first.afterCrash()
	s.want(s.start(tool.FinishTask, args{"task_id": id, "success": true, "summary": "In"}), "Saved as the skill in")
	if text := s.skillText("in"); strings.Contains(text, password) || !strings.Contains(text, "in: Staff") || !strings.Contains(text, "/door") {
		t.Errorf("the skill is:\n%s", text)
	}
	timeline, err := s.client.Request(s.ctx, protocol.Request{Kind: protocol.RequestTimeline, TaskID: id})
	s.must(err)
	if goal := timeline.Tasks[0].Task; strings.Contains(goal, password) {
		t.Errorf("the timeline shows %q", goal)
	}
}

func TestACompletedReplayLeavesNoPassword(t *testing.T) {
	s := newScene(t, config.Model{}, time.Hour)
	s.writeSkill("in", "", "- {do: type, target: Key, text: '{{key}}'}\n- {do: manual, text: go on}\nparams: [key]\n")
	s.connect()
	pending := s.start(tool.ExecuteTask, args{"skill": "in", "params": args{"key": password}})
	order := s.takeOrder()
	s.intend(order, 0, passwordField())
	s.succeedFirst(order)
	s.report(order)
	s.report(expect[protocol.Order](s))
	if result := s.want(pending, "Task waiting.", "go on"); strings.Contains(result.Text, password) {
		t.Errorf("the hand-over tells a password that no step needs:\n%s", result.Text)
	}
	pending = s.start(tool.FinishTask, args{"success": true, "summary": "In"})
	s.release()
	s.want(pending, "Task completed.")
	s.wantNoStoredPassword()
}

func TestARecoveredReplayIsHandedToItsModel(t *testing.T) {
	model := modeltest.Start(t, modeltest.Chat, func(turn modeltest.Turn) modeltest.Answer {
		return modeltest.Finish(strings.Contains(turn.System, password), "The model took over")
	})
	first := newScene(t, model.Model(), time.Hour)
	// The next daemon looks for a browser at once, and must wait for the played Hub.
	idleBrowser, err := exec.LookPath("true")
	if err != nil {
		t.Skip(err)
	}
	first.config.Settings.LogModel, first.config.Settings.Browser.Path = true, idleBrowser
	first.writeSkill("in", "", "- {do: manual, text: go on}\n- {do: type, target: Password, text: '{{key}}'}\nparams: [key]\n")
	first.connect()
	first.callAs(first.config, tool.ExecuteTask, args{"skill": "in", "params": args{"key": password}})
	id := first.takeOrder().TaskID

	s := first.afterCrash()
	s.connect()
	s.report(s.takeOrder())
	keyless := s.config
	keyless.Settings.Model = config.Model{}
	s.want(s.callAs(keyless, tool.GetStatus, args{"task_id": id, "wait_seconds": 300}), "Task waiting.", "its model's key was lost")
	pending := s.start(tool.GetStatus, args{"task_id": id, "wait_seconds": 300})
	s.release()
	s.want(pending, "Task completed.", "The model took over")
	log, err := os.ReadFile(s.config.Home.ModelLog(id))
	s.must(err)
	if strings.Contains(string(log), password) {
		t.Error("the model's log shows the password")
	}
}
