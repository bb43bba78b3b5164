package write

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"strings"
)

const (
	mostDepth = 48
	// mostNodes is far more than a form or a call that only reads has. What has more is not seen whole.
	mostNodes = 20000
)

// node is a part of a body of any format: a value, or a list of parts, named or not.
type node struct {
	key, text string
	parts     []node
	isList    bool
}

// child gives the last part of that name, which is the one that most servers take.
func (n node) child(key string) (found node) {
	for _, part := range n.parts {
		if part.key == key {
			found = part
		}
	}
	return found
}

func (n node) has(key string) bool { return n.child(key).key != "" }

// items gives the members of a batch, or the node itself.
func (n node) items() []node {
	if n.isList {
		return n.parts
	}
	return []node{n}
}

// opened gives the JSON that a value holds as text, or the node as it is.
func (n node) opened() node {
	if inner, whole := parseJSON(n.text); whole {
		inner.key = n.key
		return inner
	}
	return n
}

// parseBody reads as much as it can, and says whether that was all. Pages often send JSON under
// another type, to spare a preflight, so the text decides before the type does.
func parseBody(contentType, text string) (body node, whole bool) {
	media, parameters, _ := mime.ParseMediaType(contentType)
	if body, whole = parseJSON(text); whole || len(body.parts) > 0 && strings.Contains(media, "json") {
		return body, whole
	}
	switch {
	case parameters["boundary"] != "" && strings.HasPrefix(strings.TrimSpace(text), "--"):
		return parseMultipart(text, parameters["boundary"])
	case strings.HasSuffix(media, "xml") || strings.HasPrefix(text, "<?xml"):
		return parseXML(text)
	case media == "application/x-www-form-urlencoded" || media == "multipart/form-data" || looksLikeForm(text):
		return parseForm(text)
	}
	return node{text: text}, true
}

func looksLikeForm(text string) bool {
	return strings.Index(text, "=") > 0 && !strings.ContainsAny(text, " \n\"<") && !strings.HasSuffix(text, "==")
}

func parseForm(text string) (form node, whole bool) {
	for pair := range strings.SplitSeq(text, "&") {
		if len(form.parts) == mostNodes {
			return form, false
		}
		if key, value, _ := strings.Cut(strings.ReplaceAll(pair, "+", " "), "="); pair != "" {
			form.parts = append(form.parts, node{key: unescape(key), text: unescape(value)})
		}
	}
	return form, true
}

func parseMultipart(text, boundary string) (form node, whole bool) {
	reader := multipart.NewReader(strings.NewReader(text), boundary)
	for len(form.parts) < mostNodes {
		part, err := reader.NextRawPart()
		if err != nil {
			// A body that is cut gives a wrapped io.EOF, and only its proper end a bare one.
			return form, errors.Is(err, io.EOF) && errors.Unwrap(err) == nil
		}
		content, err := io.ReadAll(part)
		value := string(content)
		if name := part.FileName(); name != "" {
			value = "the file " + name
		}
		if form.parts = append(form.parts, node{key: part.FormName(), text: value}); err != nil {
			break
		}
	}
	return form, false
}

// jsonReader keeps the order of keys, repeated keys, and what came before a cut.
type jsonReader struct {
	*json.Decoder
	nodes int
}

// parseJSON reads an object or a list.
func parseJSON(text string) (root node, whole bool) {
	if text = strings.TrimSpace(text); !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") {
		return node{}, false
	}
	reader := jsonReader{Decoder: json.NewDecoder(strings.NewReader(text))}
	reader.UseNumber()
	root, whole = reader.value(0)
	return root, whole && reader.InputOffset() == int64(len(text))
}

func (r *jsonReader) value(depth int) (n node, whole bool) {
	token, err := r.Token()
	if r.nodes++; err != nil || depth > mostDepth || r.nodes > mostNodes {
		return n, false
	}
	opening, opens := token.(json.Delim)
	if !opens {
		if token != nil {
			n.text = fmt.Sprint(token)
		}
		return n, true
	}
	n.isList = opening == '['
	for r.More() {
		var key json.Token
		if !n.isList {
			if key, err = r.Token(); err != nil {
				return n, false
			}
		}
		part, whole := r.value(depth + 1)
		part.key, _ = key.(string)
		if n.parts = append(n.parts, part); !whole {
			return n, false
		}
	}
	_, err = r.Token()
	return n, err == nil
}

func parseXML(text string) (root node, whole bool) {
	decoder := xml.NewDecoder(strings.NewReader(text))
	// The Hub has decoded the text already, whatever its declaration says.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	open := []node{{}}
	closeOne := func() {
		inner := last(open)
		open = open[:len(open)-1]
		outer := &open[len(open)-1]
		outer.parts = append(outer.parts, inner)
	}
	for tokens := 0; tokens < mostNodes && len(open) <= mostDepth; tokens++ {
		token, err := decoder.Token()
		if err != nil {
			whole = errors.Is(err, io.EOF)
			break
		}
		switch token := token.(type) {
		case xml.StartElement:
			open = append(open, node{key: token.Name.Local})
		case xml.EndElement:
			closeOne()
		case xml.CharData:
			if content := strings.TrimSpace(string(token)); content != "" {
				open[len(open)-1].text = content
			}
		}
	}
	for len(open) > 1 {
		closeOne()
	}
	return open[0], whole
}
