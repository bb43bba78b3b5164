package files

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/tabhand/tabhand/internal/text/charset"
	"github.com/tabhand/tabhand/internal/tool"
)

func (w *Workspace) read(r request) (tool.Result, error) {
	data, err := w.ReadFile(r.Path, maxFileBytes)
	if err != nil {
		return tool.Result{}, err
	}
	if result, isImage, err := showImage(data); isImage {
		return result, w.explain(r.Path, err)
	}
	text, enc, err := decode(data, r.Encoding)
	if err != nil {
		return tool.Result{}, w.explain(r.Path, err)
	}
	shown, note, err := excerpt(w.Redact(charset.UnixLines(text)), r)
	if err != nil {
		return tool.Result{}, w.explain(r.Path, err)
	}
	damage := ""
	if strings.ContainsRune(shown, utf8.RuneError) && (enc.Name != charset.UTF8 || !utf8.Valid(data)) {
		damage = fmt.Sprintf(`Some bytes are not valid %s, and show as �. If the file is in another encoding, pass "encoding".`, enc.Name)
	}
	return tool.Result{Text: withNotes(shown, note, enc.Doubt(), damage)}, nil
}

// decode is charset.DecodeAs, with advice for a file that is not text.
func decode(data []byte, name string) (string, charset.Encoding, error) {
	text, enc, err := charset.DecodeAs(data, name)
	if name == "" && bytes.HasPrefix(data, []byte("%PDF-")) {
		err = charset.ErrBinary
	}
	if errors.Is(err, charset.ErrBinary) {
		err = fmt.Errorf(`%w (%s, %s). markitdown_convert reads PDF, Office and ZIP files; if it is text after all, pass "encoding"`,
			err, http.DetectContentType(data), size(int64(len(data))))
	}
	return text, enc, err
}

func withNotes(text string, notes ...string) string {
	for _, note := range notes {
		if note == "" {
			continue
		}
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += "\n"
		}
		text += "[" + note + "]"
	}
	return text
}

// excerpt returns the lines asked for, as far as they fit, and a note if that is not the whole file.
func excerpt(text string, r request) (shown, note string, err error) {
	if text == "" {
		return "", "The file is empty.", nil
	}
	total := strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1
	first, last := max(r.StartLine, 1), total
	if r.StartLine < 0 {
		first = max(total+1+r.StartLine, 1)
	}
	if r.EndLine > 0 {
		last = min(r.EndLine, total)
	} else if r.EndLine < 0 {
		last = total + 1 + r.EndLine
	}
	if first > last {
		return "", "", fmt.Errorf("it has lines 1 to %d, and start_line and end_line name none of them; correct them", total)
	}
	column := max(r.StartColumn, 1)
	rest := afterLines(text, first-1)
	rest = rest[:len(rest)-len(afterLines(rest, last-first+1))]
	for range column - 1 {
		if rest == "" || rest[0] == '\n' {
			return "", "", fmt.Errorf("line %d ends before column %d; correct start_column", first, column)
		}
		_, width := utf8.DecodeRuneInString(rest)
		rest = rest[width:]
	}
	if len(rest) <= maxResultBytes {
		if len(rest) < len(text) {
			note = fmt.Sprintf("Lines %d to %d of %d.", first, last, total)
		}
		return rest, note, nil
	}
	shown = strings.ToValidUTF8(rest[:maxResultBytes], "")
	if end := strings.LastIndexByte(shown, '\n'); end >= 0 {
		next := first + strings.Count(shown, "\n")
		return shown[:end+1], fmt.Sprintf("Lines %d to %d of %d. For more, pass start_line: %d.", first, next-1, total, next), nil
	}
	return shown, fmt.Sprintf("Part of line %d of %d. For more, pass start_line: %d, start_column: %d.", first, total, first, column+utf8.RuneCountInString(shown)), nil
}

func afterLines(text string, count int) string {
	for ; count > 0 && text != ""; count-- {
		_, text, _ = strings.Cut(text, "\n")
	}
	return text
}
