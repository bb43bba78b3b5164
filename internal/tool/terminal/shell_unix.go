//go:build unix

package terminal

import (
	"errors"
	"os/exec"
	"strings"
)

func findBash() (string, bool) {
	for _, name := range []string{"bash", "/bin/bash"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, true
		}
	}
	return "/bin/sh", false
}

func commandShell(command string, needsBash bool) ([]string, error) {
	shell, isBash := findBash()
	if needsBash && !isBash {
		return nil, errors.New("this system has no bash; install it, or use terminal_execute")
	}
	return []string{shell, "-c", "--", command}, nil
}

// sessionShell reads no start-up file, since those often export keys. It edits no line and expands
// no "!", so that what is typed is what runs.
func sessionShell() []string {
	shell, isBash := findBash()
	if !isBash {
		return []string{shell, "-i"}
	}
	return []string{shell, "--noprofile", "--norc", "--noediting", "+H", "-i"}
}

func shellVariables(terminal bool) []string {
	variables := []string{"PAGER=cat", "GIT_PAGER=cat", "BASH_ENV=", "ENV="}
	if !terminal {
		return variables
	}
	return append(variables, "HISTFILE=", "PROMPT_COMMAND=", "BASH_SILENCE_DEPRECATION_WARNING=1", "VIRTUAL_ENV_DISABLE_PROMPT=1",
		"PS0="+markStart+markRunning+markEnd, "PS1="+markStart+markReady+"$?"+markEnd, "PS2="+markStart+markContinuing+markEnd)
}

// asOneCommand makes several lines end in a single prompt.
func asOneCommand(lines string) string {
	if !strings.Contains(lines, "\n") {
		return lines
	}
	return "{ " + lines + "\n}"
}
