package cli

import (
	"context"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"
)

// listing is how a command shows its items.
type listing[T any] struct {
	fetch func(ctx context.Context) ([]T, error)
	// header holds the columns' titles, between tabs. none is printed in place of an empty table.
	header, none string
	row          func(T) []string
}

// command returns a command that lists, as does its subcommand "list". more is an example of another subcommand.
func (l listing[T]) command(use, short, more string) *cobra.Command {
	var asJSON bool
	run := func(command *cobra.Command, _ []string) error {
		items, err := l.fetch(command.Context())
		if err != nil {
			return err
		}
		if asJSON {
			return printJSON(command.OutOrStdout(), append([]T{}, items...)) // A list even when empty.
		}
		return l.print(command.OutOrStdout(), items)
	}
	parent := &cobra.Command{Use: use, Short: short, Example: examples("tabhand "+use, "tabhand "+use+" --json", more), Args: onlySubcommands, RunE: run}
	list := &cobra.Command{Use: "list", Short: "List the " + use, Aliases: []string{"ls"}, Example: examples("tabhand " + use + " list --json"), Args: needs(0, 0), RunE: run}
	for _, command := range []*cobra.Command{parent, list} {
		command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	}
	parent.AddCommand(list)
	return parent
}

func (l listing[T]) print(out io.Writer, items []T) error {
	if len(items) == 0 {
		fmt.Fprintln(out, l.none)
		return nil
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, l.header)
	for _, item := range items {
		fmt.Fprintln(table, strings.Join(l.row(item), "\t"))
	}
	table.Flush()
	header, rows, _ := strings.Cut(text.String(), "\n")
	_, err := fmt.Fprintf(out, "%s\n%s", paint(out, bold, header), rows)
	return err
}

func localTime(millis int64) string { return time.UnixMilli(millis).Format("2006-01-02 15:04") }
