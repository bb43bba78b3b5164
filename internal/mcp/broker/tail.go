package broker

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tabhand/tabhand/internal/tool"
	"github.com/tabhand/tabhand/internal/tool/terminal"
)

const (
	// tailBytes is far more than is shown, so that a secret which the cut splits is not.
	tailBytes      = 32 << 10
	shownLines     = 20
	shownLineRunes = 300
	shownBytes     = 2000
)

// tail keeps the last of what a server printed that was no message.
type tail struct {
	mu   sync.Mutex
	data []byte
}

func (t *tail) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data = append(t.data, data[max(0, len(data)-tailBytes):]...)
	if len(t.data) > 2*tailBytes {
		t.data = slices.Clone(t.data[len(t.data)-tailBytes:])
	}
	return len(data), nil
}

func (t *tail) addLine(line []byte) {
	if line = bytes.TrimSpace(line); len(line) > 0 {
		_, _ = t.Write(append(slices.Clip(line), '\n'))
	}
}

func (t *tail) text(secret secrets) string {
	t.mu.Lock()
	text := string(t.data)
	t.mu.Unlock()
	cut := len(text) >= tailBytes
	text = secret.hide(regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`).ReplaceAllString(terminal.WithoutMarks(text), ""))
	lines := strings.FieldsFunc(strings.ToValidUTF8(text, "?"), func(r rune) bool { return r == '\n' || r == '\r' })
	if cut && len(lines) > 0 {
		first := []rune(lines[0])
		lines[0] = string(first[max(len(first)/2, len(first)-shownLineRunes):])
	}
	var shown []string
	room := shownBytes
	for _, line := range slices.Backward(lines) {
		if room <= 0 || len(shown) == shownLines {
			break
		}
		if line = tool.OneLine(line, shownLineRunes); line != "" {
			shown, room = append(shown, "  "+line), room-len(line)
		}
	}
	slices.Reverse(shown)
	return strings.Join(shown, "\n")
}
