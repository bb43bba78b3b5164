package broker

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabhand/tabhand/internal/config"
)

const (
	// exitGrace is the time that a server has to end by itself, once its input is closed.
	exitGrace = 2 * time.Second
	// exitWait bounds the wait for the exit code of a server whose pipes have closed.
	exitWait = 10 * time.Second
	// maxJunkBraces is how many places of a line are tried as the start of a message.
	maxJunkBraces = 4
)

var errTooLong = fmt.Errorf("it sent a message of more than %d MB", maxMessageBytes>>20)

// child is a server's process, as an MCP transport. Unlike the SDK's, it carries on past output that
// is no message, and knows whether a call was written.
type child struct {
	stdin, stdout *os.File
	lines         *bufio.Reader
	overhear      func(jsonrpc.Message)
	// writing is a lock on stdin, whose wait can be given up.
	writing chan struct{}
	tail    tail
	// gone is closed when the process tree has ended, with code and tail complete.
	gone chan struct{}
	code int
	// broken is set when a pipe fails before the server has been dismissed.
	broken, dismissed atomic.Bool
	// dismiss asks the server to end, and kills it if it does not. stop also waits.
	dismiss, stop func()
}

func startChild(server config.Server, parent string, overhear func(jsonrpc.Message)) (*child, error) {
	program, err := programOf(server, parent)
	if err != nil {
		return nil, err
	}
	c := &child{overhear: overhear, writing: make(chan struct{}, 1), gone: make(chan struct{})}
	var stderr *os.File
	var failures [3]error
	program.Stdin, c.stdin, failures[0] = os.Pipe()
	c.stdout, program.Stdout, failures[1] = os.Pipe()
	stderr, program.Stderr, failures[2] = os.Pipe()
	defer closeAll(program.Stdin, program.Stdout, program.Stderr)
	var wait func() int
	var kill func()
	if err = errors.Join(failures[:]...); err == nil {
		wait, kill, err = program.Start()
	}
	if err != nil {
		closeAll(c.stdin, c.stdout, stderr)
		return nil, &Error{Server: server.Name, What: "did not start", Cause: err, Next: "Check its entry in config.json"}
	}
	c.lines = bufio.NewReaderSize(c.stdout, 64<<10)
	var drain sync.WaitGroup
	drain.Go(func() { _, _ = io.Copy(&c.tail, stderr) })
	go func() {
		defer close(c.gone)
		c.code = wait()
		time.AfterFunc(exitWait, func() { closeAll(stderr, c.stdout) }) // Something outside the tree may hold the pipes.
		drain.Wait()
	}()
	c.dismiss = sync.OnceFunc(func() {
		c.dismissed.Store(true)
		closeAll(c.stdin)
		time.AfterFunc(exitGrace, kill)
	})
	c.stop = func() {
		c.dismiss()
		<-c.gone
		closeAll(stderr, c.stdout)
	}
	return c, nil
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close() // A pipe has nothing to flush, and may be nil or closed.
	}
}

func (c *child) noteFailure(err error) {
	if err != nil && !c.dismissed.Load() {
		c.broken.Store(true)
	}
}

// exit returns the exit code of a server that broke its connection, unless it still runs.
func (c *child) exit(ctx context.Context) (code int, exited bool) {
	if !c.broken.Load() {
		return 0, false
	}
	ctx, cancel := context.WithTimeout(ctx, exitWait)
	defer cancel()
	select {
	case <-c.gone:
		return c.code, true
	case <-ctx.Done():
		return 0, false
	}
}

func (c *child) Connect(context.Context) (mcp.Connection, error) { return c, nil }

func (*child) SessionID() string { return "" }

// Close leaves stdout open, since a server may print as it tidies up. Read ends with the process.
func (c *child) Close() error {
	c.dismiss()
	return nil
}

func (c *child) Read(context.Context) (jsonrpc.Message, error) {
	for {
		line, err := readLine(c.lines)
		if errors.Is(err, errTooLong) {
			line = nil
		}
		if junk, message := splitJunk(line); message != nil {
			c.tail.addLine(junk)
			c.overhear(message)
			mendToolList(message)
			return message, nil
		}
		if c.noteFailure(err); errors.Is(err, errTooLong) {
			return nil, err
		}
		c.tail.addLine(line)
		if err != nil {
			return nil, err
		}
	}
}

// readLine reads to the next line end, or gives what it has read with errTooLong.
func readLine(lines *bufio.Reader) (line []byte, err error) {
	for len(line) <= maxMessageBytes {
		part, err := lines.ReadSlice('\n')
		if line = append(line, part...); !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
	return line, errTooLong
}

// splitJunk finds the message in a line, which may follow something printed with no line break.
func splitJunk(line []byte) (junk []byte, message jsonrpc.Message) {
	for start, tries := 0, 0; tries < maxJunkBraces; start, tries = start+1, tries+1 {
		next := bytes.IndexByte(line[start:], '{')
		if next < 0 {
			break
		}
		start += next
		if message, err := jsonrpc.DecodeMessage(line[start:]); err == nil {
			return line[:start], message
		}
	}
	return line, nil
}

func (c *child) Write(ctx context.Context, message jsonrpc.Message) error {
	data, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	select {
	case c.writing <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	attempt := attemptOf(ctx)
	first := attempt.claim()
	attempt.sent.Store(true)
	// A server that has stopped reading blocks the write until stdin is closed.
	written := make(chan error, 1)
	go func() {
		count, err := c.stdin.Write(append(data, '\n'))
		if c.noteFailure(err); first && count == 0 {
			attempt.sent.Store(false)
		}
		<-c.writing
		written <- err
	}()
	select {
	case err := <-written:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}
