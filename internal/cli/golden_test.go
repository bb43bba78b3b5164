package cli

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const goldenCommands = "testdata/commands.golden.txt"

// spellings returns a line for each way to name a command, those below it, and their flags.
func spellings(command *cobra.Command) []string {
	path := command.CommandPath()
	lines := []string{path}
	for _, alias := range command.Aliases {
		lines = append(lines, command.Parent().CommandPath()+" "+alias)
	}
	command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		lines = append(lines, path+" --"+flag.Name+" "+flag.Value.Type())
		if flag.Shorthand != "" {
			lines = append(lines, path+" -"+flag.Shorthand+" "+flag.Value.Type())
		}
	})
	for _, below := range command.Commands() {
		lines = append(lines, spellings(below)...)
	}
	return lines
}

func TestNoReleasedCommandOrFlagIsRemoved(t *testing.T) {
	released, err := os.ReadFile(goldenCommands)
	if err != nil {
		t.Fatal(err)
	}
	now := spellings(rootCommand(&app{}))
	for line := range strings.Lines(string(released)) {
		if line = strings.TrimSpace(line); !slices.Contains(now, line) {
			t.Errorf("`%s` is gone, and people's scripts rely on it", line)
		}
	}
	if os.Getenv("WRITE_GOLDEN") != "" && !t.Failed() {
		if err := os.WriteFile(goldenCommands, []byte(strings.Join(now, "\n")+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}
