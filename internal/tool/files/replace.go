package files

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tabhand/tabhand/internal/text/charset"
	"github.com/tabhand/tabhand/internal/text/plaintext"
)

// maxNamedMatches is how many matches are named by their lines.
const maxNamedMatches = 10

func (w *Workspace) replace(ctx context.Context, r request) (string, error) {
	if r.Old == "" {
		return "", errors.New(`"old" is empty; give the text to replace, or add to the file with file_write and append`)
	}
	var done, guess string
	path, kept, err := w.change(ctx, r.Path, toUse, func(at place) ([]byte, error) {
		data, err := at.read(maxFileBytes)
		if err != nil {
			return nil, err
		}
		text, enc, err := decode(data, r.Encoding)
		if err != nil {
			return nil, err
		}
		// Finding text beyond ASCII proves the encoding; without that, a guess must not be written in.
		if enc.Unsure && (plaintext.IsASCII(r.Old) && bringsNewLetters(text, r.New) || !strings.Contains(charset.UnixLines(text), charset.UnixLines(r.Old))) {
			return nil, doubtful(enc)
		}
		for mask := range masks(r.Old) {
			if !strings.Contains(charset.UnixLines(text), charset.UnixLines(r.Old)) && w.hidden(text)[mask] > 0 {
				return nil, secretAtRisk(mask)
			}
		}
		var edits []charset.Edit
		if edits, done, err = substitute(text, charset.UnixLines(r.Old), charset.UnixLines(r.New), r.All); err != nil {
			return nil, err
		}
		// Only a caller who spells a value out can mean to change it.
		meant := func(mask string) bool { return w.hidden(r.Old)[mask] > 0 && !strings.Contains(r.New, mask) }
		if err := w.keepsSecrets(text, charset.Apply(text, edits), meant); err != nil {
			return nil, err
		}
		guess = guessNote(enc)
		data, err = enc.Splice(data, edits)
		return data, unwritable(err)
	})
	return withNotes(fmt.Sprintf("Replaced %s in %s.", done, path), guess, maskNote(r.New), kept), err
}

// substitute matches whatever the line ends are, and leaves all those outside the matches alone.
func substitute(text, old, replacement string, all bool) (edits []charset.Edit, done string, err error) {
	flat := charset.UnixLines(text)
	count := strings.Count(flat, old)
	if count == 0 {
		return nil, "", notFound(flat, old)
	}
	if !all && strings.Index(flat, old) != strings.LastIndex(flat, old) {
		return nil, "", fmt.Errorf(`"old" is ambiguous: it occurs %d times, at %s. Nothing was changed; add the text around it, or pass all: true`, max(count, 2), matchLines(flat, old))
	}
	if len(text)+count*(len(replacement)-len(old)) > maxFileBytes {
		return nil, "", fmt.Errorf("the result would pass the limit of %s, so nothing was changed", size(maxFileBytes))
	}
	done = fmt.Sprintf("%d matches (%s)", count, matchLines(flat, old))
	if count == 1 {
		done = fmt.Sprintf("1 match (%s)", matchLines(flat, old))
	}
	at, ending, endingHolds := 0, "", -1
	for range count {
		gap := strings.Index(flat, old)
		start := advance(text, at, gap)
		if start > endingHolds {
			ending, endingHolds = lineEnd(text, start), len(text)
			if next := strings.IndexAny(text[start:], "\r\n"); next >= 0 {
				endingHolds = start + next
			}
		}
		at, flat = advance(text, start, len(old)), flat[gap+len(old):]
		edits = append(edits, charset.Edit{From: start, To: at, Text: strings.ReplaceAll(replacement, "\n", ending)})
	}
	return edits, done, nil
}

// advance moves on by a number of bytes, where CRLF counts as one.
func advance(text string, at, count int) int {
	for ; count > 0; count-- {
		if strings.HasPrefix(text[at:], "\r\n") {
			at++
		}
		at++
	}
	return at
}

// lineEnd returns how the line at an offset ends, or else the line before.
func lineEnd(text string, offset int) string {
	at := strings.LastIndexAny(text[:offset], "\r\n")
	if next := strings.IndexAny(text[offset:], "\r\n"); next >= 0 {
		at = offset + next
	}
	switch {
	case at < 0:
		return "\n"
	case strings.HasPrefix(text[at:], "\r\n"), strings.HasSuffix(text[:at+1], "\r\n"):
		return "\r\n"
	}
	return text[at : at+1]
}

func matchLines(text, old string) string {
	var numbers []string
	for line := 1; ; {
		at := strings.Index(text, old)
		if at < 0 {
			break
		}
		if len(numbers) == maxNamedMatches {
			numbers = append(numbers, "…")
			break
		}
		numbers = append(numbers, fmt.Sprint(line+strings.Count(text[:at], "\n")))
		line, text = line+strings.Count(text[:at+1], "\n"), text[at+1:]
	}
	if len(numbers) == 1 {
		return "line " + numbers[0]
	}
	return "lines " + strings.Join(numbers, ", ")
}

func notFound(text, old string) error {
	loose := func(s string) string { return strings.ToLower(strings.Join(strings.Fields(s), "")) }
	hint := ""
	if wanted := loose(old); wanted != "" && strings.Contains(loose(text), wanted) {
		hint = ", though it does with other spacing or case"
	}
	return fmt.Errorf(`"old" does not occur in it%s. Nothing was changed; copy the text exactly from file_read`, hint)
}
