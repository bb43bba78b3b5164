package terminal

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The session's shell prints these marks, from the shell-integration protocol of terminals, in
// place of prompts. They tell when a command is over, and with what code.
const (
	markStart      = "\x1b]133;"
	markEnd        = "\a"
	markReady      = "D;"
	markRunning    = "C"
	markContinuing = "A"
	longestMark    = 24

	typingTime = 10 * time.Second
)

// shellState is what the marks have said.
type shellState struct {
	ready, continuing bool
	// typedAhead means that the next prompt may be followed at once by another command.
	typedAhead bool
	// told means that the owner has heard of the prompt, and so now waits for something else.
	told, used bool
	// linesAhead is how many lines of a typed command the shell has yet to ask for.
	linesAhead int
	code       int
	// partial is the end of the last chunk, where a mark may have been cut.
	partial []byte
}

func (s *shellState) follow(chunk []byte) {
	rest := slices.Concat(s.partial, chunk)
	for {
		_, after, found := bytes.Cut(rest, []byte(markStart))
		mark, after, whole := bytes.Cut(after, []byte(markEnd))
		if !found || !whole {
			break
		}
		code, ready := strings.CutPrefix(string(mark), markReady)
		if string(mark) == markContinuing {
			s.linesAhead--
		}
		s.ready, s.told, s.continuing = ready, false, string(mark) == markContinuing && s.linesAhead < 0
		if ready {
			s.code, _ = strconv.Atoi(code)
		}
		rest = after
	}
	s.partial = rest[max(0, len(rest)-longestMark):]
}

func (s *session) atPrompt() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.shell.ready
}

// checkLines refuses what the terminal's line buffer would cut short without a word.
func checkLines(text string) error {
	for line := range strings.Lines(text) {
		if len(line) > maxLineBytes {
			return fmt.Errorf("a terminal takes lines of up to %d bytes, and one has %d; split it, or use terminal_execute", maxLineBytes, len(line))
		}
	}
	return nil
}

// send types a command, input or both, and returns the echo that a command will leave in the output.
func (s *session) send(ctx context.Context, command, input string) (echo string, err error) {
	s.mu.Lock()
	if command != "" {
		command = strings.TrimRight(strings.ReplaceAll(command, "\r\n", "\n"), "\n")
		if s.shell.ready {
			command = asOneCommand(command)
			echo = command + "\n"
		}
		command = keystrokes(command)
	}
	s.shell.linesAhead = max(0, strings.Count(command+keystrokes(input), "\r")-1)
	s.shell.typedAhead = !s.shell.ready || input != ""
	s.shell.ready, s.shell.continuing, s.shell.used = false, false, true
	s.mu.Unlock()

	typed := make(chan error, 1)
	go func() { // Closing the stream ends a write that nothing reads.
		_, err := io.WriteString(s.process.stream, command+keystrokes(input))
		typed <- err
	}()
	select {
	case err = <-typed:
	case <-ctx.Done():
	case <-time.After(typingTime):
		err = fmt.Errorf("%s has not yet read all that was typed; read its output, or end it with terminal_kill", s.id)
	}
	return echo, err
}

// keystrokes presses Enter after a line, but not after a key such as ^C or an arrow.
func keystrokes(input string) string {
	key := strings.ToUpper(input)
	for _, prefix := range []string{"^", "CTRL+", "CTRL-", "CONTROL+"} {
		if letter, found := strings.CutPrefix(key, prefix); found && len(letter) == 1 && letter[0] >= 'A' && letter[0] <= '_' {
			return string(rune(letter[0] - '@'))
		}
	}
	if input != "" && input[0] != '\x1b' && input[len(input)-1] >= ' ' {
		input += "\n"
	}
	return strings.NewReplacer("\r\n", "\r", "\n", "\r").Replace(input)
}
