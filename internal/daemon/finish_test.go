package daemon

import (
	"strings"
	"testing"

	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/tool"
)

func TestAnAnswerPastTheLimitIsRefusedAndTheTaskGoesOn(t *testing.T) {
	s := newScene(t, config.Model{}, 0)
	id := s.want(s.start(tool.ExecuteTask, args{"task": "Sum it up"}), "Task waiting.").Task.ID
	most := strings.Repeat("x", 512<<10)
	for _, answer := range []args{{"success": false, "summary": most + "x"}, {"success": true, "summary": "Done", "data": most}} {
		if refusal := <-s.start(tool.FinishTask, answer); !refusal.IsError || len(refusal.Text) > 500 || !strings.Contains(refusal.Text, "the limit is 512 KB") {
			t.Fatalf("got %.500s", refusal.Text)
		}
	}
	s.want(s.start(tool.FinishTask, args{"success": true, "summary": most}), "Task completed.", most, id)
}
