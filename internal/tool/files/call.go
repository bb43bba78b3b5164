package files

import (
	"context"
	"encoding/json"

	"github.com/tabhand/tabhand/internal/tool"
)

const (
	// maxFileBytes bounds a file that is read, searched or changed, since all of it is held in memory.
	maxFileBytes = 128 << 20
	// maxResultBytes keeps even dense text within the 25,000 tokens that clients accept.
	maxResultBytes = 40000
)

// request holds the arguments of the tools in tools.go.
type request struct {
	Path, Encoding, Content, Pattern, Glob, Old, New string
	Append, Recursive, All                           bool
	Offset                                           int
	IgnoreCase                                       bool `json:"ignore_case"`
	StartLine                                        int  `json:"start_line"`
	EndLine                                          int  `json:"end_line"`
	StartColumn                                      int  `json:"start_column"`
}

// Serves reports whether a tool runs on a Workspace.
func Serves(offered tool.Tool) bool { return tool.RunsOn[*Workspace](offered) }

// Call runs a tool that this package serves.
func (w *Workspace) Call(ctx context.Context, toolName string, args json.RawMessage) tool.Result {
	offered, _ := tool.Named(toolName)
	result, err := offered.Run(ctx, w, args)
	if err != nil {
		return tool.Errorf("%s failed: %v.", toolName, err)
	}
	return result
}
