package webm

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestARecordingGoesOnAfterACrashInMidFrame(t *testing.T) {
	record := func(crash func(path string)) []byte {
		path := filepath.Join(t.TempDir(), "recording.webm")
		for _, frame := range []Frame{{Data: []byte("unusable")}, {Key: true, AfterMillis: 999, Data: []byte("first")}, {AfterMillis: 250, Data: []byte("second")}, {AfterMillis: 40_000}} {
			crash(path)
			if err := Append(path, frame); err != nil {
				t.Fatal(err)
			}
		}
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return content
	}
	whole := record(func(string) {})
	if head := header(whole); head.duration() != 40_250+lastFrameMillis || head.end() != int64(len(whole)) || bytes.Contains(whole, []byte("unusable")) {
		t.Errorf("it lasts %v ms and ends at %d of %d bytes", head.duration(), head.end(), len(whole))
	}
	crashed := record(func(path string) {
		content, _ := os.ReadFile(path) // At first there is none.
		if len(content) == 0 {
			content = make([]byte, len(newHeader(Frame{})))
		}
		if err := os.WriteFile(path, append(content, bytes.Repeat([]byte("half a frame"), 50)...), 0o600); err != nil {
			t.Fatal(err)
		}
	})
	if !bytes.Equal(whole, crashed) {
		t.Error("the crashes left a trace")
	}
}
