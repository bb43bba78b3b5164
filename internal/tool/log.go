package tool

import (
	"time"

	"go.uber.org/zap"
)

// LogCall writes a call's line. It holds neither arguments nor result, since either may hold a password.
func LogCall(log *zap.Logger, call Call, began time.Time, result Result) {
	const mostRunes = 80
	outcome := "done"
	switch {
	case result.IsError:
		outcome = "failed"
	case result.Task != nil:
		outcome = string(result.Task.State)
	}
	if result.Task != nil {
		log = log.With(zap.String("task", result.Task.ID))
	}
	log.Info("call", zap.String("tool", OneLine(call.Tool, mostRunes)), zap.String("client", OneLine(call.Client, mostRunes)),
		zap.Duration("took", time.Since(began)), zap.String("outcome", outcome), zap.Bool("failed", result.IsError))
}
