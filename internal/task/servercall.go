package task

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/mcp/broker"
	"github.com/tabhand/tabhand/internal/tool"
	"github.com/tabhand/tabhand/internal/tool/browser"
)

// CallServer answers a client's call of a server's tool. One that needs the person's approval becomes a task of one call.
func (m *Manager) CallServer(ctx context.Context, request tool.Request, server config.Server, offered broker.Tool, args json.RawMessage, progress func(line string)) tool.Result {
	step := m.serverStep(server, offered, args, request.Settings.Approvals, func(now broker.Progress) {
		progress(tool.Measure{Done: now.Done, Total: now.Total, Message: m.vault.Redact(now.Message)}.Line())
	})
	if !step.needsApproval {
		return step.run(ctx, nil)
	}
	// The task outlives this call, and so must not report to it.
	step = m.serverStep(server, offered, args, request.Settings.Approvals, nil)
	return m.tasks.asTask(ctx, call{Request: request, progress: progress}, step)
}

// serverStep is one call of a server's tool. Only a tool that says that it is destructive needs approval:
// most servers annotate nothing, and a person who is asked about every search stops reading.
func (s *services) serverStep(server config.Server, offered broker.Tool, args json.RawMessage, approvals config.Approvals, progress func(broker.Progress)) toolStep {
	var err error
	return toolStep{
		name: tool.OneLine(server.Name+"/"+offered.Name, 200), args: args,
		needsApproval: approvals.CoversActions() && offered.Destructive && !server.Approves(offered.Name),
		isUnknown:     func() bool { return errors.Is(err, broker.ErrUnknown) },
		run: func(ctx context.Context, _ *browser.View) (result tool.Result) {
			if result, err = s.Pool.Call(ctx, server, offered.Name, args, progress); err != nil {
				result = tool.Errorf("%s", sentence(err.Error()))
			}
			result.Text = s.vault.Redact(result.Text)
			if relayed := string(result.Relayed); s.vault.Redact(relayed) != relayed {
				result.Relayed = nil
			}
			return result
		},
	}
}
