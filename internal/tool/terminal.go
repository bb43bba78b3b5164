package tool

import "runtime"

// Terminal returns the terminal tools. Their descriptions say whether the system confines commands.
func Terminal(confined bool) []Tool {
	rights := " Commands are not confined here: they run with the person's full rights."
	if confined {
		rights = " Commands can write only to the workspace and a private $TMPDIR."
	}
	const jobs = " Background jobs are killed when it exits, even with nohup; for servers and prompts use terminal_session."
	shell := "shell"
	if runtime.GOOS == "windows" {
		shell = "PowerShell"
	}
	oneOff := func(more fields) Schema {
		more["command"] = text("")
		more["cwd"] = text("Default: the workspace")
		more["timeout_seconds"] = number("Kill it after this; default 600")
		more["wait_seconds"] = number("Return a session_id if it still runs after this; default 45")
		return object(more, "command")
	}
	return []Tool{
		{
			Name:        "terminal_execute",
			Description: "Run a " + shell + " command and return its output and exit code." + jobs + rights,
			Input:       oneOff(fields{}),
		},
		{
			Name: "terminal_session",
			Description: "A lasting " + shell + " on a real terminal. Without session_id it starts one. " +
				"Give command or input to type, or session_id alone to read. Returns the output since the last call." + rights,
			Input: object(fields{
				"action":       choice("start", "send", "read", "list"),
				"session_id":   text(""),
				"command":      text("For the shell"),
				"input":        text("A line for the running program, or a key such as ^C or ^D"),
				"wait_seconds": number("The longest to wait for it to finish or prompt"),
			}),
		},
		{
			Name:        "terminal_kill",
			Description: "End a session or running command, and every process that it started.",
			Input:       object(fields{"session_id": text("")}, "session_id"),
		},
		{
			Name:        "sandbox_execute_bash",
			Description: "Run a Bash pipeline. Long output is cut to its head and tail, and saved whole in the workspace." + jobs + rights,
			Input:       oneOff(fields{"truncate": flag("false returns all of the output")}),
		},
	}
}
