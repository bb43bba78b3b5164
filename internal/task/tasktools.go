package task

import (
	"context"

	"github.com/tabhand/tabhand/internal/tool"
)

// taskCall is what the task tools run on.
type taskCall struct {
	manager *Manager
	call    call
}

var _ tool.TaskCall = taskCall{}

func (x taskCall) Execute(ctx context.Context) (tool.Result, error) {
	return x.manager.executeTask(ctx, x.call)
}

func (x taskCall) Status(ctx context.Context) (tool.Result, error) {
	return x.manager.getStatus(ctx, x.call)
}

func (x taskCall) Stop(ctx context.Context) (tool.Result, error) {
	return x.manager.stopTask(ctx, x.call)
}

func (x taskCall) Resume(ctx context.Context) (tool.Result, error) {
	return x.manager.resumeTask(ctx, x.call)
}

func (x taskCall) Finish(ctx context.Context) (tool.Result, error) {
	return x.manager.finishTask(ctx, x.call)
}
