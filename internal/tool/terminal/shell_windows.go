package terminal

import (
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
)

const (
	// maxLineBytes is the console's limit.
	maxLineBytes = 8000
	useUTF8      = "[Console]::OutputEncoding = [Text.UTF8Encoding]::new($false); $ProgressPreference = 'SilentlyContinue'\n"
)

func powerShell(args ...string) []string {
	path, err := exec.LookPath("pwsh")
	if err != nil {
		path = "powershell"
	}
	return append([]string{path, "-NoLogo", "-NoProfile"}, args...)
}

func commandShell(command string, needsBash bool) ([]string, error) {
	if !needsBash {
		// Left alone, PowerShell turns every program's exit code into 0 or 1.
		return powerShell("-NonInteractive", "-Command", useUTF8+command+"\nif (-not $?) { if ($LASTEXITCODE) { exit $LASTEXITCODE }; exit 1 }"), nil
	}
	// The bash on PATH is usually WSL's, whose processes no job object holds.
	if git, err := exec.LookPath("git"); err == nil {
		if bash, err := exec.LookPath(filepath.Join(git, "..", "..", "bin", "bash.exe")); err == nil {
			return []string{bash, "-c", "--", command}, nil
		}
	}
	return nil, errors.New("this system has no bash; install Git for Windows, or use terminal_execute, which runs PowerShell")
}

func sessionShell() []string {
	const prompt = `function prompt { $code = if ($?) { 0 } elseif ($LASTEXITCODE) { $LASTEXITCODE } else { 1 }; [char]27 + ']133;D;' + $code + [char]7 + '> ' }`
	return powerShell("-NoExit", "-Command", useUTF8+"Remove-Module PSReadLine -ErrorAction Ignore; "+prompt)
}

func shellVariables(bool) []string { return []string{"GIT_PAGER=cat"} }

// asOneCommand makes several lines end in a single prompt. An empty line closes a block.
func asOneCommand(lines string) string {
	if !strings.Contains(lines, "\n") {
		return lines
	}
	return ". { " + lines + "\n}\n\n"
}
