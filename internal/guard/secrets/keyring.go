package secrets

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"time"

	oskeyring "github.com/zalando/go-keyring"
)

const (
	service = "tabhand"
	// keyringWait leaves the person time to unlock the keyring when it asks.
	keyringWait = 20 * time.Second
)

var (
	errNoKeyring = errors.New("no keyring can be reached")
	errNoAnswer  = errors.New("it did not answer in time")
)

type keyring interface {
	Get(key string) (string, error)
	Set(key, value string) error
	Delete(key string) error
}

// system is the keyring of the operating system.
type system struct{ off bool }

func systemKeyring() system {
	return system{off: strings.EqualFold(strings.TrimSpace(os.Getenv("TABHAND_KEYRING")), "off")}
}

func (s system) Get(key string) (string, error) {
	return s.ask(func() (string, error) { return oskeyring.Get(service, key) })
}

func (s system) Set(key, value string) error {
	_, err := s.ask(func() (string, error) { return "", oskeyring.Set(service, key, value) })
	return err
}

func (s system) Delete(key string) error {
	_, err := s.ask(func() (string, error) { return "", oskeyring.Delete(service, key) })
	if errors.Is(err, oskeyring.ErrNotFound) {
		return nil
	}
	return err
}

func (s system) ask(call func() (string, error)) (string, error) {
	if s.off || !reachable() {
		return "", errNoKeyring
	}
	return within(keyringWait, call)
}

// within bounds a call that cannot be cancelled. One that overruns ends when the keyring's prompt does.
func within(bound time.Duration, call func() (string, error)) (string, error) {
	type answer struct {
		value string
		err   error
	}
	answered := make(chan answer, 1)
	go func() {
		value, err := call()
		answered <- answer{value, err}
	}()
	select {
	case got := <-answered:
		return got.value, got.err
	case <-time.After(bound):
		return "", errNoAnswer
	}
}

// reachable reports whether asking is harmless: where the D-Bus library finds no session bus, it starts one.
func reachable() bool {
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		return true
	}
	if address := os.Getenv("DBUS_SESSION_BUS_ADDRESS"); address != "" && address != "autolaunch:" {
		return true
	}
	_, err := os.Stat(fmt.Sprintf("/run/user/%d/bus", os.Getuid()))
	return err == nil
}
