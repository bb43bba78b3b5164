package broker

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabhand/tabhand/internal/agent/model"
	"github.com/tabhand/tabhand/internal/text/plaintext"
)

const (
	// maxAlias is the longest name that every provider takes.
	maxAlias  = 64
	aliasMark = 6
)

// Tool is one of a server's tools.
type Tool struct {
	// Server is the entry's name, and Name the server's own name for the tool, which Call takes.
	Server string `json:"-"`
	Name   string `json:"name"`
	// Alias is the name under which it is offered: see Aliased.
	Alias       string `json:"-"`
	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"`
	// Input is mended where providers would reject it. Output may be empty.
	Input       json.RawMessage      `json:"input"`
	Output      json.RawMessage      `json:"output,omitempty"`
	Annotations *mcp.ToolAnnotations `json:"annotations,omitempty"`
	ReadOnly    bool                 `json:"read_only,omitempty"`
	// Destructive is set if it has annotations, and they say neither read-only nor not destructive.
	Destructive bool `json:"destructive,omitempty"`
	// Via holds the tabhands that pass it through, ending with this one.
	Via []string `json:"via,omitempty"`
}

// Listing returns the tool as tools/list passes it through.
func (t Tool) Listing() *mcp.Tool {
	listed := &mcp.Tool{Name: cmp.Or(t.Alias, t.Name), Title: t.Title, Description: t.Description, InputSchema: t.Input, Annotations: t.Annotations}
	if len(t.Output) > 0 {
		listed.OutputSchema = t.Output
	}
	if len(t.Via) > 0 {
		listed.Meta = mcp.Meta{ViaKey: t.Via}
	}
	return listed
}

func (r *reader) readTools(ctx context.Context) error {
	listed, err := pages(r, "tools", func(cursor string) ([]*mcp.Tool, string, error) {
		page, err := r.session.ListTools(ctx, &mcp.ListToolsParams{Cursor: cursor})
		if err != nil {
			return nil, "", err
		}
		return page.Tools, page.NextCursor, nil
	})
	seen := map[string]bool{"": true}
	for _, given := range listed {
		// Two brokers that list each other's tools would otherwise add to their lists for ever.
		via := Via(given.Meta)
		if seen[given.Name] || r.pool.CheckVia(via) != nil {
			continue
		}
		seen[given.Name] = true
		tool := Tool{
			Name: given.Name, Title: given.Title, Description: given.Description, Annotations: given.Annotations,
			Input: inputSchema(given.InputSchema), Output: outputSchema(given.OutputSchema), Via: append(via, r.pool.id),
		}
		if marks := given.Annotations; marks != nil {
			tool.Title, tool.ReadOnly = cmp.Or(tool.Title, marks.Title), marks.ReadOnlyHint
			tool.Destructive = !marks.ReadOnlyHint && (marks.DestructiveHint == nil || *marks.DestructiveHint)
		}
		r.found.Tools = append(r.found.Tools, tool)
	}
	return err
}

// inputSchema has its keys sorted, as the SDK's decoding leaves them in no order.
func inputSchema(given any) json.RawMessage {
	encoded, _ := json.Marshal(given) // It came from JSON.
	encoded, _ = json.Marshal(detached(model.MendedSchema(encoded)))
	return encoded
}

// outputSchema keeps a schema that clients of every version take.
func outputSchema(given any) json.RawMessage {
	if root, _ := given.(map[string]any); root["type"] != "object" {
		return nil
	}
	encoded, _ := json.Marshal(given) // It came from JSON.
	return encoded
}

// detached copies a value as plain maps and lists.
func detached(value any) (copied any) {
	encoded, _ := json.Marshal(value)
	_ = json.Unmarshal(encoded, &copied) // It came from JSON.
	return copied
}

// Aliased returns the tools under their own names, changed only where a provider would reject one,
// or it is taken. A name that two want goes to neither, but each gets a mark of its own, so that
// no name comes to mean another tool because the order of a list has changed.
func Aliased(offered []Tool, taken ...string) []Tool {
	offered = slices.Clone(offered)
	used, exact, tidied := map[string]bool{}, map[string]int{}, map[string]int{}
	for _, name := range taken {
		used[name] = true
	}
	for i, tool := range offered {
		offered[i].Alias = tidyName(tool.Name)
		exact[tool.Name]++
		tidied[offered[i].Alias]++
	}
	var clashing []*Tool
	for i := range offered {
		tool := &offered[i]
		given := tool.Name
		alone := tidied[tool.Alias] == 1 && plaintext.IsASCII(given) || tool.Alias == given && exact[given] == 1
		if alone && !used[tool.Alias] && len(tool.Alias) <= maxAlias {
			used[tool.Alias] = true
		} else {
			clashing = append(clashing, tool)
		}
	}
	for _, tool := range clashing {
		stem := strings.TrimRight(tool.Alias[:min(len(tool.Alias), maxAlias-aliasMark-1)], "_")
		for mark := digest(tool.Server, tool.Name); ; mark = digest(mark) {
			if tool.Alias = cmp.Or(stem, "tool") + "_" + mark[:aliasMark]; !used[tool.Alias] {
				break
			}
		}
		used[tool.Alias] = true
	}
	return offered
}

func tidyName(name string) string {
	name = strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' || r == '-' {
			return r
		}
		return '_'
	}, name)
	if name == "" || name[0] < 'A' { // Gemini takes no digit or hyphen first.
		return "_" + name
	}
	return name
}
