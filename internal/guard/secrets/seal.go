package secrets

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	oskeyring "github.com/zalando/go-keyring"

	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/config/atomicfile"
)

const (
	sealedStart, sealedEnd = "{{sealed:", "}}"
	keyBytes               = 32
)

var sealedSpan = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{sealed:[\w-]{38,}\}\}`) })

// Sealer encrypts passwords where they stand in a text, as {{sealed:…}}, and leaves the rest to be read
// and searched. It asks for its key only when a text first needs it, and is safe for concurrent use.
type Sealer struct{ aead func() cipher.AEAD }

// NewSealer returns a home's sealer. Only the daemon, of which a home has one, may use it.
func NewSealer(home config.Home) *Sealer { return newSealer(home, systemKeyring()) }

func newSealer(home config.Home, ring keyring) *Sealer {
	return &Sealer{sync.OnceValue(func() cipher.AEAD {
		block, _ := aes.NewCipher(databaseKey(home.DatabaseKeyFile(), ring)) // The key's size is right.
		aead, _ := cipher.NewGCMWithRandomNonce(block)
		return aead
	})}
}

// keyFile has either the Key of the database's key in the keyring or, where there is no keyring, its Value.
type keyFile struct {
	Key   string `json:"key,omitempty"`
	Value string `json:"value,omitempty"`
}

// databaseKey returns the stored key, and stores a new one if there is none. If the stored one is out of
// reach for now, or none can be stored, the key lasts only as long as the process.
func databaseKey(path string, ring keyring) []byte {
	fresh := make([]byte, keyBytes)
	rand.Read(fresh)
	var kept keyFile
	data, err := os.ReadFile(path)
	if err == nil && json.Unmarshal(data, &kept) == nil && kept.Key != "" {
		kept.Value, err = ring.Get(kept.Key)
	}
	if key, _ := base64.StdEncoding.DecodeString(kept.Value); len(key) == keyBytes {
		return key
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, oskeyring.ErrNotFound) {
		return fresh
	}
	// No secret's name has a space.
	kept, value := keyFile{Key: "database key/" + rand.Text()}, base64.StdEncoding.EncodeToString(fresh)
	if ring.Set(kept.Key, value) != nil {
		kept = keyFile{Value: value}
	}
	data, _ = json.Marshal(kept)
	_, _ = atomicfile.Write(path, data) // On a full disk the database cannot be written either.
	return fresh
}

// Seal encrypts each of the values in a text, in every form that Redact finds. Only the same scope unseals them.
func (s *Sealer) Seal(text string, values []string, scope string) string {
	// This also covers a value that is too short to be looked for.
	spans := []span{{end: len(text)}}
	if text == "" || !slices.Contains(values, text) {
		spans = find(text, needlesFor(values), maxLayers)
	}
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	var out strings.Builder
	done := 0
	for _, one := range spans {
		if start := max(one.start, done); start < one.end {
			sealed := s.aead().Seal(nil, nil, []byte(text[start:one.end]), []byte(scope))
			out.WriteString(text[done:start] + sealedStart + base64.RawURLEncoding.EncodeToString(sealed) + sealedEnd)
			done = one.end
		}
	}
	return out.String() + text[done:]
}

// Unseal undoes Seal. What the key does not open stays sealed, so that storing the text again loses nothing.
func (s *Sealer) Unseal(text, scope string) string {
	for before := ""; text != before && IsSealed(text); {
		before, text = text, sealedSpan().ReplaceAllStringFunc(text, func(whole string) string {
			sealed, _ := base64.RawURLEncoding.DecodeString(whole[len(sealedStart) : len(whole)-len(sealedEnd)])
			if plain, err := s.aead().Open(nil, nil, sealed, []byte(scope)); err == nil {
				return string(plain)
			}
			return whole
		})
	}
	return text
}

// IsSealed reports whether any part of a text is sealed.
func IsSealed(text string) bool {
	return strings.Contains(text, sealedStart) && sealedSpan().MatchString(text)
}
