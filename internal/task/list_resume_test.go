package task

import (
	"strings"
	"testing"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/task/store"
)

func TestAListNeverGoesBackOverAStepThatMayHaveRun(t *testing.T) {
	step := func(place int, status protocol.StepStatus) store.Step {
		return store.Step{Place: place, StepView: protocol.StepView{Status: status}}
	}
	const done, failed, unknown = protocol.StepDone, protocol.StepFailed, protocol.StepUnknown
	for name, c := range map[string]struct {
		journal          []store.Step
		passed, unknowns int
	}{
		"nothing yet":                       {nil, 0, 0},
		"a failure is tried again":          {[]store.Step{step(1, done), step(2, failed)}, 1, 0},
		"a failure that was then done":      {[]store.Step{step(1, failed), step(1, done)}, 1, 0},
		"an unknown step is passed":         {[]store.Step{step(1, done), step(2, unknown)}, 2, 1},
		"a passed step's failure came late": {[]store.Step{step(1, failed), step(2, done)}, 2, 1},
	} {
		if passed, unknowns := listProgress(c.journal); passed != c.passed || strings.Count(unknowns, "\n") != c.unknowns {
			t.Errorf("%s: got %d, %q", name, passed, unknowns)
		}
	}
}

func TestAListGoesBackToALostPageOnlyOverTyping(t *testing.T) {
	verbs := map[rune]protocol.Step{
		'n': {Do: protocol.Navigate}, 'c': {Do: protocol.Click}, 'w': {Do: protocol.Wait}, 's': {Do: protocol.Select},
		't': {Do: protocol.Type, Target: "Sum"}, 'e': {Do: protocol.Type, Target: "Sum", Submit: true},
	}
	const nowhere = -1
	for _, c := range []struct {
		list       string
		done, want int
	}{
		{"ntc", 1, 0}, {"ntc", 2, 0}, {"ntcntc", 3, 3}, {"ntcntwc", 6, 3}, {"ntc", 3, 3},
		{"ntctc", 3, nowhere}, {"ntctc", 4, nowhere}, {"nec", 2, nowhere}, {"ntsc", 3, nowhere}, {"nw", 1, nowhere}, {"tc", 1, nowhere},
	} {
		var steps []protocol.Step
		var journal []store.Step
		for i, letter := range c.list {
			if steps = append(steps, verbs[letter]); i < c.done {
				journal = append(journal, store.Step{Place: i + 1, StepView: protocol.StepView{Step: steps[i], Status: protocol.StepDone}})
			}
		}
		from, possible := resumePoint(steps, journal, true)
		if possible != (c.want != nowhere) || possible && from != c.want {
			t.Errorf("%+v: got %d, %t", c, from, possible)
		}
	}
}
