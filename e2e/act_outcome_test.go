package e2e

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/tabhand/tabhand/e2e/harness"
)

func TestAFailureIsJournalledWithItsReason(t *testing.T) {
	t.Parallel()
	world := harness.NewWorld(t)
	client := world.Client(t)
	id := client.Call(t, "execute_task", harness.Args{"task": "Fail in several ways"}).TaskID(t)
	h := handsOn(t, client, harness.Pages{
		"/": `<button>Twin</button><button>Twin</button><button disabled>Off</button><form><input required><button>Save</button></form>`,
	})
	for _, target := range []string{"e999", "Twin", "Off", "Save"} {
		h.TryAct(t, actClick(target)).WantError(t)
	}

	type line struct {
		Status, Failure string
		Sent            bool
	}
	want := []line{
		{"done", "", false},
		{"failed", "target_missing", false},
		{"failed", "target_ambiguous", false},
		{"failed", "target_disabled", false},
		{"failed", "input_rejected", true},
	}
	var shown struct{ Steps []line }
	if err := json.Unmarshal([]byte(world.Run(t, "tasks", "show", id, "--json").Stdout), &shown); err != nil || !slices.Equal(shown.Steps, want) {
		t.Errorf("got %+v, %v, want %+v", shown.Steps, err, want)
	}
}
