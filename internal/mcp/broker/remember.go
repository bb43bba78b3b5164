package broker

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/config/atomicfile"
)

// heading is the first of the two JSON values in a server's file. The second is its Profile, which
// listing an agent need not read.
type heading struct {
	// Entry tells whether the file is of the entry as it now stands, and gives none of it away.
	Entry       string `json:"entry"`
	Description string `json:"description"`
}

// RememberedFile is where an entry's profile is kept. It is replaced whole, and only if it differs.
func RememberedFile(home config.Home, server config.Server) string {
	return filepath.Join(home.ServersDir(), digest(server.Name)+".jsonl")
}

// Remembered returns what a server offered when it was last seen. It starts nothing.
func Remembered(home config.Home, server config.Server) (profile Profile, seen bool) {
	if _, seen = recall(home, server, &profile); !seen {
		return Profile{}, false
	}
	return profile.allowedBy(server), true
}

// RememberedDescription returns Remembered's Description, at a cost that does not grow with the tools.
func RememberedDescription(home config.Home, server config.Server) string {
	description, _ := recall(home, server, nil)
	return description
}

// recall takes a file that is damaged for none, since the next Load replaces it.
func recall(home config.Home, server config.Server, profile *Profile) (description string, seen bool) {
	file, err := os.Open(RememberedFile(home, server))
	if err != nil {
		return "", false
	}
	defer file.Close()
	var head heading
	decoder := json.NewDecoder(file)
	if decoder.Decode(&head) != nil || head.Entry != keyOf(server) || profile != nil && decoder.Decode(profile) != nil {
		return "", false
	}
	return head.Description, true
}

func remember(home config.Home, server config.Server, profile Profile) (changed bool, err error) {
	var content bytes.Buffer
	encoder := json.NewEncoder(&content)
	if err := errors.Join(encoder.Encode(heading{keyOf(server), profile.Description}), encoder.Encode(withoutSecrets(profile, server))); err != nil {
		return false, err
	}
	path := RememberedFile(home, server)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return false, err
	}
	return atomicfile.Write(path, content.Bytes())
}

// withoutSecrets takes out of a profile whatever of its entry the server repeated in it.
func withoutSecrets(profile Profile, server config.Server) any {
	secret := secretsOf(server)
	if len(secret) == 0 {
		return profile
	}
	whole, _ := secret.hideIn(detached(profile)).(map[string]any)
	// A tool must keep its name, though it be query_postgres and the password "postgres".
	listed, _ := whole["tools"].([]any)
	certain := credentialsOf(server)
	for i, tool := range listed {
		kept, given := tool.(map[string]any), profile.Tools[i]
		// Callers choose from a schema's values, and one of them may be in the entry too, as a region is.
		kept["name"], kept["input"] = given.Name, certain.hideIn(detached(given.Input))
		if len(given.Output) > 0 {
			kept["output"] = certain.hideIn(detached(given.Output))
		}
	}
	return whole
}
