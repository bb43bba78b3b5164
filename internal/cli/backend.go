package cli

import (
	"context"
	"time"

	"go.uber.org/zap"

	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/config/logging"
	"github.com/tabhand/tabhand/internal/daemon/client"
	"github.com/tabhand/tabhand/internal/tool"
	"github.com/tabhand/tabhand/internal/tool/toolbox"
)

// stdioBackend runs the toolbox's calls in this process, and leaves to the daemon what needs the
// browser or the person.
type stdioBackend struct {
	*client.Client
	box    *toolbox.Box
	config config.Config
	log    *zap.Logger
}

func (b stdioBackend) Call(ctx context.Context, call tool.Call, progress func(string)) tool.Result {
	settings := b.config.Settings
	offered, _ := tool.Named(call.Tool)
	if !toolbox.Serves(offered) || offered.NeedsDaemon(call.Args, settings.Approvals) {
		return b.Client.Call(ctx, call, progress)
	}
	began := time.Now()
	result := tool.Guard(b.log, logging.Path(b.config.Home, logging.Client), func() tool.Result {
		return b.box.Call(ctx, toolbox.Caller{Owner: "stdio", Settings: settings}, offered, call.Args)
	})
	tool.LogCall(b.log, call, began, result)
	return result
}

type misconfigured struct {
	cause error
	log   *zap.Logger
}

func (m misconfigured) Call(_ context.Context, call tool.Call, _ func(string)) tool.Result {
	result := tool.Errorf("tabhand's settings are wrong: %v\nCorrect them, then restart this MCP client.", m.cause)
	tool.LogCall(m.log, call, time.Now(), result)
	return result
}
