package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/daemon/client"
	"github.com/tabhand/tabhand/internal/tool"
)

// typedAheadWait is time enough for a line that the terminal already holds to be read.
const typedAheadWait = 50 * time.Millisecond

// atTerminal reports whether a person can both see a prompt and answer it.
func atTerminal() bool { return isTerminal(os.Stdin) && isTerminal(os.Stderr) }

func needTerminal(instead string) error {
	if atTerminal() {
		return nil
	}
	return fmt.Errorf("only the person can approve, at a prompt, and this is not a terminal; run the command in one, or %s", instead)
}

// typedLines gives the lines on stdin, and is never closed. Its reader ends with the process.
func typedLines() <-chan string {
	lines := make(chan string)
	go func() {
		for scanner := bufio.NewScanner(os.Stdin); scanner.Scan(); {
			lines <- scanner.Text()
		}
	}()
	return lines
}

// discardTypedAhead keeps a line that was typed before a question from answering it.
func discardTypedAhead(lines <-chan string) {
	for {
		select {
		case <-lines:
		case <-time.After(typedAheadWait):
			return
		}
	}
}

// interruptibly waits for a read from stdin, which cannot be cancelled and ends with the process.
func interruptibly(ctx context.Context, read func() (string, error)) (string, error) {
	var text string
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		text, err = read()
	}()
	select {
	case <-done:
		return text, err
	case <-ctx.Done():
		return "", &exitError{code: exitInterrupted}
	}
}

// readAnswer reads a line from the terminal, which hands over one at a time.
func readAnswer(ctx context.Context) (string, error) {
	return interruptibly(ctx, func() (string, error) {
		line, err := bufio.NewReader(os.Stdin).ReadString('\n')
		if err != nil {
			return "", errors.New("no answer was given, so nothing has changed")
		}
		return line, nil
	})
}

func promptFor(out io.Writer, approval tool.Approval) {
	fmt.Fprintf(out, "\n%s\n\n", approval.Question)
	for _, option := range approval.Options {
		fmt.Fprintf(out, "  %s  %s\n", keyOf(option.Choice), option.Label)
	}
	fmt.Fprint(out, choicePrompt(approval))
}

func choicePrompt(approval tool.Approval) string {
	var keys []string
	for _, option := range approval.Options {
		keys = append(keys, keyOf(option.Choice))
	}
	return "Allow it? [" + strings.Join(keys, "/") + "] "
}

func keyOf(choice protocol.Choice) string {
	return map[protocol.Choice]string{protocol.AllowOnce: "y", protocol.AllowTask: "t", protocol.AllowAlways: "a", protocol.Deny: "n"}[choice]
}

// choiceOf reads an answer to promptFor. An empty line chooses nothing.
func choiceOf(answer string) protocol.Choice {
	switch strings.ToLower(strings.TrimSpace(answer)) {
	case "y", "yes", "once":
		return protocol.AllowOnce
	case "t", "task":
		return protocol.AllowTask
	case "a", "always":
		return protocol.AllowAlways
	case "n", "no", "deny":
		return protocol.Deny
	}
	return ""
}

func decide(ctx context.Context, daemon *client.Client, approval tool.Approval, choice protocol.Choice) error {
	_, err := daemon.Request(ctx, protocol.Request{Kind: protocol.RequestDecide, TaskID: approval.TaskID, AskID: approval.AskID, Choice: choice})
	return err
}
