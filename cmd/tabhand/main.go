// Command tabhand lets an MCP client hand a task to the browser that the person is logged in to.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/tabhand/tabhand/internal/cli"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second Ctrl-C ends the program at once.
	os.Exit(cli.Run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}
