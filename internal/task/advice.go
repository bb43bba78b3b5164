package task

import (
	"cmp"
	"strings"

	"github.com/tabhand/tabhand/internal/tool"
)

// The ways in which a live task's result points to get_status.
const (
	thenPoll       = "Tell them, then call get_status with this task_id and wait_seconds."
	pollRunning    = "Call get_status with this task_id and wait_seconds for the result; do not send the task again."
	pollHeldUp     = ", and get_status gives its result."
	pollAfterwards = "; get_status gives its result."
)

func hasStatus(request tool.Request) bool {
	status, _ := tool.Named(tool.GetStatus)
	return tool.Check(request.Settings, status) == nil
}

// advise rewords a live task's result for a client that does not have get_status.
func advise(request tool.Request, result tool.Result) tool.Result {
	if result.Task == nil || result.Task.State.Ended() || hasStatus(request) {
		return result
	}
	reworded := strings.NewReplacer(thenPoll, "Tell them.", pollRunning, "Do not send it again.", pollHeldUp, ".", pollAfterwards, ".").Replace(result.Text)
	if reworded == result.Text {
		return result
	}
	result.Text = reworded
	if offered, _ := tool.Named(cmp.Or(request.HeldUp, request.Tool)); offered.Set == tool.BrowserSet || offered.Set == tool.DocumentSet {
		return withNote(result, "Once it has gone on, its result comes with your next call that uses the browser.")
	}
	return withNote(result, "get_status is off for this client, so only the person will see the result, with `tabhand tasks show "+result.Task.ID+"`.")
}
