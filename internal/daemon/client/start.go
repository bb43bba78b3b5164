package client

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/config/logging"
	"github.com/tabhand/tabhand/internal/daemon/api"
	"github.com/tabhand/tabhand/internal/wait"
)

const (
	startBound = 30 * time.Second
	// maxLostRaces is how often a daemon may find the port taken by something that then does not answer.
	maxLostRaces = 5
)

// Start makes sure that the daemon runs, and keeps it from going idle while this client lives.
// An idle daemon of an older build is replaced.
func (c *Client) Start(ctx context.Context) error {
	c.starting.Lock()
	defer c.starting.Unlock()
	err := c.reach(ctx)
	if err == nil && c.retireOlder(ctx) {
		err = c.reach(ctx)
	}
	if err == nil {
		c.attend()
	}
	return err
}

// reach returns once a daemon answers. Clients that find none at the same moment each start one; those
// that cannot bind the port exit.
func (c *Client) reach(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startBound)
	defer cancel()
	var exited <-chan error
	for lostRaces := 0; ; {
		err := c.probe(ctx)
		if !isAbsent(err) {
			return err
		}
		select {
		case cause := <-exited:
			if cause != nil {
				return cause
			}
			if exited, lostRaces = nil, lostRaces+1; lostRaces == maxLostRaces {
				return c.stranger(errors.New("it drops every connection"))
			}
		default:
		}
		if exited == nil && errors.Is(err, errNotRunning) {
			if exited, err = c.spawn(); err != nil {
				return fmt.Errorf("cannot start the daemon: %w; run `tabhand serve` in a terminal instead", err)
			}
		}
		if !wait.For(ctx, pollEvery) {
			return fmt.Errorf("the daemon did not start in time; run `tabhand serve` in a terminal to see why. Log: %s", logging.Path(c.config.Home, logging.Daemon))
		}
	}
}

// spawn starts a daemon that outlives this process. When it exits, the channel gives its complaint,
// or nil if it had none but the port.
func (c *Client) spawn() (<-chan error, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	var complaint bytes.Buffer
	command, err := startDetached(func() *exec.Cmd {
		command := exec.Command(self, "serve", "--on-demand")
		command.Env = append(slices.DeleteFunc(os.Environ(), func(entry string) bool {
			name, _, _ := strings.Cut(entry, "=")
			return config.IsSetting(name) && !strings.HasPrefix(name, "TABHAND_HISTORY_") // History is the daemon's own.
		}), "TABHAND_HOME="+string(c.config.Home), "TABHAND_PORT="+strconv.Itoa(c.config.Port), "TABHAND_KEYRING="+os.Getenv("TABHAND_KEYRING"))
		if c.config.MaxTasks > 0 {
			command.Env = append(command.Env, "TABHAND_MAX_TASKS="+strconv.Itoa(c.config.MaxTasks))
		}
		command.Dir = os.TempDir() // The client's own folder must stay free to be removed.
		command.Stderr = &complaint
		return command
	})
	if err != nil {
		return nil, err
	}
	exited := make(chan error, 1)
	go func() {
		err := command.Wait()
		if err == nil || command.ProcessState.ExitCode() == api.ExitPortTaken {
			exited <- nil
			return
		}
		exited <- fmt.Errorf("the daemon could not start (%w): %.2000s", err, strings.TrimPrefix(strings.TrimSpace(complaint.String()), "tabhand: "))
	}()
	return exited, nil
}
