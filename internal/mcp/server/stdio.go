package server

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// maxNesting is the depth past which the SDK decodes no message.
const maxNesting = 1000

// ServeStdio serves one client until its input ends. The SDK would end the session at the first line
// that is not a message, so such lines are answered here and kept from it.
func ServeStdio(ctx context.Context, server *Server, in io.Reader, out io.Writer) error {
	writer := &lineWriter{out: out}
	messages, feed := io.Pipe()
	go func() { feed.CloseWithError(screen(in, feed, writer)) }()
	err := server.sdk.Run(ctx, &mcp.IOTransport{Reader: messages, Writer: writer})
	if errors.Is(err, io.EOF) || errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

// screen copies the lines that are messages to accepted, and writes an error for each other one.
func screen(in io.Reader, accepted, refused io.Writer) error {
	for lines := bufio.NewReader(in); ; {
		var refusing envelope
		line, tooLong, readErr := readLine(lines, &refusing)
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF")))
		var err error
		switch {
		case tooLong:
			err = refuse(refused, refusing.requestID(), tooLongReason())
		case len(line) == 0:
		case isMessage(line):
			_, err = accepted.Write(append(line, '\n'))
		default:
			refusing.read(line)
			reason := "That line is not a JSON-RPC 2.0 message; send one whole message on each line."
			if refusing.deepest > maxNesting {
				reason = fmt.Sprintf("The message is nested more than %d levels deep; flatten it.", maxNesting)
			}
			err = refuse(refused, refusing.requestID(), reason)
		}
		if err != nil {
			return err
		}
		if readErr != nil {
			return readErr
		}
	}
}

// readLine reads to the next line end. A line that is too long is not kept, but shown to discarded.
func readLine(lines *bufio.Reader, discarded *envelope) (line []byte, tooLong bool, err error) {
	for {
		part, err := lines.ReadSlice('\n')
		if tooLong = tooLong || len(line)+len(part) >= mcp.DefaultMaxLineLength; tooLong {
			discarded.read(line)
			discarded.read(part)
			line = nil
		} else {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, tooLong, err
		}
	}
}

// isMessage is false for a batch too: MCP has dropped them, and one ends a session of a later version.
func isMessage(line []byte) bool {
	_, err := jsonrpc.DecodeMessage(line)
	return err == nil && json.Valid(line)
}

// refuse answers with the request's id, without which its caller would wait on.
func refuse(out io.Writer, id, reason string) error {
	_, err := fmt.Fprintf(out, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%q}}`+"\n", id, jsonrpc.CodeParseError, reason)
	return err
}

// lineWriter keeps the SDK's messages and the refusals from interleaving.
type lineWriter struct {
	mu  sync.Mutex
	out io.Writer
}

func (w *lineWriter) Write(line []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.out.Write(line)
}

func (w *lineWriter) Close() error { return nil }
