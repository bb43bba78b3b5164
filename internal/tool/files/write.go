package files

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/tabhand/tabhand/internal/text/charset"
	"github.com/tabhand/tabhand/internal/text/plaintext"
)

func (w *Workspace) write(ctx context.Context, r request) (string, error) {
	if r.Path == "" || os.IsPathSeparator(r.Path[len(r.Path)-1]) {
		return "", fmt.Errorf("%q names a folder; add the file's name", r.Path)
	}
	var added []byte
	path, err := w.change(ctx, r.Path, toCreate, func(at place) (before []byte, err error) {
		if r.Append {
			if before, err = at.read(maxFileBytes); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
		}
		if added, err = addition(before, r); err == nil && !r.Append {
			err = w.checkOverwrite(at, added, r)
		}
		return append(before, added...), err
	})
	verb := "Wrote"
	if r.Append {
		verb = "Appended"
	}
	return withNotes(fmt.Sprintf("%s %s to %s.", verb, size(int64(len(added))), path), maskNote(r.Content)), err
}

// checkOverwrite refuses to put a secret's mask, as file_read showed it, over the real value.
func (w *Workspace) checkOverwrite(at place, data []byte, r request) error {
	content := r.Content
	if strings.EqualFold(r.Encoding, "base64") {
		content = asText(data)
	}
	written := masks(content)
	if len(written) == 0 {
		return nil
	}
	before, err := at.read(maxFileBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	text := asText(before)
	if named, _, err := decode(before, r.Encoding); err == nil && r.Encoding != "" && len(w.hidden(text)) == 0 {
		text = named
	}
	return w.keepsSecrets(text, content, func(mask string) bool { return written[mask] == 0 })
}

// addition returns the content as the bytes that are to follow those before.
func addition(before []byte, r request) ([]byte, error) {
	if strings.EqualFold(r.Encoding, "base64") {
		data, err := base64.StdEncoding.DecodeString(r.Content)
		if err != nil {
			return nil, fmt.Errorf("the content is not base64 (%w); correct it", err)
		}
		return data, nil
	}
	if len(before) > 0 {
		text, enc, err := decode(before, r.Encoding)
		if err != nil {
			return nil, err
		}
		if enc.Unsure && !plaintext.IsASCII(r.Content) {
			return nil, doubtful(enc)
		}
		enc.BOM = false
		if !strings.ContainsAny(text, "\r\n") {
			return encode(enc, r.Content)
		}
		return encode(enc, strings.ReplaceAll(charset.UnixLines(r.Content), "\n", lineEnd(text, len(text))))
	}
	if r.Encoding == "" {
		return []byte(r.Content), nil
	}
	enc, err := charset.Named(r.Encoding)
	if err != nil {
		return nil, err
	}
	return encode(enc, r.Content)
}

func encode(enc charset.Encoding, text string) ([]byte, error) {
	data, err := enc.Encode(text)
	if err != nil {
		return nil, fmt.Errorf("%w, so nothing was changed; leave that out, or write the whole file anew as utf-8", err)
	}
	return data, nil
}

func doubtful(enc charset.Encoding) error {
	return fmt.Errorf("nothing was changed. %s", strings.TrimSuffix(enc.Doubt(), "."))
}
