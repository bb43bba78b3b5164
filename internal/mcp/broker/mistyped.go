package broker

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// The SDK refuses a whole list of tools for one field of the wrong type, such as "readOnlyHint": "true",
// or the "annotations": [] that PHP writes for an empty object. So lists are mended before it reads them.

type jsonObject = map[string]json.RawMessage

// mayListTools spares nearly every other message a second decoding.
func mayListTools(data []byte) bool { return bytes.Contains(data, []byte(`"inputSchema"`)) }

// mendToolList reports whether a message was a list of tools that needed mending.
func mendToolList(message jsonrpc.Message) bool {
	response, ok := message.(*jsonrpc.Response)
	if !ok || !mayListTools(response.Result) {
		return false
	}
	var result jsonObject
	var listed []json.RawMessage
	if json.Unmarshal(response.Result, &result) != nil || json.Unmarshal(result["tools"], &listed) != nil || reads[[]mcp.Tool](result["tools"]) {
		return false
	}
	mended := make([]jsonObject, len(listed))
	for i, tool := range listed {
		mended[i] = readableFields[mcp.Tool](tool, func(name string, value json.RawMessage) any {
			if name != "annotations" {
				return nil
			}
			return readableFields[mcp.ToolAnnotations](value, unquotedFlag)
		})
	}
	result["tools"], _ = json.Marshal(mended) // All of it came from JSON.
	response.Result, _ = json.Marshal(result)
	return true
}

func reads[T any](data []byte) bool { return json.Unmarshal(data, new(T)) == nil }

// readableFields returns an object in which instead has replaced each field that a T cannot take, or
// nil if it is no object. A hint that becomes null has its default, which is the careful one.
func readableFields[T any](data json.RawMessage, instead func(name string, value json.RawMessage) any) (fields jsonObject) {
	if json.Unmarshal(data, &fields) != nil {
		return nil
	}
	for name, value := range fields {
		if alone, _ := json.Marshal(jsonObject{name: value}); !reads[T](alone) {
			fields[name], _ = json.Marshal(instead(name, value))
		}
	}
	return fields
}

func unquotedFlag(_ string, value json.RawMessage) any {
	if word := string(bytes.ToLower(value)); word == `"true"` || word == `"false"` {
		return word == `"true"`
	}
	return nil
}

// mendEncoded is mendToolList for a message as HTTP carries it.
func mendEncoded(data []byte) ([]byte, bool) {
	if !mayListTools(data) {
		return data, false
	}
	if message, err := jsonrpc.DecodeMessage(data); err == nil && mendToolList(message) {
		if mended, err := jsonrpc.EncodeMessage(message); err == nil {
			return mended, true
		}
	}
	return data, false
}

// mendedBody is an HTTP answer that is mended piece by piece, as it is read.
type mendedBody struct {
	io.Closer
	next   func() ([]byte, error)
	unread []byte
	err    error
}

func (b *mendedBody) Read(buffer []byte) (int, error) {
	if len(b.unread) == 0 && b.err == nil {
		b.unread, b.err = b.next()
	}
	if len(b.unread) == 0 {
		return 0, b.err
	}
	count := copy(buffer, b.unread)
	b.unread = b.unread[count:]
	return count, nil
}

func mendedMessage(body io.ReadCloser) io.ReadCloser {
	return &mendedBody{Closer: body, next: func() ([]byte, error) {
		data, err := io.ReadAll(body)
		if err == nil {
			data, _ = mendEncoded(data)
			err = io.EOF
		}
		return data, err
	}}
}

func mendedEvents(body io.ReadCloser) io.ReadCloser {
	lines := bufio.NewReader(body)
	return &mendedBody{Closer: body, next: func() ([]byte, error) {
		line, err := readLine(lines)
		if errors.Is(err, errTooLong) {
			return line, nil // The SDK refuses it, as an event past its limit.
		}
		if data, isData := bytes.CutPrefix(line, []byte("data:")); isData {
			if mended, ok := mendEncoded(data); ok {
				line = append(append([]byte("data: "), mended...), '\n')
			}
		}
		return line, err
	}}
}
