package agent

import (
	"fmt"
	"strings"

	"github.com/tabhand/tabhand/internal/agent/model"
	"github.com/tabhand/tabhand/internal/text/plaintext"
)

// lines tells an episode as plain text, which any model can read without tools. Images and the
// provider's reasoning are left out.
func (e episode) lines() []string {
	var lines []string
	for _, one := range e.entries {
		lines = append(lines, one.lines()...)
	}
	return lines
}

func (e entry) lines() []string {
	var lines []string
	text := unmarked(e.Text)
	switch {
	case e.Role == model.ToolResult && e.IsError:
		lines = append(lines, "Failed: "+text)
	case e.Role == model.ToolResult:
		lines = append(lines, "Result: "+text)
	case e.Role == model.User:
		lines = append(lines, "Told: "+text)
	case text != "":
		lines = append(lines, "Said: "+text)
	}
	unescape := strings.NewReplacer(`\\`, `\\`, `\u003c`, "<", `\u003e`, ">", `\u0026`, "&")
	for _, call := range e.Calls {
		lines = append(lines, "Called "+call.Name+" "+unescape.Replace(string(call.Arguments)))
	}
	return lines
}

// digest tells an episode on one short line.
func (e episode) digest() string {
	const tokens = 80
	return fmt.Sprintf("Step %d: %s", e.step, plaintext.Collapse(joinWithin(e.lines(), tokens)))
}

func (e episode) String() string {
	return fmt.Sprintf("Step %d:\n%s", e.step, strings.Join(e.lines(), "\n"))
}
