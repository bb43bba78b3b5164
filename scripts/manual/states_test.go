package manual

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tabhand/tabhand/internal/task/state"
)

func TestTheStateTableMatchesTheMoves(t *testing.T) {
	const page, head = "docs/architecture.md", "| From | To | When |\n|---|---|---|\n"
	var rows strings.Builder
	for _, move := range state.Moves {
		var from []string
		for _, phase := range move.From {
			from = append(from, "`"+string(phase)+"`")
		}
		fmt.Fprintf(&rows, "| %s | `%s` | %s. |\n", strings.Join(from, ", "), move.To, move.When)
	}
	before, rest, found := strings.Cut(read(t, page), head)
	_, after, _ := strings.Cut("\n"+rest, "\n\n")
	want := before + head + rows.String() + "\n" + after
	if *update && found {
		if err := os.WriteFile(repository+"/"+page, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if read(t, page) != want {
		t.Errorf("%s is out of date; run `go test ./scripts/manual -update`", page)
	}
}
