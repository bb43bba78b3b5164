package model

import (
	"bytes"
	"encoding/json"
	"net/http"
	"strings"
)

// dialect is the wire format of one API.
type dialect interface {
	route() string
	authorize(header http.Header, key string)
	encode(prompt) []byte
	decoder(prompt) decoder
}

// decoder builds one reply, from a stream's events or from a whole body.
type decoder interface {
	// event takes the data of one event and reports whether it was the last.
	event(data []byte) (last bool, err error)
	whole(data []byte) error
	// draft returns the reply, and whether its end has been seen.
	draft() (d draft, ended bool)
}

func dialectOf(api string) dialect {
	switch api {
	case apiChat:
		return chat{}
	case apiResponses:
		return responses{}
	case apiAnthropic:
		return anthropic{}
	}
	return nil
}

// object is a piece of a provider's JSON. Its keys are encoded in sorted order, so equal objects give
// equal bytes, and fields that we do not know survive.
type object = map[string]any

func str(v any) string { s, _ := v.(string); return s }

func objectsIn(v any) []object {
	list, _ := v.([]any)
	var out []object
	for _, item := range list {
		if o, ok := item.(object); ok {
			out = append(out, o)
		}
	}
	return out
}

// joinField concatenates one text field of the objects of the given type.
func joinField(list []object, kind, field string) string {
	var out strings.Builder
	for _, o := range list {
		if o["type"] == kind {
			out.WriteString(str(o[field]))
		}
	}
	return out.String()
}

// marshal encodes values that are built here from valid JSON, and so cannot fail.
func marshal(v any) json.RawMessage {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}

// body puts the conversation last, so that a longer one leaves the earlier bytes as they were. It
// leaves out the parameters that the server has refused.
func (p prompt) body(parameters object, conversationKey string, conversation []object) []byte {
	for _, o := range optionalParameters() {
		if p.has(o.habit) {
			for _, name := range o.names {
				delete(parameters, name)
			}
		}
	}
	head := marshal(parameters)
	return bytes.Join([][]byte{head[:len(head)-1], []byte(`,"` + conversationKey + `":`), marshal(conversation), []byte("}")}, nil)
}

// weave rebuilds an assistant message in the order of the provider's own parts. Reasoning stays where
// it was; the message's text and calls, which may have been repaired or edited, take the place of the
// provider's. own gives the part that a call replaces, or nil.
func weave(m Message, parts []object, callType string, textOf func(object) (string, bool),
	textPart func(string) object, callPart func(call Call, own object) object,
) []object {
	var written strings.Builder
	for _, part := range parts {
		text, _ := textOf(part)
		written.WriteString(text)
	}
	sameText := strings.TrimSpace(written.String()) == m.Text
	textDue, calls := !sameText && m.Text != "", m.Calls
	var out []object
	addText := func() {
		if textDue {
			out, textDue = append(out, textPart(m.Text)), false
		}
	}
	for _, part := range parts {
		text, isText := textOf(part)
		switch {
		case isText && (!sameText || strings.TrimSpace(text) == ""):
			addText()
		case part["type"] != callType:
			out = append(out, part)
		case len(calls) > 0:
			addText()
			out, calls = append(out, callPart(calls[0], part)), calls[1:]
		}
	}
	addText()
	for _, call := range calls {
		out = append(out, callPart(call, nil))
	}
	return out
}
