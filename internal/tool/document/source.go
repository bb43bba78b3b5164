package document

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"strings"
)

// Source is where documents come from, and where results are saved.
type Source interface {
	// ReadFile reads a file of the workspace, and fails if it is longer than most bytes.
	ReadFile(path string, most int64) ([]byte, error)
	// WriteFile creates or replaces a file. If it replaced any content, note says how to get that back.
	WriteFile(path string, data []byte) (absolute, note string, err error)
	// SameFile reports whether two paths lead to one file.
	SameFile(a, b string) bool
	// Redact hides secrets in a text that is to be shown.
	Redact(text string) string
	// Fetch gets an http(s) URL with the person's session.
	Fetch(ctx context.Context, url string, most int64) (Fetched, error)
}

// Fetched is a download. Name and Type, the Content-Type header, may be empty, as may URL, where redirects led.
type Fetched struct {
	Name, Type, URL string
	Data            []byte
}

// input is a document's bytes, and what is said of them.
type input struct {
	name, mediaType, url string
	data                 []byte
}

// schemeOf returns a URI's scheme, or "" for a path. Models put either in both arguments.
func schemeOf(place string) string {
	scheme, rest, found := strings.Cut(place, ":")
	scheme = strings.ToLower(scheme)
	if found && (scheme == "file" || scheme == "data" || len(scheme) > 1 && strings.HasPrefix(rest, "//")) {
		return scheme
	}
	return ""
}

func load(ctx context.Context, source Source, place string) (input, error) {
	switch scheme := schemeOf(place); scheme {
	case "":
	case "data":
		return decodeDataURI(place[len("data:"):])
	case "http", "https":
		address, err := url.Parse(place)
		if err != nil {
			return input{}, fmt.Errorf("the uri is not valid (%w); correct it and call again", errors.Unwrap(err))
		}
		fetched, err := source.Fetch(ctx, place, maxFile)
		if final, err := url.Parse(fetched.URL); err == nil && final.Host != "" {
			address = final
		}
		address.User = nil
		return input{cmp.Or(fetched.Name, path.Base(address.Path)), fetched.Type, address.String(), fetched.Data}, err
	case "file":
		var err error
		if place, err = filePath(place[len("file:"):]); err != nil {
			return input{}, err
		}
	default:
		return input{}, fmt.Errorf("a %.20s: uri cannot be read; give a workspace path, or a file:, data:, http: or https: uri", scheme)
	}
	data, err := source.ReadFile(place, maxFile)
	return input{name: filepath.Base(place), data: data}, err
}

// filePath reads what follows "file:". The source keeps the path inside the workspace.
func filePath(rest string) (string, error) {
	if after, hasHost := strings.CutPrefix(rest, "//"); hasHost {
		host, name, _ := strings.Cut(after, "/")
		if host != "" && !strings.EqualFold(host, "localhost") {
			return "", fmt.Errorf("the file: uri names the host %.60q; write file:/// and an absolute path, or give `path`", host)
		}
		rest = "/" + name
	}
	if plain, err := url.PathUnescape(rest); err == nil {
		rest = plain
	}
	if drive := strings.TrimPrefix(rest, "/"); filepath.VolumeName(drive) != "" {
		rest = drive
	}
	return filepath.FromSlash(rest), nil
}

func decodeDataURI(rest string) (input, error) {
	header, body, found := strings.Cut(rest, ",")
	if !found {
		return input{}, errors.New("the data: uri has no comma; write it as data:text/csv;base64,…")
	}
	if plain, err := url.PathUnescape(body); err == nil {
		body = plain
	}
	mediaType, encoded := strings.CutSuffix(strings.ToLower(header), ";base64")
	in := input{name: "the data", mediaType: mediaType, data: []byte(body)}
	if encoded {
		var err error
		body = strings.NewReplacer("-", "+", "_", "/", "=", "", " ", "").Replace(body)
		if in.data, err = base64.RawStdEncoding.DecodeString(body); err != nil {
			return input{}, fmt.Errorf("the data: uri is not valid base64 (%w); encode it again", err)
		}
	}
	if len(in.data) > maxFile {
		return input{}, pastLimit("the data is larger than %d MB", maxFile>>20)
	}
	return in, nil
}
