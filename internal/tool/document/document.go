// Package document turns documents into Markdown, and runs the tools that offer it.
package document

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tabhand/tabhand/internal/tool"
)

// maxRunning bounds the memory that conversions take together. Further calls wait their turn.
const maxRunning = 4

// Converter runs the document tools. It is safe for concurrent use.
type Converter struct {
	cache   cache
	running chan struct{}
	convert func(context.Context, input, options) (conversion, error)
}

// New returns a converter that keeps conversions in cacheDir. It touches no file until it is called.
func New(cacheDir string) *Converter {
	return &Converter{cache{cacheDir, cacheBytes}, make(chan struct{}, maxRunning), convert}
}

type request struct {
	Path   string `json:"path"`
	URI    string `json:"uri"`
	Output string `json:"output"`
	Cursor string `json:"cursor"`
	options
}

func (r request) isOnWeb() bool {
	return slices.ContainsFunc([]string{r.Path, r.URI}, func(place string) bool {
		scheme, _, found := strings.Cut(strings.ToLower(strings.TrimSpace(place)), ":")
		return found && (scheme == "http" || scheme == "https")
	})
}

// call is what the document tools run on: the converter, with one caller's documents.
type call struct {
	*Converter
	source Source
}

// Serves reports whether a tool runs on a Converter.
func Serves(offered tool.Tool) bool { return tool.RunsOn[call](offered) }

// Call runs a tool that this package serves, with arguments that its schema has checked.
func (c *Converter) Call(ctx context.Context, source Source, toolName string, args json.RawMessage) tool.Result {
	offered, _ := tool.Named(toolName)
	result, err := offered.Run(ctx, call{c, source}, args)
	if err != nil {
		return tool.Errorf("%s: %v", toolName, err)
	}
	return result
}

func (c call) whole(ctx context.Context, r request) (string, error) {
	if r.Path == "" && r.URI == "" || r.Path != "" && r.URI != "" && r.Path != r.URI {
		return "", errors.New("it needs either `path` or `uri`; give one and call again")
	}
	return c.answer(ctx, c.source, r)
}

func (c call) part(ctx context.Context, r request) (string, error) {
	if extension := strings.ToLower(filepath.Ext(r.Output)); r.Format != "markdown" && (extension == ".csv" || extension == ".tsv") {
		r.Format = extension[1:]
	}
	return c.whole(ctx, r)
}

func (c *Converter) answer(ctx context.Context, source Source, r request) (string, error) {
	at, err := parseCursor(r.Cursor)
	if err != nil {
		return "", err
	}
	result, key, err := c.result(ctx, source, r, at.key)
	if err != nil {
		return "", err
	}
	var text string
	if r.Output == "" {
		text = cursor{key, at.offset}.page(source.Redact(result.Text))
	} else if text, err = save(source, r, result); err != nil {
		return "", err
	}
	for _, note := range result.Notes {
		text += "\n[" + note + "]"
	}
	return strings.TrimSpace(text), nil
}

// result returns the conversion and its key. wanted is the key that a cursor continues, if any.
func (c *Converter) result(ctx context.Context, source Source, r request, wanted string) (conversion, string, error) {
	place := cmp.Or(r.Path, r.URI)
	// Reading on must not download again: a link may work only once, and a page may differ each time.
	if wanted != "" && strings.HasPrefix(schemeOf(place), "http") {
		if result, found := c.cache.get(wanted); found {
			return result, wanted, nil
		}
	}
	in, err := load(ctx, source, place)
	if err != nil {
		return conversion{}, "", err
	}
	key := cacheKey(converterVersion(), in, r.options)
	if wanted != "" && wanted != key {
		return conversion{}, "", errors.New("the document or the other arguments have changed since that cursor; leave it out to start again")
	}
	result, found := c.cache.get(key)
	if !found {
		if result, err = c.run(ctx, in, r.options); err != nil {
			return conversion{}, "", fmt.Errorf("cannot read %.200s: %w", in.name, err)
		}
		c.cache.put(key, result)
	}
	return result, key, nil
}

// run converts within the limit of time, and lets no panic out.
func (c *Converter) run(ctx context.Context, in input, o options) (result conversion, err error) {
	select {
	case c.running <- struct{}{}:
	case <-ctx.Done():
		return conversion{}, context.Cause(ctx)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, maxTime, pastLimit("converting it took more than %v", maxTime))
	defer func() {
		cancel()
		<-c.running
		if cause := recover(); cause != nil {
			err = fmt.Errorf("it is damaged, or tabhand has a bug (%v). If other programs open it, please report this", cause)
		}
	}()
	return c.convert(ctx, in, o)
}

func save(source Source, r request, result conversion) (string, error) {
	extension := strings.ToLower(filepath.Ext(r.Output))
	switch {
	case slices.Contains([]string{".pdf", ".docx", ".xlsx", ".xls", ".pptx", ".odt", ".ods", ".eml", ".epub", ".zip"}, extension):
		return "", fmt.Errorf("the result is text, and would spoil a %s file; give an `output` that ends in .md", extension)
	case (extension == ".csv" || extension == ".tsv") && result.Tables == 0:
		// A spreadsheet would open the Markdown, in which no cell is guarded against formulas.
		return "", errors.New("the result is Markdown; give an `output` that ends in .md, or call markitdown_extract with format csv")
	case result.Tables > 1:
		return "", fmt.Errorf("a CSV file holds one table, and there are %d; choose one with `table` or `sheet`", result.Tables)
	}
	if r.overwritesSource(source) {
		return "", errors.New("`output` would overwrite the document itself; give another path")
	}
	saved, note, err := source.WriteFile(r.Output, []byte(result.Text))
	if err != nil {
		return "", err
	}
	done := strings.TrimSpace(fmt.Sprintf("Saved %d bytes to %s. %s", len(result.Text), saved, note))
	return fmt.Sprintf("%s It starts:\n\n%s", done, cut(source.Redact(result.Text), previewLength)), nil
}

// overwritesSource reports whether the output is the file that is converted, under whatever name.
func (r request) overwritesSource(source Source) bool {
	place := cmp.Or(r.Path, r.URI)
	switch schemeOf(place) {
	case "":
		return source.SameFile(place, r.Output)
	case "file":
		path, err := filePath(place[len("file:"):])
		return err == nil && source.SameFile(path, r.Output)
	}
	return false
}
