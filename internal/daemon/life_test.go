package daemon

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/tool"
)

// failList runs a list of one step that fails, and returns its task's id.
func (s *scene) failList(step args) string {
	s.Helper()
	pending := s.start(tool.ExecuteTask, args{"task": "pay", "steps": []args{step}})
	order := s.takeOrder()
	s.send(protocol.Outcome{TaskID: order.TaskID, Order: order.ID, Ending: protocol.EndFailed, Failure: protocol.FailTargetMissing, Note: "not there"})
	s.report(order)
	s.release()
	s.want(pending, "Task failed.")
	return order.TaskID
}

// interruptList loses the Hub in the first step of a list, and returns the id of the task that then waits.
func (s *scene) interruptList(steps ...args) string {
	s.Helper()
	pending := s.start(tool.ExecuteTask, args{"task": "pay", "steps": steps})
	first := s.takeOrder()
	s.intend(first, 0, protocol.Subject{Role: "button", Name: "Pay"})
	s.replaceHub()
	s.report(s.takeOrder())
	s.want(pending, "Task waiting.", "resume_task goes on with step 2")
	return first.TaskID
}

func TestALookLeavesAFailedTaskAsItIs(t *testing.T) {
	s := newScene(t, config.Model{}, 0)
	s.connect()
	id := s.failList(args{"do": "click", "target": "Pay"})
	look := s.start("browser_snapshot", args{"task_id": id})
	s.report(s.takeOrder())
	s.want(look, "Page: http://127.0.0.1:1/")
	s.want(s.start(tool.GetStatus, args{"task_id": id}), "Task failed.", "not there")

	resumed := s.start(tool.ResumeTask, args{"task_id": id})
	again := expect[protocol.Order](s)
	s.intend(again, 0, protocol.Subject{Role: "button", Name: "Pay"})
	s.succeedFirst(again)
	s.report(again)
	s.release()
	s.want(resumed, "Task completed.")
}

func TestAStepAfterALookTakesTheTaskOver(t *testing.T) {
	s := newScene(t, config.Model{}, 0)
	s.connect()
	id := s.failList(args{"do": "click", "target": "Pay"})
	look := s.start("browser_snapshot", args{"task_id": id})
	s.report(s.takeOrder())
	s.want(look)

	click := s.start("browser_click", args{"task_id": id, "target": "e1"})
	order := expect[protocol.Order](s) // In the loop that gave the ref.
	s.intend(order, 0, protocol.Subject{Role: "button", Name: "Pay"})
	s.succeedFirst(order)
	s.report(order)
	s.want(click)
	s.want(s.start(tool.GetStatus, args{"task_id": id}), "Task waiting.", "You drive this task")
}

func TestALookLeavesAnInterruptedListAsItIs(t *testing.T) {
	s := newScene(t, config.Model{}, 0)
	s.connect()
	id := s.interruptList(args{"do": "click", "target": "Pay"}, args{"do": "click", "target": "Close"})
	look := s.start("browser_snapshot", args{"task_id": id})
	s.report(expect[protocol.Order](s))
	s.want(look)
	s.want(s.start(tool.GetStatus, args{"task_id": id}), "resume_task goes on with step 2")
}

func TestEachClientUploadsFromItsOwnWorkspace(t *testing.T) {
	upload := args{"do": "upload", "target": "File", "files": []string{"note.txt"}}
	for name, second := range map[string]func(s *scene, other config.Config){
		"resuming a list": func(s *scene, other config.Config) {
			s.callAs(other, tool.ResumeTask, args{"task_id": s.interruptList(args{"do": "click", "target": "Pay"}, upload)})
		},
		"driving another's task": func(s *scene, other config.Config) {
			s.callAs(other, "browser_act", args{"task_id": s.browsing(), "steps": []args{upload}})
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, config.Model{}, 0)
			s.connect()
			other := s.config
			other.Settings.Workspace = t.TempDir()
			s.must(os.WriteFile(filepath.Join(s.config.Settings.Workspace, "note.txt"), []byte("first"), 0o600))
			s.must(os.WriteFile(filepath.Join(other.Settings.Workspace, "note.txt"), []byte("second"), 0o600))
			second(s, other)
			if sent := string(expect[protocol.Order](s).Actions[0].Uploads[0].Data); sent != "second" {
				t.Errorf("the %s client's file was sent", sent)
			}
		})
	}
}

func TestAScreenshotThatComesAfterAStopIsKept(t *testing.T) {
	s := newScene(t, config.Model{}, 0)
	s.connect()
	id := s.browsing()
	s.want(s.start(tool.StopTask, nil), "Task stopped.")
	if permission := s.asked(id, "http://127.0.0.1:1/", protocol.PurposeRead); !permission.Allow {
		t.Fatalf("the Hub may not take the picture: %s", permission.Reason)
	}
	s.send(protocol.Result{TaskID: id, Screenshot: &protocol.Image{Type: "image/png", Data: []byte("late")}})
	s.until(func() bool { return len(s.want(s.start(tool.GetStatus, args{"task_id": id})).Images) == 1 })
}

func TestStopsAndResumesAreHeardInTheirOrder(t *testing.T) {
	for want, kinds := range map[protocol.State][]protocol.RequestKind{
		protocol.Waiting: {protocol.RequestStop, protocol.RequestResume},
		protocol.Stopped: {protocol.RequestStop, protocol.RequestResume, protocol.RequestStop},
	} {
		t.Run(string(want), func(t *testing.T) {
			s := newScene(t, config.Model{}, 0)
			s.connect()
			id := s.browsing()
			for i, kind := range kinds {
				s.send(protocol.Request{ID: i + 1, Kind: kind, TaskID: id})
			}
			var states []protocol.State
			for len(states) < len(kinds) {
				for _, task := range expect[protocol.Event](s).Tasks {
					if task.State == protocol.Stopped || task.State == protocol.Waiting && len(states) > 0 {
						states = slices.Compact(append(states, task.State))
					}
				}
			}
			s.want(s.start(tool.GetStatus, args{"task_id": id}), "Task "+string(want))
		})
	}
}
