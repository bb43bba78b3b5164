package task

import (
	"strings"

	"github.com/tabhand/tabhand/internal/tool"
)

func (t *Task) keepUnheard(toolName string, result tool.Result) {
	const most = 8
	result.Text = "The earlier " + toolName + either(result.IsError, " has failed:\n", " has ended:\n") + result.Text
	t.mu.Lock()
	defer t.mu.Unlock()
	t.unheard = append(t.unheard[max(len(t.unheard)-most+1, 0):], result)
}

func (t *Task) takeUnheard() tool.Result {
	t.mu.Lock()
	defer t.mu.Unlock()
	var all tool.Result
	for _, one := range t.unheard {
		all.Text, all.Images = strings.TrimSpace(all.Text+"\n\n"+one.Text), one.Images
	}
	t.unheard = nil
	return all
}

// takeOnlyUnheard returns an unheard result as its call gave it, if there is just one.
func (t *Task) takeOnlyUnheard() (tool.Result, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.unheard) != 1 {
		return tool.Result{}, false
	}
	result := t.unheard[0]
	t.unheard = nil
	_, result.Text, _ = strings.Cut(result.Text, "\n") // The line that keepUnheard added.
	return result, true
}
