package files

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"regexp"
	"strings"

	"github.com/tabhand/tabhand/internal/text/charset"
)

const (
	maxPatternBytes = 4096
	// matchContext is how much of a long line is shown on each side of where its match begins.
	matchContext = 150
	// sniffBytes is enough to tell a film from a text without reading it.
	sniffBytes = 4096
)

func (w *Workspace) search(ctx context.Context, r request) (string, error) {
	pattern, err := compile(r)
	if err != nil {
		return "", err
	}
	if _, _, err := charset.DecodeAs(nil, r.Encoding); err != nil {
		return "", err
	}
	var doubted, binary []string
	k := &walk{Workspace: w, recursive: true, glob: r.Glob, page: page{offset: r.Offset}}
	k.visit = func(at place, info fs.FileInfo) error {
		named := at.path == k.top
		if !info.Mode().IsRegular() && !named {
			return nil
		}
		text, enc, err := at.text(r.Encoding)
		switch {
		case err == nil:
		case named:
			return err
		case errors.Is(err, charset.ErrBinary):
			binary = append(binary, listedName(at.path))
		case errors.Is(err, ErrTooLarge):
			k.passOver(at, "over "+size(maxFileBytes))
		default:
			k.passOver(at, "cannot be read")
		}
		if enc.Guessed {
			doubted = append(doubted, fmt.Sprintf("%s (read as %s)", listedName(at.path), enc.Name))
		}
		return addMatches(ctx, &k.page, listedName(at.path), w.Redact(charset.UnixLines(text)), pattern)
	}
	text, err := k.run(ctx, r.Path, "No matches.")
	if len(doubted) > 0 {
		text = withNotes(text, `The encoding is a guess, which "encoding" overrules: `+some(doubted)+".")
	}
	if len(binary) > 0 && k.page.seen == 0 {
		text = withNotes(text, "Not text, so not searched: "+some(binary)+".")
	}
	return text, err
}

// compile takes the pattern both ways, since "$1.50 (net)" and "a|b" are each meant as they look.
func compile(r request) (*regexp.Regexp, error) {
	if r.Pattern == "" || len(r.Pattern) > maxPatternBytes || strings.Contains(r.Pattern, "\n") {
		return nil, fmt.Errorf("the pattern must be one line of 1 to %d bytes; correct it", maxPatternBytes)
	}
	source := regexp.QuoteMeta(r.Pattern)
	if source != r.Pattern {
		_, err := regexp.Compile(r.Pattern)
		if err == nil {
			source += "|" + r.Pattern
		} else if strings.Contains(r.Pattern, `(?`) {
			return nil, fmt.Errorf("%w; the syntax is RE2, which has no look-around", err)
		}
	}
	if r.IgnoreCase {
		source = "(?i)" + source
	}
	return regexp.Compile(source)
}

func (p place) text(encoding string) (string, charset.Encoding, error) {
	file, _, err := p.open()
	if err != nil {
		return "", charset.Encoding{}, err
	}
	data, err := io.ReadAll(io.LimitReader(file, sniffBytes))
	file.Close()
	if err == nil && len(data) == sniffBytes {
		if bytes.IndexByte(data, 0) >= 0 {
			_, _, err = decode(data, encoding)
		}
		if err == nil {
			data, err = p.read(maxFileBytes)
		}
	}
	if err != nil {
		return "", charset.Encoding{}, err
	}
	text, enc, err := decode(data, encoding)
	if err != nil {
		return "", charset.Encoding{}, err
	}
	return text, enc, nil
}

func addMatches(ctx context.Context, to *page, name, text string, pattern *regexp.Regexp) error {
	number := 0
	for line := range strings.Lines(text) {
		if number++; number%4096 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		line = strings.TrimSuffix(line, "\n")
		match := pattern.FindStringIndex(line)
		if match == nil {
			continue
		}
		if end := max(match[0]+matchContext, 2*matchContext); end < len(line) {
			line = line[:end] + "…"
		}
		if start := match[0] - matchContext; start > 0 {
			line = "…" + line[start:]
		}
		if err := to.add(fmt.Sprintf("%s:%d: %s", name, number, strings.ToValidUTF8(line, ""))); err != nil {
			return err
		}
	}
	return nil
}
