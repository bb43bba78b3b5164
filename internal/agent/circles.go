package agent

import (
	"crypto/sha256"
	"encoding/json"
	"slices"

	"github.com/tabhand/tabhand/internal/agent/model"
	"github.com/tabhand/tabhand/internal/tool"
)

const (
	// circleWindow is the longest circle that is noticed.
	circleWindow = 32
	// A step may come round this often, with nothing new in between, before the warning and the stop.
	warnAtRepeat, stopAtRepeat = 3, 7
	// waitingPatience multiplies both for a circle that waits, as one that polls a slow job does.
	waitingPatience = 8
)

const circleWarning = "Warning: you are going round in circles. You have repeated the same calls with the same results, and learnt nothing new. " +
	"Try another way, or call finish_task and say what stands in the way. If you go on repeating them, the task will be stopped."

// trace identifies a step by its calls and their results.
type trace struct {
	sum   [sha256.Size]byte
	waits bool
}

func (t *trace) add(offered Tool, call model.Call, result tool.Result, sight *Sight) {
	if sight != nil && sight.Gist != "" {
		result.Text = sight.Gist
	}
	// Decoding evens out spacing and the order of keys. What does not decode has failed, and its result says how.
	var args any
	_ = json.Unmarshal(call.Arguments, &args)
	encoded, _ := json.Marshal([]any{t.sum, call.Name, args, result})
	t.sum = sha256.Sum256(encoded)
	t.waits = t.waits || !result.IsError && offered.Waits != nil && offered.Waits(call.Arguments)
}

// circles notices when steps bring nothing new. Any new call or new result, such as the next page of a
// list, starts the count again.
type circles struct {
	recent  []trace
	repeats map[trace]int
	waits   bool
	warned  bool
}

func (c *circles) after(step trace) (warn, stop bool) {
	if !slices.Contains(c.recent, step) {
		*c = circles{recent: append(c.recent[max(len(c.recent)-circleWindow+1, 0):], step), repeats: map[trace]int{}}
		return false, false
	}
	c.repeats[step]++
	patience := 1
	if c.waits = c.waits || step.waits; c.waits {
		patience = waitingPatience
	}
	if !c.warned {
		c.warned = c.repeats[step] >= warnAtRepeat*patience
		return c.warned, false
	}
	return false, c.repeats[step] >= stopAtRepeat*patience
}
