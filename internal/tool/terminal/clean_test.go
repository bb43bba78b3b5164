package terminal

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestOutputReadsTheSameWhereverItIsSplit(t *testing.T) {
	const output = "\x1b]0;title\a\x1b[1;31m红\x1b(B\x1b[m \x1b]8;;http://a/\x1b\\link\x1b]8;;\x1b\\\x1b7\x1b[?25l\n" + markStart + markReady + "12" + markEnd
	for split := range len(output) {
		s := newSession("")
		s.lasting = true
		var got strings.Builder
		for _, chunk := range []string{output[:split], output[split:]} {
			_, _ = s.Write([]byte(chunk))
			raw, _ := s.take(false)
			got.WriteString(decode(stripEscapes(raw)))
		}
		if got.String() != "红 link\n" || !s.shell.ready || s.shell.code != 12 {
			t.Errorf("split at %d, it reads %q with %+v", split, got.String(), s.shell)
		}
	}
}

func TestASessionKeepsOnlyItsLatestOutput(t *testing.T) {
	s := newSession("")
	s.lasting = true
	for range 20 {
		_, _ = s.Write(make([]byte, 1<<20))
	}
	if raw, dropped := s.take(false); len(raw) > 2*maxUnreadBytes || len(raw)+dropped != 20<<20 {
		t.Errorf("%d bytes were kept and %d dropped", len(raw), dropped)
	}
}

func FuzzClean(f *testing.F) {
	for _, seed := range []string{"\x1b[31ma\r\b", "\x1b]0;x\x1b", "\x1b\x1b\xe4"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, output []byte) {
		new(shellState).follow(output)
		if text := overtype(decode(stripEscapes(output[:complete(output)]))); !utf8.ValidString(text) || strings.ContainsRune(text, escape) {
			t.Errorf("got %q", text)
		}
	})
}
