package broker

import (
	"bytes"
	"encoding/json"
	"maps"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// mayListTools spares nearly every other message a second decoding.
func mayListTools(data []byte) bool { return bytes.Contains(data, []byte(`"inputSchema"`)) }

// mendToolList reports whether a message was a list of tools that needed mending. The SDK refuses a
// whole list for one field of the wrong type, such as "readOnlyHint": "true", or the "annotations": []
// that PHP writes for an empty object. A hint that is left out has its default, which is the careful one.
func mendToolList(message jsonrpc.Message) bool {
	var result map[string]any
	response, ok := message.(*jsonrpc.Response)
	if !ok || !mayListTools(response.Result) || reads[struct{ Tools []mcp.Tool }](response.Result) || json.Unmarshal(response.Result, &result) != nil {
		return false
	}
	listed, _ := result["tools"].([]any)
	for i := range listed {
		tool, _ := listed[i].(map[string]any)
		hints, _ := tool["annotations"].(map[string]any)
		for name, value := range hints {
			if word, _ := value.(string); name != "title" && (strings.EqualFold(word, "true") || strings.EqualFold(word, "false")) {
				hints[name] = strings.EqualFold(word, "true")
			}
		}
		dropMistyped[mcp.ToolAnnotations](hints)
		dropMistyped[mcp.Tool](tool)
		listed[i] = tool
	}
	response.Result, _ = json.Marshal(result) // It came from JSON.
	return true
}

func reads[T any](value any) bool {
	data, err := json.Marshal(value)
	return err == nil && json.Unmarshal(data, new(T)) == nil
}

func dropMistyped[T any](fields map[string]any) {
	maps.DeleteFunc(fields, func(name string, value any) bool { return !reads[T](map[string]any{name: value}) })
}

// mendEncoded is mendToolList for a message as HTTP carries it. It returns nil if all is well.
func mendEncoded(data []byte) (mended []byte) {
	if mayListTools(data) {
		if message, err := jsonrpc.DecodeMessage(data); err == nil && mendToolList(message) {
			mended, _ = jsonrpc.EncodeMessage(message) // It was just decoded.
		}
	}
	return mended
}
