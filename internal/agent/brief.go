package agent

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// Brief is what a task was asked to do.
type Brief struct {
	Goal     string `json:"task"`
	Guidance string `json:"guidance,omitempty"`
	// OutputSchema is the JSON Schema that a successful answer must match.
	OutputSchema json.RawMessage `json:"output_schema,omitempty"`
}

func (b Brief) text() string {
	text := "Task:\n" + b.Goal
	if b.Guidance != "" {
		text += "\n\nGuidance:\n" + b.Guidance
	}
	if b.OutputSchema != nil {
		text += "\n\nOn success, give finish_task `data` that matches this JSON Schema:\n" + string(b.OutputSchema)
	}
	return text
}

// Check reports what is wrong with a brief, before any work is spent on it.
func (b Brief) Check() error {
	if strings.TrimSpace(b.Goal) == "" {
		return errors.New(`"task" is empty; say what should be done`)
	}
	if b.OutputSchema == nil {
		return nil
	}
	_, err := b.schema()
	return err
}

func (b Brief) schema() (*jsonschema.Resolved, error) {
	var schema jsonschema.Schema
	var resolved *jsonschema.Resolved
	err := json.Unmarshal(b.OutputSchema, &schema)
	if err == nil {
		resolved, err = schema.Resolve(nil)
	}
	if err != nil {
		return nil, fmt.Errorf(`"output_schema" is not a usable JSON Schema (%w); correct it or leave it out`, err)
	}
	return resolved, nil
}

// Finish holds the arguments of finish_task.
type Finish struct {
	Success bool   `json:"success"`
	Summary string `json:"summary"`
	Data    string `json:"data"`
}

// maxAnswerBytes leaves room for the final screenshot in the 1 MB that Claude Desktop takes.
const maxAnswerBytes = 512 << 10

// Accept returns the task's final summary, or why it is too long, or why a claim of success does not meet the brief.
// The answer is in Data or, failing that, is the summary itself.
func (b Brief) Accept(finish Finish) (string, error) {
	summary, data := strings.TrimSpace(finish.Summary), unfence(finish.Data)
	if size := len(summary) + len(data); size > maxAnswerBytes {
		return "", fmt.Errorf("the task goes on, because `summary` and `data` hold %d bytes, and the limit is %d KB. Call finish_task again with less, and put long content in a workspace file", size, maxAnswerBytes>>10)
	}
	if b.OutputSchema != nil && finish.Success {
		if data == "" {
			summary, data = "", unfence(summary)
		}
		if err := b.validate(data); err != nil {
			return "", fmt.Errorf("the task goes on, because the answer does not match output_schema: %w. Call finish_task again with `data` that matches %s", err, b.OutputSchema)
		}
	}
	return strings.TrimSpace(summary + "\n" + data), nil
}

func (b Brief) validate(data string) error {
	schema, err := b.schema()
	if err != nil {
		return err
	}
	var value any
	if json.Unmarshal([]byte(data), &value) != nil {
		return errors.New("it is not JSON")
	}
	return schema.Validate(value)
}

// unfence removes the Markdown code fence that models like to put around JSON.
func unfence(text string) string {
	text = strings.TrimSpace(text)
	if inner, ok := strings.CutPrefix(text, "```"); ok {
		text = strings.TrimSuffix(strings.TrimPrefix(inner, "json"), "```")
	}
	return strings.TrimSpace(text)
}
