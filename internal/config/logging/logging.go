// Package logging opens the rotated log files. Nothing is ever logged to stdout, which carries MCP.
package logging

import (
	"io"
	"path/filepath"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	"gopkg.in/natefinch/lumberjack.v2"

	"github.com/tabhand/tabhand/internal/config"
)

const (
	maxMegabytes = 5
	keptFiles    = 3
)

// The logs. The daemon has one of its own so that only it rotates that file.
const (
	Daemon = "daemon"
	Client = "client"
)

// Path returns where the named log is written.
func Path(home config.Home, name string) string { return filepath.Join(home.LogDir(), name+".log") }

// Open returns a logger and the function that closes it. The file is made on the first entry.
func Open(home config.Home, name string) (*zap.Logger, func()) {
	file := &lumberjack.Logger{Filename: Path(home, name), MaxSize: maxMegabytes, MaxBackups: keptFiles}
	var out io.Writer = file
	if name == Client {
		out = sharedFile(file.Filename)
	}
	format := zap.NewProductionEncoderConfig()
	format.EncodeTime = zapcore.ISO8601TimeEncoder
	format.EncodeDuration = zapcore.StringDurationEncoder
	log := zap.New(zapcore.NewCore(zapcore.NewJSONEncoder(format), zapcore.AddSync(out), zap.InfoLevel))
	return log, func() { _ = file.Close() }
}
