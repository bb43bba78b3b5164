package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tabhand/tabhand/internal/text/charset"
)

// maxInputBytes is what a message over MCP may take.
const maxInputBytes = 16 << 20

// readArguments joins a command line's words into one JSON object. A word is a JSON object, "-" for
// one on stdin, key=value, or key=- for a value on stdin. Values stay strings: the tool's schema gives their types.
func readArguments(ctx context.Context, words []string, stdin io.Reader) (json.RawMessage, error) {
	args := map[string]any{}
	stdinRead := false
	for _, word := range words {
		key, value, isPair := strings.Cut(word, "=")
		if isPair = isPair && key != "" && !strings.ContainsAny(key, "{[\"' \n"); !isPair {
			value = word
		}
		var err error
		if value == "-" {
			if stdinRead {
				return nil, usageError(errors.New("only one argument can come from stdin"))
			}
			stdinRead = true
			if value, err = interruptibly(ctx, func() (string, error) { return readInput(stdin) }); err != nil {
				return nil, err
			}
		}
		if isPair {
			args[key] = value
			continue
		}
		var object map[string]json.RawMessage
		if err := json.Unmarshal([]byte(value), &object); err != nil {
			if _, wrongType := errors.AsType[*json.UnmarshalTypeError](err); wrongType {
				err = errors.New("it is JSON of another kind")
			}
			return nil, usageError(fmt.Errorf("%.80q is neither key=value nor a JSON object (%w); put JSON in single quotes, or send it on stdin with -", value, err))
		}
		for key, value := range object {
			args[key] = value
		}
	}
	return json.Marshal(args)
}

func readInput(stdin io.Reader) (string, error) {
	data, err := io.ReadAll(io.LimitReader(stdin, maxInputBytes+1))
	if err == nil && len(data) > maxInputBytes {
		return "", fmt.Errorf("stdin is longer than %d MB; put large content in a workspace file", maxInputBytes>>20)
	}
	var text string
	if err == nil {
		text, _, err = charset.Decode(data)
	}
	if err != nil {
		return "", fmt.Errorf("cannot read stdin: %w", err)
	}
	return text, nil
}
