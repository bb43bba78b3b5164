package tool

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func named(t *testing.T, name string) Tool {
	t.Helper()
	tool, ok := Named(name)
	if !ok {
		t.Fatalf("no tool %s", name)
	}
	return tool
}

func TestSlipsAreAccepted(t *testing.T) {
	for _, c := range []struct{ tool, given, want string }{
		{GetStatus, ``, `{}`},
		{GetStatus, `null`, `{}`},
		{GetStatus, `{"task_id": 123, "wait_seconds": " 2.5"}`, `{"task_id":"123","wait_seconds":2.5}`},
		{GetStatus, `"{\"task_id\": \"a\"}"`, `{"task_id":"a"}`},
		{ExecuteTask, `{"task": "x", "guidance": null, "steps": "", "max_steps": 5.0}`, `{"max_steps":5,"task":"x"}`},
		{ExecuteTask, `{"task": "[1]", "output_schema": "{\"type\":\"string\"}"}`, `{"output_schema":{"type":"string"},"task":"[1]"}`},
		{"browser_act", `{"steps": "\"[{\\\"do\\\":\\\"back\\\"}]\""}`, `{"steps":[{"do":"back"}]}`},
		{"browser_act", `{"steps": {"do": "back"}}`, `{"steps":[{"do":"back"}]}`},
		{"browser_type", `{"target": "e1", "text": "", "submit": "True"}`, `{"submit":true,"target":"e1","text":""}`},
		{"browser_extract", `{"format": "CSV"}`, `{"format":"csv"}`},
		{FinishTask, `{"success": "false", "summary": {"a": 1}}`, `{"success":false,"summary":"{\"a\": 1}"}`},
	} {
		if got, err := named(t, c.tool).Arguments([]byte(c.given)); err != nil || string(got) != c.want {
			t.Errorf("%s %s: got %s, %v", c.tool, c.given, got, err)
		}
	}
}

func TestBadArgumentsAreNamed(t *testing.T) {
	for _, c := range []struct{ tool, given, want string }{
		{ResumeTask, `{}`, `needs the argument "task_id"`},
		{ExecuteTask, `[1]`, `takes a JSON object`},
		{ExecuteTask, `{"task": {"a": 1}}`, `"task" must be a string`},
		{ExecuteTask, `{"task": "x", "max_step": 3}`, `Did you mean "max_steps"?`},
		{ExecuteTask, `{"task": "x", "max_steps": 1.5}`, `a whole number`},
		{ExecuteTask, `{"task": "x", "wait_seconds": "NaN"}`, `must be a number`},
		{FinishTask, `{"success": "perhaps", "summary": ""}`, `true or false`},
		{"browser_extract", `{"format": "pdf"}`, `one of markdown, csv, json`},
	} {
		if _, err := named(t, c.tool).Arguments([]byte(c.given)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %s: got %v", c.tool, c.given, err)
		}
	}
}

// The MCP server and the daemon both read the arguments, so a second reading must change nothing.
func TestReadingArgumentsTwiceChangesNothing(t *testing.T) {
	values := []string{`null`, `""`, `" "`, `"5"`, `5`, `-1.5`, `true`, `"true"`, `"null"`, `"csv"`, `"\"\""`, `[]`, `"[]"`, `{}`, `"{}"`, `["a"]`, `"a,b"`, `1e400`}
	random := rand.New(rand.NewPCG(1, 2))
	accepted := 0
	for range 5000 {
		tool := All()[random.IntN(len(All()))]
		given := map[string]json.RawMessage{}
		for name := range tool.Input.Properties {
			given[name] = []byte(values[0])
		}
		for _, name := range slices.Sorted(maps.Keys(given)) {
			if random.IntN(2) == 0 {
				given[name] = []byte(values[random.IntN(len(values))])
			}
		}
		raw, _ := json.Marshal(given)
		once, err := tool.Arguments(raw)
		if err != nil {
			continue
		}
		accepted++
		if twice, err := tool.Arguments(once); err != nil || string(twice) != string(once) {
			t.Fatalf("%s %s: once %s, twice %s, %v", tool.Name, raw, once, twice, err)
		}
	}
	if accepted < 500 {
		t.Fatalf("only %d of the random calls were accepted", accepted)
	}
}

func TestSchemasArePortable(t *testing.T) {
	unportable := regexp.MustCompile(`"type":(\[|"")|"(const|\$ref|anyOf|oneOf|allOf)"`)
	for _, tool := range All() {
		schema, err := json.Marshal(tool.Input)
		if err != nil || unportable.Match(schema) || len(tool.Description) > 2000 {
			t.Errorf("%s: %s, %v", tool.Name, schema, err)
		}
	}
}
