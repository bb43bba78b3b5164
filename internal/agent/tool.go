package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/tabhand/tabhand/internal/agent/model"
	"github.com/tabhand/tabhand/internal/text/coerce"
	"github.com/tabhand/tabhand/internal/tool"
)

// Tool is something that the model may call.
type Tool struct {
	model.Tool
	Run func(ctx context.Context, args json.RawMessage) tool.Result
	// Shows, if set, says which results go out of date. It returns nil for one that does not.
	Shows func(args json.RawMessage, result tool.Result) *Sight
	// Waits, if set, reports whether a call only lets time pass, so that repeating it is no fault.
	Waits func(args json.RawMessage) bool
	// FromPerson marks a tool whose results are the person's own words. They are never compressed.
	FromPerson bool
	// Rejoin, if set, marks a tool whose work outlasts an interruption. A call that was cut short stays
	// open, and the next Run hands it to Rejoin, which reports false if the work never began.
	Rejoin func(ctx context.Context, args json.RawMessage) (tool.Result, bool)
}

// Sight marks a result as a whole view of something that changes. The next Sight of the same subject
// puts it out of date.
type Sight struct {
	Subject string `json:"subject"`
	// Lasting is the part of the result that stays true, such as what the call did.
	Lasting string `json:"lasting,omitempty"`
	// Gist, if set, is the result without what differs between two looks at an unchanged subject.
	Gist string `json:"-"`
}

// Size estimates the tokens that the definitions of some tools take in every request.
func Size(offered []Tool) int {
	var request model.Request
	for _, tool := range offered {
		request.Tools = append(request.Tools, tool.Tool)
	}
	return RequestTokens(request)
}

// OwnNames returns the names of the tools that Run adds.
func OwnNames() []string { return []string{noteName, recallName, tool.FinishTask} }

// Bind makes a Tool of one of tabhand's own definitions. run gets arguments that fit the schema.
func Bind(definition tool.Tool, run func(context.Context, json.RawMessage) tool.Result) Tool {
	schema, _ := json.Marshal(definition.Input) // A Schema holds only strings, lists and maps.
	return Tool{
		Tool: model.Tool{Name: definition.Name, Description: definition.Describe(), Schema: schema},
		Run: func(ctx context.Context, raw json.RawMessage) tool.Result {
			args, err := definition.Arguments(raw)
			if err != nil {
				return tool.Errorf("%v", err)
			}
			return run(ctx, args)
		},
	}
}

// forgiving is Bind for a tool with one main text. The text may come bare, under other names, in
// several parts or as JSON: a fact must not be lost to a slip.
func forgiving(definition tool.Tool, main string, run func(context.Context, json.RawMessage) tool.Result) Tool {
	offered := Bind(definition, run)
	strict := offered.Run
	offered.Run = func(ctx context.Context, raw json.RawMessage) tool.Result {
		given := map[string]json.RawMessage{}
		if text := coerce.Text(raw); json.Unmarshal([]byte(cmp.Or(text, "{}")), &given) != nil {
			given = map[string]json.RawMessage{main: raw}
		}
		mended := map[string]any{}
		var parts []string
		for _, name := range slices.Sorted(maps.Keys(given)) {
			if _, known := definition.Input.Properties[name]; known && name != main {
				mended[name] = given[name]
			} else if text := coerce.Text(given[name]); text != "" {
				parts = append(parts, name, text)
			}
		}
		mended[main] = labelled(parts)
		args, _ := json.Marshal(mended) // It holds a string and values that were just decoded.
		return strict(ctx, args)
	}
	return offered
}

// labelled joins pairs of name and text. A single text needs no name.
func labelled(pairs []string) string {
	if len(pairs) == 2 {
		return pairs[1]
	}
	var parts []string
	for pair := range slices.Chunk(pairs, 2) {
		parts = append(parts, pair[0]+": "+pair[1])
	}
	return strings.Join(parts, "; ")
}
