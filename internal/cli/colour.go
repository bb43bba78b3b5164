package cli

import (
	"io"
	"os"
	"runtime"
)

// style is a terminal's code for a colour or a weight.
type style string

const (
	bold   style = "1"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
)

// paint returns text in a style if it is bound for a terminal that shows styles, and else as it is.
func paint(out io.Writer, look style, text string) string {
	if file, ok := out.(*os.File); !ok || !isTerminal(file) || !wantsColour(os.Getenv) {
		return text
	}
	return "\x1b[" + string(look) + "m" + text + "\x1b[0m"
}

func wantsColour(env func(string) string) bool {
	// Windows' old console prints the codes as they are. Its successors set one of these.
	if runtime.GOOS == "windows" && env("WT_SESSION") == "" && env("TERM_PROGRAM") == "" {
		return false
	}
	return env("NO_COLOR") == "" && env("TERM") != "dumb"
}
