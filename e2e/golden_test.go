package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tabhand/tabhand/e2e/harness"
	"github.com/tabhand/tabhand/internal/agent/model/modeltest"
	"github.com/tabhand/tabhand/internal/mcp/broker/brokertest"
)

const goldenTools = "testdata/tools.golden.json"

// shape is what a schema accepts, without its wording.
type shape struct {
	Type       string           `json:"type,omitempty"`
	Enum       []string         `json:"enum,omitempty"`
	Required   []string         `json:"required,omitempty"`
	Items      *shape           `json:"items,omitempty"`
	Properties map[string]shape `json:"properties,omitempty"`
}

// narrowings lists the ways in which a call that fitted was would not fit now.
func narrowings(at string, was, now shape) (found []string) {
	if now.Type != "" && now.Type != was.Type && (was.Type != "integer" || now.Type != "number") {
		return []string{fmt.Sprintf("%s was %s and is %s", at, was.Type, now.Type)}
	}
	if len(was.Enum) == 0 && len(now.Enum) > 0 {
		found = append(found, at+" took any value")
	}
	for _, value := range was.Enum {
		if len(now.Enum) > 0 && !slices.Contains(now.Enum, value) {
			found = append(found, at+" no longer takes "+value)
		}
	}
	for _, name := range now.Required {
		if !slices.Contains(was.Required, name) {
			found = append(found, at+"/"+name+" is newly required")
		}
	}
	if was.Items != nil && now.Items != nil {
		found = append(found, narrowings(at+"[]", *was.Items, *now.Items)...)
	}
	for _, name := range slices.Sorted(maps.Keys(was.Properties)) {
		if kept, ok := now.Properties[name]; ok {
			found = append(found, narrowings(at+"/"+name, was.Properties[name], kept)...)
		} else {
			found = append(found, at+"/"+name+" is gone")
		}
	}
	return found
}

func decoded[T any](t *testing.T, data []byte) (value T) {
	t.Helper()
	if err := json.Unmarshal(data, &value); err != nil {
		t.Fatalf("%v in %.200s", err, data)
	}
	return value
}

func indented(t *testing.T, value any) []byte {
	t.Helper()
	data, err := json.MarshalIndent(value, "", " ")
	if err != nil {
		t.Fatal(err)
	}
	return append(data, '\n')
}

// offeredTools returns every tool that a client or the configured model is really sent, as "client NAME"
// and "model NAME".
func offeredTools(t *testing.T) map[string]shape {
	model := modeltest.Start(t, modeltest.Anthropic, func(modeltest.Turn) modeltest.Answer { return modeltest.Finish(true, "Done") })
	world := harness.NewWorld(t, "TABHAND_TOOLS=all", "TABHAND_MODEL_TERMINAL=on")
	world.WriteConfig(t, fmt.Sprintf(`{"mcpServers": {"example": {"url": %q}}}`, brokertest.Many(0).HTTP(t, "example").URL))
	world.Run(t, "servers", "show", "example").Want(t)
	offered, withModel := map[string]shape{}, world.Client(t, model.Env()...)
	for _, tool := range slices.Concat(withModel.Tools(t), world.Client(t).Tools(t)) {
		offered["client "+tool.Name] = decoded[shape](t, indented(t, tool.InputSchema))
	}
	withModel.Execute(t, harness.Args{"task": "Finish."}).WantTask(t, "completed")
	for _, tool := range decoded[struct {
		Tools []struct {
			Name  string
			Input shape `json:"input_schema"`
		}
	}](t, model.Turns()[0].Body).Tools {
		offered["model "+tool.Name] = tool.Input
	}
	return offered
}

func TestNoReleasedToolIsRemovedOrNarrowed(t *testing.T) {
	t.Parallel()
	data, err := os.ReadFile(goldenTools)
	if err != nil {
		t.Fatal(err)
	}
	offered := offeredTools(t)
	if found := narrowings("", shape{Properties: decoded[map[string]shape](t, data)}, shape{Properties: offered}); len(found) > 0 {
		t.Fatalf("people's prompts and scripts rely on what was released:\n%s", strings.Join(found, "\n"))
	}
	if os.Getenv("WRITE_GOLDEN") != "" {
		if err := os.WriteFile(goldenTools, indented(t, offered), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestNarrowingsAreToldFromAdditions(t *testing.T) {
	const was = `{"required":["n"],"properties":{"n":{"type":"integer"},"s":{"type":"string"},"l":{"type":"array","items":{"enum":["a","b"]}}}}`
	for _, change := range []struct{ from, to, want string }{
		{`"s":`, `"t":`, "/s is gone"},
		{`"integer"`, `"string"`, "/n was integer and is string"},
		{`,"b"`, ``, "/l[] no longer takes b"},
		{`["n"]`, `["n","s"]`, "/s is newly required"},
		{`"type":"string"`, `"type":"string","enum":["x"]`, "/s took any value"},
		{`"s":`, `"t":{},"s":`, ""},
		{`"b"`, `"b","c"`, ""},
		{`["n"]`, `[]`, ""},
		{`"integer"`, `"number"`, ""},
	} {
		now := strings.Replace(was, change.from, change.to, 1)
		if got := strings.Join(narrowings("", decoded[shape](t, []byte(was)), decoded[shape](t, []byte(now))), "; "); got != change.want {
			t.Errorf("%s: got %q, want %q", now, got, change.want)
		}
	}
}
