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

// request holds the arguments of any file tool.
type request struct {
	Path, Encoding, Content, Pattern, Glob, Old, New string
	Append, Recursive, All                           bool
	Offset                                           int
	IgnoreCase                                       bool `json:"ignore_case"`
	StartLine                                        int  `json:"start_line"`
	EndLine                                          int  `json:"end_line"`
	StartColumn                                      int  `json:"start_column"`
}

// Call runs one of tool.Files.
func (w *Workspace) Call(ctx context.Context, toolName string, args json.RawMessage) tool.Result {
	var r request
	if err := json.Unmarshal(args, &r); err != nil {
		return tool.Errorf("%s cannot read its arguments (%v); correct them and call again.", toolName, err)
	}
	var result tool.Result
	var err error
	switch toolName {
	case "file_read":
		result, err = w.read(r)
	case "file_write":
		result.Text, err = w.write(ctx, r)
	case "file_list":
		result.Text, err = w.list(ctx, r)
	case "file_search":
		result.Text, err = w.search(ctx, r)
	case "file_replace":
		result.Text, err = w.replace(ctx, r)
	case "file_delete":
		result.Text, err = w.remove(ctx, r)
	default:
		return tool.Errorf("%q is no file tool.", toolName)
	}
	if err != nil {
		return tool.Errorf("%s failed: %v.", toolName, err)
	}
	return result
}
