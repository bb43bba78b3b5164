package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/tabhand/tabhand/internal/config/logging"
	"github.com/tabhand/tabhand/internal/daemon/api"
	"github.com/tabhand/tabhand/internal/daemon/client"
	"github.com/tabhand/tabhand/internal/guard/secrets"
	mcpserver "github.com/tabhand/tabhand/internal/mcp/server"
	"github.com/tabhand/tabhand/internal/tool"
	"github.com/tabhand/tabhand/internal/tool/toolbox"
)

func callCommand(app *app) *cobra.Command {
	var asJSON bool
	var session string
	var maxOutput int
	command := &cobra.Command{
		Use:   "call TOOL [JSON | - | key=value]...",
		Short: "Run one tool",
		Long: "Runs one tool and prints its result. Successive calls share a browser task and terminal sessions.\n" +
			"Images and long output go to files, whose paths are printed. It exits with 1 if the tool failed,\nand with 3 if it waits for the person or has not finished.\n" +
			"`tabhand tools` lists the tools.",
		ValidArgsFunction: firstThen(app.toolNames, toolArguments),
		Example: `  tabhand call browser_navigate url=https://example.com
  tabhand call browser_click '{"target": "Learn more"}'
  tabhand call browser_act - < steps.json
  tabhand call --tools files file_write path=notes.txt content=- < notes.txt`,
		Args: needs(1, -1),
		RunE: func(command *cobra.Command, words []string) error {
			ctx := command.Context()
			result, err := app.call(ctx, cmp.Or(session, os.Getenv("TABHAND_SESSION")), words, command.ErrOrStderr())
			if ctx.Err() != nil && result.Task != nil && result.Task.State.Ended() {
				return &exitError{exitInterrupted, printCallResult(command.OutOrStdout(), result, asJSON, maxOutput)}
			}
			if ctx.Err() != nil {
				return &exitError{exitInterrupted, errors.New("interrupted; a task goes on, and `tabhand call get_status` shows it")}
			}
			if err != nil && !asJSON {
				return err
			}
			if err != nil {
				result = tool.Errorf("%v", err)
			}
			if err := printCallResult(command.OutOrStdout(), result, asJSON, maxOutput); err != nil {
				return err
			}
			if exit, ok := errors.AsType[*exitError](err); ok {
				return &exitError{code: exit.code}
			}
			return exitOf(words[0], result)
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON, with the whole text")
	command.Flags().StringVar(&session, "session", "", "a `name` with a browser task and terminal sessions of its own (TABHAND_SESSION)")
	command.Flags().IntVar(&maxOutput, "max-output", usualMaxOutput, "the most `bytes` to print before the text goes to a file; 0 prints all")
	return command
}

// exitOf keeps a script from going on as if a held-up tool had run. A task tool's work is to report a state.
func exitOf(name string, result tool.Result) error {
	switch {
	case result.IsError:
		return &exitError{code: exitFailed}
	case !tool.ReturnsTask(name) && result.Task != nil && !result.Task.State.Ended():
		return &exitError{code: exitUnfinished}
	}
	return nil
}

// call runs the tool that a command line names. An error means that it was not run.
func (a *app) call(ctx context.Context, session string, words []string, notes io.Writer) (tool.Result, error) {
	settings, err := a.config()
	_, policyErr := tool.PolicyOf(settings.Settings)
	offered, toolErr := knownTool(ctx, settings, words[0])
	if err := cmp.Or(err, policyErr, toolErr, tool.Check(settings.Settings, offered), mcpserver.CheckSessionName(session)); err != nil {
		return tool.Result{}, err
	}
	call := tool.Call{Client: "tabhand call", Tool: offered.Name}
	if session != "" {
		call.Client += " (" + session + ")"
	}
	if call.Args, err = readArguments(ctx, words[1:], os.Stdin); err == nil && offered.Passed != nil {
		call.Args, err = typed(call.Args, offered.Input)
	} else if err == nil {
		call.Args, err = offered.Arguments(call.Args)
	}
	if err != nil {
		return tool.Result{}, err
	}
	// A terminal session must outlive this process, and so belongs in the daemon.
	if toolbox.Serves(offered) && offered.Set != tool.TerminalSet && !offered.NeedsDaemon(call.Args, settings.Settings.Approvals) {
		log, closeLog := logging.Open(settings.Home, logging.Client)
		defer closeLog()
		box := toolbox.New(settings.Home, secrets.Open(settings.Home))
		defer box.Close()
		return stdioBackend{box: box, config: settings, log: log}.Call(ctx, call, func(string) {}), nil
	}
	daemon := client.Named(settings, api.SharedClientPrefix+session)
	defer daemon.Close()
	return shellCall{daemon, call, tool.ReturnsTask(offered.Name), notes}.runUntilCtrlC(ctx), nil
}
