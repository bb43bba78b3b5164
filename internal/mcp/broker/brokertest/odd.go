package brokertest

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"os"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Picture is the PNG that Odd's picture returns.
func Picture() []byte {
	var data bytes.Buffer
	_ = png.Encode(&data, image.NewGray(image.Rect(0, 0, 1, 1))) // A buffer takes every write.
	return data.Bytes()
}

// Odd has a tool for each thing that a call can do: crash, hang, progress (three reports), picture,
// kinds (of content), fail, env, pid, and grow, which adds the tool grown.
func Odd() *Server {
	s := New("odd", nil)
	add := func(name, description string, handle func(context.Context, *mcp.CallToolRequest) *mcp.CallToolResult) {
		s.Add(&mcp.Tool{Name: name, Description: description}, func(ctx context.Context, request *mcp.CallToolRequest, _ map[string]any) *mcp.CallToolResult {
			return handle(ctx, request)
		})
	}
	give := func(name, description string, result func() *mcp.CallToolResult) {
		add(name, description, func(context.Context, *mcp.CallToolRequest) *mcp.CallToolResult { return result() })
	}
	give("crash", "Dies in mid-call.", func() *mcp.CallToolResult {
		s.Crash()
		return Text("Too late.")
	})
	add("hang", "Waits until it is cancelled.", func(ctx context.Context, _ *mcp.CallToolRequest) *mcp.CallToolResult {
		<-ctx.Done()
		return Text("Cancelled.")
	})
	add("progress", "Reports on its way.", func(ctx context.Context, request *mcp.CallToolRequest) *mcp.CallToolResult {
		for step := 1; step <= 3 && request.Params.GetProgressToken() != nil; step++ {
			_ = request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ // The test sees what is missing.
				ProgressToken: request.Params.GetProgressToken(), Progress: float64(step), Total: 3, Message: fmt.Sprintf("step %d", step),
			})
		}
		return Text("Done.")
	})
	give("picture", "Returns an image.", func() *mcp.CallToolResult {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "A dot."}, &mcp.ImageContent{MIMEType: "image/png", Data: Picture()}}}
	})
	give("kinds", "Returns the other kinds of content.", func() *mcp.CallToolResult {
		return &mcp.CallToolResult{StructuredContent: map[string]any{"id": int64(9007199254740993)}, Content: []mcp.Content{
			&mcp.AudioContent{MIMEType: "audio/wav", Data: []byte("RIFF")},
			&mcp.ResourceLink{Name: "menu", URI: "odd://menu"},
			&mcp.EmbeddedResource{Resource: &mcp.ResourceContents{URI: "odd://note", Text: "Closed on Sundays"}},
		}}
	})
	give("fail", "Returns an error.", func() *mcp.CallToolResult {
		result := Text("Out of stock.")
		result.IsError = true
		return result
	})
	give("env", "Lists its environment.", func() *mcp.CallToolResult { return Text(strings.Join(os.Environ(), "\n")) })
	give("pid", "Gives its process id.", func() *mcp.CallToolResult { return Text(fmt.Sprint(os.Getpid())) })
	give("grow", "Adds a tool.", func() *mcp.CallToolResult {
		s.Add(&mcp.Tool{Name: "grown", Description: "Was not there at first."}, Says("Here."))
		return Text("Grown.")
	})
	return s
}

// Sloppy has tools for Mistype to give fields of the wrong type.
func Sloppy() *Server {
	s := New("sloppy", nil)
	for _, name := range []string{"quoted", "unclear", "listed", "numbered"} {
		s.Add(&mcp.Tool{Name: name}, Says("Done."))
	}
	return s
}

// Mistype spoils the list of Sloppy's tools, wherever it is in some output.
func Mistype(output []byte) []byte {
	for name, field := range map[string]string{
		"quoted": `"annotations":{"readOnlyHint":"True","title":7}`, "unclear": `"annotations":{"readOnlyHint":"yes","destructiveHint":0}`,
		"listed": `"annotations":[]`, "numbered": `"title":7,"icons":"none"`,
	} {
		named := `"name":"` + name + `"`
		output = bytes.ReplaceAll(output, []byte(named), []byte(named+","+field))
	}
	return output
}
