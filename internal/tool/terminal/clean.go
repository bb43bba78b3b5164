package terminal

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/tabhand/tabhand/internal/text/charset"
)

const (
	escape = 0x1b
	// longestEscape keeps a stray ESC from swallowing the output after it.
	longestEscape = 4096
)

// escapeLength returns the length of the escape sequence that data begins with, or 0 if it is unfinished.
func escapeLength(data []byte) int {
	if len(data) < 2 {
		return 0
	}
	isString := bytes.ContainsAny(data[1:2], "]PX^_")
	for i := 1; i < len(data); i++ {
		switch b := data[i]; {
		case isString && (b == '\a' || b == '\\' && data[i-1] == escape):
			return i + 1
		case b == '\n', i == longestEscape, isString && data[i-1] == escape && i > 1:
			return 1
		case isString, i == 1 && b == '[':
		case b < ' ' || b > '~':
			return i
		case b >= '@', b >= '0' && data[1] != '[':
			return i + 1
		}
	}
	return 0
}

// stripEscapes removes colours, cursor movements, titles and the like.
func stripEscapes(data []byte) []byte {
	if bytes.IndexByte(data, escape) < 0 {
		return data
	}
	var plain []byte
	for {
		at := bytes.IndexByte(data, escape)
		if at < 0 {
			return append(plain, data...)
		}
		plain, data = append(plain, data[:at]...), data[at:]
		length := escapeLength(data)
		if length == 0 {
			return plain
		}
		// Prompts that redraw themselves go to the first column in this way too.
		if sequence := string(data[:length]); sequence == "\x1b[G" || sequence == "\x1b[1G" {
			plain = append(plain, '\r')
		}
		data = data[length:]
	}
}

// complete returns how much of the output can be shown without splitting a character or a sequence.
func complete(output []byte) int {
	for at := max(0, len(output)-longestEscape); at < len(output); at++ {
		if output[at] == escape && escapeLength(output[at:]) == 0 {
			return at
		}
	}
	for at := max(0, len(output)-utf8.UTFMax); at < len(output); at++ {
		if !utf8.FullRune(output[at:]) {
			return at
		}
	}
	return len(output)
}

// decode also reads what a command prints from a file in another encoding.
func decode(output []byte) string {
	if !utf8.Valid(output) {
		if text, _, err := charset.Decode(output); err == nil {
			return text
		}
	}
	return strings.ToValidUTF8(strings.ReplaceAll(string(output), "\x00", "␀"), "\ufffd")
}

// overtype leaves of each line what was drawn last, so that a progress bar is one line.
func overtype(text string) string {
	var shown []rune
	start, returned := 0, false
	for _, r := range text {
		switch {
		case r == '\n':
			shown = append(shown, r)
			start, returned = len(shown), false
		case r == '\r':
			returned = true
		case r == '\b':
			shown = shown[:max(start, len(shown)-1)]
		case r < ' ' && r != '\t':
		case returned:
			shown, returned = append(shown[:start], r), false
		default:
			shown = append(shown, r)
		}
	}
	return string(shown)
}
