package task

import (
	"context"
	"encoding/json"

	"github.com/tabhand/tabhand/internal/agent"
	"github.com/tabhand/tabhand/internal/agent/model"
	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/mcp/broker"
	"github.com/tabhand/tabhand/internal/mcp/broker/catalog"
	"github.com/tabhand/tabhand/internal/tool"
)

// serverTools give a task's model the tools of some servers, and of no others.
type serverTools struct {
	task *Task
	// only, if set, names the one server.
	only string
}

// catalog returns the servers as config.json has them now, so that an edit counts for a task that is running.
func (h serverTools) catalog() (catalog.Catalog, error) {
	home := h.task.Home
	servers, err := config.ReadServers(home)
	offer := catalog.New(home, h.task.config.get(), servers)
	if h.only != "" {
		offer = offer.Only(h.only)
	}
	return offer, err
}

// bind offers tools under their aliases.
func (h serverTools) bind(listed []broker.Tool) (offered []agent.Tool) {
	for _, one := range listed {
		offered = append(offered, agent.Tool{
			Tool:  model.Tool{Name: one.Alias, Description: one.Description, Schema: one.Input},
			Run:   func(ctx context.Context, args json.RawMessage) tool.Result { return h.call(ctx, one, args) },
			Waits: func(json.RawMessage) bool { return one.ReadOnly },
		})
	}
	return offered
}

func (h serverTools) call(ctx context.Context, offered broker.Tool, args json.RawMessage) tool.Result {
	t := h.task
	var object map[string]json.RawMessage
	if len(args) > 0 && json.Unmarshal(args, &object) != nil {
		return tool.Errorf("%s was not run: its arguments must be one JSON object.", offered.Alias)
	}
	if t.spec.ReadOnly && !offered.ReadOnly {
		return tool.Errorf("%s was not run, because its server does not say that it only reads, and %v.", offered.Alias, errReadOnly)
	}
	server, err := t.server(offered.Server, t.config.get())
	if err != nil {
		return tool.Errorf("%s was not run: %s", offered.Alias, sentence(err.Error()))
	}
	step := t.serverStep(server, offered, args, t.config.get().Approvals, func(progress broker.Progress) {
		t.results.progress(clip(t.vault.Redact(progress.String()), 200))
	})
	if earlier := t.unknownTwin(step); earlier != "" && !offered.ReadOnly {
		return tool.Errorf("Not run: this same call may have happened in %s. Check its effect. If it must be made again, get the person's word with ask_user first.", earlier)
	}
	result := untrusted(t.useTool(ctx, step))
	if step.isUnknown() {
		result.Text += "\nThis call may have taken effect. Check before you do anything that would repeat it."
	}
	return result
}
