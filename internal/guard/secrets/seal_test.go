package secrets

import (
	"html"
	"math/rand/v2"
	"net/url"
	"os"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tabhand/tabhand/internal/config"
)

func TestSealingHidesEveryFormAndLosesNothing(t *testing.T) {
	sealer, random := newSealer(config.Home(t.TempDir()), memoryRing{}), rand.New(rand.NewPCG(1, 2))
	values := []string{`hunter"2 & <é>`, "hunter", "seal"}
	pieces := []string{
		values[0], values[1], values[2], url.QueryEscape(values[0]), html.EscapeString(values[0]), strconv.Quote(values[0]),
		" ", "%", "&", `\`, "é", "…", "{{", "}}",
	}
	for range 300 {
		text := ""
		for range random.IntN(8) {
			text += pieces[random.IntN(len(pieces))]
		}
		sealed := sealer.Seal(text, values, "task")
		if strings.Contains(sealed, "hunter") || !utf8.ValidString(sealed) || sealer.Unseal(sealer.Seal(sealed, values, "task"), "task") != text {
			t.Fatalf("%q was sealed as %q", text, sealed)
		}
		if sealer.Unseal(sealed, "another task") != sealed {
			t.Fatalf("another task opens %q", sealed)
		}
	}
}

func TestTheDatabaseKeyIsInTheKeyringAndOutlastsItsBeingLocked(t *testing.T) {
	ring, home := memoryRing{}, config.Home(t.TempDir())
	if newSealer(home, ring).Seal("nothing here", []string{"hunter2"}, "a"); len(ring) != 0 {
		t.Error("the keyring was used with nothing to seal")
	}
	sealed := newSealer(home, ring).Seal("use hunter2", []string{"hunter2"}, "a")
	if file, err := os.ReadFile(home.DatabaseKeyFile()); err != nil || strings.Contains(string(file), "value") || len(ring) != 1 {
		t.Errorf("the file holds %s (%v), and the keyring %v", file, err, ring)
	}
	locked := newSealer(home, system{off: true})
	if got := locked.Unseal(locked.Seal(sealed+" or other", []string{"other"}, "a"), "a"); got != sealed+" or other" {
		t.Errorf("with the keyring locked: %q", got)
	}
	if got := newSealer(home, ring).Unseal(sealed, "a"); got != "use hunter2" {
		t.Errorf("with the keyring back: %q", got)
	}
}
