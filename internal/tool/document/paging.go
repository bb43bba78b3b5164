package document

import (
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	// pageLength keeps even a table of numbers, at under two bytes a token, below clients' 25,000 tokens.
	pageLength = 32_000
	// previewLength is how much of a saved result is shown.
	previewLength = 1_500
	// quotedLength is how much of a row a note quotes.
	quotedLength = 100
)

// cursor is a place in one conversion.
type cursor struct {
	key    string
	offset int
}

func parseCursor(text string) (cursor, error) {
	if text == "" {
		return cursor{}, nil
	}
	key, number, _ := strings.Cut(text, ":")
	offset, err := strconv.Atoi(number)
	if _, keyErr := hex.DecodeString(key); err != nil || keyErr != nil || len(key) != keyLength || offset < 0 {
		return cursor{}, errors.New("that cursor is not one that this tool gave; copy it exactly, or leave it out to start again")
	}
	return cursor{key, offset}, nil
}

// cut returns the start of a text, ending with a line where it can.
func cut(text string, most int) string {
	if len(text) <= most {
		return text
	}
	if end := strings.LastIndexByte(text[:most], '\n'); end > most/2 {
		return text[:end+1]
	}
	for most > 1 && !utf8.RuneStart(text[most]) {
		most--
	}
	return text[:most]
}

// clip marks where it cuts, so that the start of a secret is still recognised.
func clip(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}

// page returns the text from the cursor, and says how to get the rest.
func (c cursor) page(text string) string {
	start := min(c.offset, len(text))
	shown := cut(text[start:], pageLength)
	end := start + len(shown)
	if strings.HasPrefix(shown, "| ") {
		shown = openHeader(text[:start]) + shown
	}
	if end < len(text) {
		shown += fmt.Sprintf("\n[Bytes %d to %d of %d. Call again with cursor %q for more, or with `output` to save it all.]\n",
			start, end, len(text), c.key+":"+strconv.Itoa(end))
	}
	return shown
}

// openHeader returns the header of the table in which a text ends, for the next page to repeat.
func openHeader(before string) string {
	if !strings.HasSuffix(before, " |\n") {
		return ""
	}
	if gap := strings.LastIndex(before, "\n\n"); gap >= 0 {
		before = before[gap+2:]
	}
	header, rest, _ := strings.Cut(before, "\n")
	rule, _, _ := strings.Cut(rest, "\n")
	if !strings.HasPrefix(rule, "| --- |") || len(header)+len(rule) > pageLength/8 {
		return ""
	}
	return header + "\n" + rule + "\n"
}
