package terminal

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tabhand/tabhand/internal/tool"
	"github.com/tabhand/tabhand/internal/tool/files"
)

const (
	// shownBytes is how much output a result holds, half from the head and half from the tail.
	shownBytes = 16000
	// maxUncutBytes bounds even the output that was asked for whole.
	maxUncutBytes = 8 << 20
	// markOutlived is printed after a one-off command that left processes running.
	markOutlived = "\x1b]tabhand;outlived\a"
)

// report returns the news since the last report, and whether there will be no more.
func (s *session) report(echo string) (result tool.Result, final bool) {
	final = !s.running()
	s.mu.Lock()
	raw, dropped := s.take(final)
	status, failed := s.status(final)
	s.shell.told = s.shell.ready
	s.mu.Unlock()

	if before, after, outlived := bytes.Cut(raw, []byte(markOutlived)); outlived {
		raw = slices.Concat(before, after)
		status = "[It left processes running in the background, and they were killed. To keep one running, start it with terminal_session.]\n" + status
	}
	text := decode(stripEscapes(raw))
	if s.lasting {
		text = strings.Replace(overtype(text), echo, "", 1)
		raw = []byte(text)
	}
	if dropped > 0 {
		text = "…" + text // Beside an ellipsis, the rest of a secret is recognised.
	}
	if s.scope.Redact != nil {
		text = s.scope.Redact(text)
	}
	most := shownBytes
	if s.uncut && final {
		most = maxUncutBytes
	}
	if len(text) > most {
		whereabouts := "The final result will cover all of the output."
		if final || s.lasting {
			whereabouts = s.save(raw)
		}
		text = headAndTail(text, whereabouts)
	}
	if dropped > 0 {
		text = fmt.Sprintf("[%d earlier bytes went unread for too long, and were dropped.]\n%s", dropped, text)
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return tool.Result{Text: text + status, IsError: failed}, final
}

// take returns the output to report. A one-off command's last report holds all of it.
func (s *session) take(final bool) (raw []byte, dropped int) {
	if final {
		return s.output, s.dropped
	}
	end := s.shown + complete(s.output[s.shown:])
	raw, dropped = s.output[s.shown:end], s.dropped
	if s.lasting {
		s.output, s.dropped = bytes.Clone(s.output[end:]), 0
	} else {
		s.shown = end
	}
	return raw, dropped
}

func (s *session) status(final bool) (text string, failed bool) {
	id := "\nsession_id: " + s.id
	switch {
	case final && s.stopped == killed:
		return "Killed, with every process that it started.", true
	case final && s.stopped == timedOut:
		return fmt.Sprintf("Timed out after %v, and was killed with every process that it started. Raise timeout_seconds if it needs longer.", s.timeout), true
	case final && s.stopped == flooded:
		return fmt.Sprintf("Killed, since its output passed %d MB. Filter it, or redirect it to a file.", maxOutputBytes>>20), true
	case final && s.lasting:
		return fmt.Sprintf("The session has ended.\nexit code: %d", s.code), s.code != 0
	case final:
		return fmt.Sprintf("exit code: %d", s.code), s.code != 0
	case s.shell.ready && s.shell.used:
		return fmt.Sprintf("exit code: %d%s", s.shell.code, id), false
	case s.shell.ready:
		return "The shell is ready." + id, false
	case s.shell.continuing:
		return "The shell awaits the rest of the command, such as a closing quote. Send it, or ^C, as input." + id, false
	case s.lasting:
		return "Still running, or waiting for input. Call terminal_session to read on or type, or terminal_kill." + id, false
	}
	return "Still running. Call terminal_session with this session_id for the result, or terminal_kill." + id, false
}

// save puts output in the workspace, and says where.
func (s *session) save(output []byte) string {
	var path string
	workspace, err := files.Open(s.scope.Workspace, s.scope.Home)
	if err == nil {
		defer workspace.Close()
		path, err = workspace.SaveNew(time.Now().Format("output-20060102-150405.txt"), bytes.NewReader(output))
	}
	if err != nil {
		return fmt.Sprintf("The whole could not be saved: %v.", err)
	}
	return "The whole output is saved in " + path
}

// headAndTail cuts between lines where that loses little.
func headAndTail(text, whereabouts string) string {
	const half = shownBytes / 2
	head, tail := text[:half], text[len(text)-half:]
	if end := strings.LastIndexByte(head, '\n'); end > half/2 {
		head = head[:end]
	}
	if start := strings.IndexByte(tail, '\n'); start >= 0 && start < half/2 {
		tail = tail[start+1:]
	}
	return strings.ToValidUTF8(fmt.Sprintf("%s\n[Truncated: %d of %d bytes left out here. %s ]\n%s",
		head, len(text)-len(head)-len(tail), len(text), whereabouts, tail), "")
}
