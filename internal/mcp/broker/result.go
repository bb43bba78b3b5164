package broker

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/tool"
)

// protocolMeta begins the _meta keys that describe one hop, and not the result.
const protocolMeta = "io.modelcontextprotocol/"

// resultOf keeps a server's result whole for a client, and words it for a model.
func resultOf(answer *mcp.CallToolResult) (tool.Result, error) {
	whole := &mcp.CallToolResult{Content: append([]mcp.Content{}, answer.Content...), StructuredContent: answer.StructuredContent, IsError: answer.IsError, Meta: mcp.Meta{}}
	for key, value := range answer.Meta {
		if !strings.HasPrefix(key, protocolMeta) {
			whole.Meta[key] = value
		}
	}
	relayed, err := json.Marshal(whole)
	if err != nil {
		return tool.Result{}, err
	}
	result := tool.Result{IsError: answer.IsError, Relayed: relayed}
	var parts []string
	for _, content := range answer.Content {
		if text := describe(content, &result.Images); text != "" {
			parts = append(parts, text)
		}
	}
	text := strings.Join(parts, "\n")
	if answer.StructuredContent != nil && !holdsAll(text, answer.StructuredContent) && len(result.Images) == 0 {
		structured, err := json.Marshal(answer.StructuredContent)
		if err != nil {
			return tool.Result{}, err
		}
		text = strings.Join(append(parts, string(structured)), "\n")
	}
	if result.Text = text; text == "" && len(result.Images) == 0 {
		result.Text = "The tool returned nothing."
		if result.IsError {
			result.Text = "The tool failed, and gave no reason."
		}
	}
	return result, nil
}

// holdsAll reports whether text already says what a structured result does, as most servers' does.
func holdsAll(text string, structured any) bool {
	if json.Valid([]byte(text)) && strings.ContainsAny(text[:1], "{[") {
		return true
	}
	// A wrapper with one field, such as {"content": TEXT}.
	fields, _ := structured.(map[string]any)
	for _, value := range fields {
		return len(fields) == 1 && fmt.Sprint(value) == text
	}
	return false
}

// describe returns a piece of content as text, or adds it to images if providers take its type.
func describe(content mcp.Content, images *[]protocol.Image) string {
	binary := func(kind, mimeType string, data []byte) string {
		if len(data) > 0 && slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, mimeType) {
			*images = append(*images, protocol.Image{Type: mimeType, Data: data})
			return ""
		}
		return fmt.Sprintf("[%s, %s, %d bytes; it cannot be shown here]", kind, cmp.Or(mimeType, "of no stated type"), len(data))
	}
	switch content := content.(type) {
	case *mcp.TextContent:
		return content.Text
	case *mcp.ImageContent:
		return binary("image", content.MIMEType, content.Data)
	case *mcp.AudioContent:
		return binary("audio", content.MIMEType, content.Data)
	case *mcp.ResourceLink:
		return strings.TrimSpace(fmt.Sprintf("[link to %s: %s] %s", content.Name, content.URI, content.Description))
	case *mcp.EmbeddedResource:
		if resource := content.Resource; resource != nil && len(resource.Blob) > 0 {
			return binary(resource.URI, resource.MIMEType, resource.Blob)
		} else if resource != nil {
			return fmt.Sprintf("[%s]\n%s", resource.URI, resource.Text)
		}
	}
	return ""
}
