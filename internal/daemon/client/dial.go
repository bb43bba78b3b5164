package client

import (
	"bufio"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strconv"
	"time"

	"github.com/gofrs/flock"

	"github.com/tabhand/tabhand/internal/config/version"
	"github.com/tabhand/tabhand/internal/daemon/api"
)

const (
	// strangerBound is how long a program that is not this home's daemon gets to answer.
	strangerBound  = 2 * time.Second
	maxHealthBytes = 64 << 10
)

// Both of these mean that a request was not taken, and that a daemon can be started for it.
var (
	errNotRunning = errors.New("the daemon is not running")
	errStopping   = errors.New("the daemon is stopping; try again in a moment")
)

// errSilent means that something took the connection and did not answer in time.
var errSilent = errors.New("it does not answer")

func isAbsent(err error) bool { return errors.Is(err, errNotRunning) || errors.Is(err, errStopping) }

// dialError marks a failure that came before anything of the request was sent.
type dialError struct{ cause error }

func (e *dialError) Error() string { return e.cause.Error() }

func (c *Client) address() string { return net.JoinHostPort("127.0.0.1", strconv.Itoa(c.config.Port)) }

// probe checks that this home's daemon answers.
func (c *Client) probe(ctx context.Context) error {
	conn, err := c.connect(ctx)
	if err != nil {
		return err
	}
	return conn.Close()
}

func (c *Client) dial(ctx context.Context, _, _ string) (net.Conn, error) {
	conn, err := c.connect(ctx)
	if err != nil {
		return nil, &dialError{err}
	}
	return conn, nil
}

// connect returns a connection whose other end has proved that it knows the token. The proof is asked
// for on each connection, so that nothing can take the port between the check and the request.
func (c *Client) connect(ctx context.Context) (net.Conn, error) {
	var dialer net.Dialer
	conn, err := dialer.DialContext(ctx, "tcp4", c.address())
	if err != nil {
		return nil, errNotRunning
	}
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	if err := c.verify(conn); err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

func (c *Client) verify(conn net.Conn) error {
	challenge := rand.Text()
	health, err := c.askHealth(conn, challenge)
	if _, broke := errors.AsType[*net.OpError](err); broke || errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("%w: %w", errNotRunning, err) // A daemon that is exiting does this.
	}
	if err != nil {
		return c.stranger(err)
	}
	token, err := c.config.Home.ReadToken()
	if err != nil {
		return fmt.Errorf("cannot read the token: %w; check TABHAND_HOME", err)
	}
	if token == "" || !hmac.Equal([]byte(health.Proof), []byte(api.Proof(token, c.config.Port, challenge))) {
		return fmt.Errorf("port %d is held by a tabhand of another home folder, or by a program that poses as one: it does not know the token in %s. "+
			"Nothing was sent to it. Give every client the same TABHAND_HOME, or set TABHAND_PORT to a free port", c.config.Port, c.config.Home)
	}
	c.token.Store(&token)
	c.outdated.Store(version.Running().NewerThan(health.Build))
	if health.Stopping {
		return errStopping
	}
	return conn.SetDeadline(time.Time{})
}

func (c *Client) askHealth(conn net.Conn, challenge string) (api.Health, error) {
	var health api.Health
	if _, err := fmt.Fprintf(conn, "GET %s?%s=%s HTTP/1.1\r\nHost: %s\r\n\r\n", api.HealthRoute, api.ChallengeParameter, challenge, c.address()); err != nil {
		return health, err
	}
	reader := bufio.NewReader(io.LimitReader(conn, maxHealthBytes))
	// A daemon binds its port before it is ready, so it gets more time than a stranger.
	for began := time.Now(); ; {
		if err := conn.SetDeadline(time.Now().Add(strangerBound)); err != nil {
			return health, err
		}
		if _, err := reader.Peek(1); !errors.Is(err, os.ErrDeadlineExceeded) {
			break
		}
		if time.Since(began) > startBound || !c.homeHasDaemon() {
			return health, errSilent
		}
	}
	response, err := http.ReadResponse(reader, nil)
	if err != nil {
		return health, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || json.Unmarshal(body, &health) != nil || health.Name != api.ProductName {
		seen := "it answered " + strconv.Itoa(response.StatusCode)
		if server := response.Header.Get("Server"); server != "" {
			seen += fmt.Sprintf(" as %.60q", server)
		}
		return health, errors.New(seen)
	}
	return health, nil
}

// homeHasDaemon reports whether a daemon holds this home's lock.
func (c *Client) homeHasDaemon() bool {
	lock := flock.New(c.config.Home.LockFile(), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

func (c *Client) stranger(seen error) error {
	return fmt.Errorf("port %d is held by another program, not by tabhand (%.200s). It was left alone. Close it, or set TABHAND_PORT to a free port", c.config.Port, seen.Error())
}
