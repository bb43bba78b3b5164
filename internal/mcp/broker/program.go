package broker

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/tool/terminal"
)

// inheritedVariables say who and where the user is, and how a package manager reaches its registry.
const inheritedVariables = `HOME LOGNAME USER SHELL TERM TMPDIR TZ LANG LC_ALL LC_CTYPE
	XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME
	HTTP_PROXY HTTPS_PROXY NO_PROXY SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS
	APPDATA COMSPEC HOMEDRIVE HOMEPATH LOCALAPPDATA PATHEXT PROCESSOR_ARCHITECTURE PROGRAMDATA PROGRAMFILES
	SYSTEMDRIVE SYSTEMROOT TEMP TMP USERNAME USERPROFILE WINDIR`

// programOf works out what to run for an entry.
func programOf(server config.Server, parent string) (terminal.Program, error) {
	fail := func(what, next string) (terminal.Program, error) {
		return terminal.Program{}, &Error{Server: server.Name, What: "did not start: " + secretsOf(server).hide(what), Next: next}
	}
	dir, err := os.UserHomeDir()
	if err != nil || !isDir(dir) {
		dir = os.TempDir()
	}
	if dir = within(dir, server.Cwd); !isDir(dir) {
		return fail(fmt.Sprintf("there is no folder %q", dir), `Correct the "cwd" of its entry in config.json`)
	}
	path := cmp.Or(server.Env["PATH"], server.Env["Path"], server.Path, os.Getenv("PATH"))
	executable := findCommand(server.Command, path, dir)
	switch first, _, spaced := strings.Cut(server.Command, " "); {
	case executable != "":
	case spaced && findCommand(first, path, dir) != "":
		return fail(fmt.Sprintf("its command holds more than %q", first), `In config.json, put the words after that in "args"`)
	default:
		return fail(fmt.Sprintf("the command %.200q was not found, or cannot be run", server.Command),
			`Install it, or give its full path as the "command" of its entry in config.json`)
	}
	// Beside a command that is given by its full path lies the interpreter that it asks for, as node does beside npx.
	if beside := filepath.Dir(executable); server.Env["PATH"] == "" && !slices.Contains(filepath.SplitList(path), beside) {
		path += string(filepath.ListSeparator) + beside
	}
	inherited := strings.Fields(inheritedVariables)
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, value, _ := strings.Cut(strings.ToUpper(variable), "=")
		return !slices.Contains(inherited, name) || strings.HasSuffix(name, "_PROXY") && strings.Contains(value, "@")
	})
	env = append(env, "PATH="+path)
	for name, value := range server.Env {
		env = append(env, name+"="+value) // Of two with one name, the later counts.
	}
	env = append(env, ChainVariable+"="+strings.TrimSpace(os.Getenv(ChainVariable)+" "+chainMarks(parent)))
	return terminal.Program{Argv: append([]string{executable}, server.Args...), Env: env, Dir: dir}, nil
}

// findCommand is exec.LookPath on another PATH than this process has.
func findCommand(command, path, dir string) string {
	folders := filepath.SplitList(path)
	if filepath.Base(command) != command {
		folders = []string{dir}
	}
	for _, folder := range folders {
		if found, err := exec.LookPath(within(folder, command)); err == nil && filepath.IsAbs(found) {
			return found
		}
	}
	return ""
}

func within(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
