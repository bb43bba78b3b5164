package hubs

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tabhand/tabhand/internal/config"
)

// minSecret is the length of what rand.Text returns. A shorter secret was cut off as it was written.
const minSecret = 26

// loadSecret returns the home's pairing secret, making one the first time.
func loadSecret(home config.Home) (string, error) {
	secret, err := home.ReadPairing()
	if err != nil {
		return "", fmt.Errorf("reading the pairing secret: %w. Delete the file to get a new one", err)
	}
	if len(secret) >= minSecret {
		return secret, nil
	}
	secret = rand.Text()
	if err = os.MkdirAll(string(home), 0o700); err == nil {
		err = os.WriteFile(home.PairingFile(), []byte(secret+"\n"), 0o600)
	}
	if err != nil {
		return "", fmt.Errorf("saving the pairing secret: %w. Set TABHAND_HOME to a folder that you can write to", err)
	}
	return secret, nil
}

// launchTag marks the browser that the daemon starts for a mode. It cannot be guessed, or a link
// could make the person's own browser pass for the headless one and get its tasks.
func (p *Pool) launchTag(mode config.BrowserMode) string {
	mac := hmac.New(sha256.New, []byte(p.secret))
	mac.Write([]byte("tabhand launch\n" + mode))
	return fmt.Sprintf("%s-%x", mode, mac.Sum(nil)[:16])
}

func (p *Pool) modeOf(tag string) config.BrowserMode {
	for _, mode := range []config.BrowserMode{config.BrowserManaged, config.BrowserHeadless} {
		if hmac.Equal([]byte(tag), []byte(p.launchTag(mode))) {
			return mode
		}
	}
	return config.BrowserUser
}

// userHubMark exists once the person's browser has connected, so its Hub may be about to reconnect.
func userHubMark(home config.Home) string { return filepath.Join(string(home), "hub-seen") }

func rememberUserHub(home config.Home) error { return os.WriteFile(userHubMark(home), nil, 0o600) }

func knowsUserHub(home config.Home) bool {
	_, err := os.Stat(userHubMark(home))
	return err == nil
}
