package launcher

import (
	"strings"
	"testing"
)

func TestNoTestIsEmbedded(t *testing.T) {
	all, err := embeddedSources()
	if err != nil || len(all) == 0 {
		t.Fatalf("the sources were not read: %v", err)
	}
	for name := range all {
		if strings.Contains(name, ".test.") || strings.Contains(name, "/test/") {
			t.Errorf("the binary holds %s; TypeScript tests belong in extension/test", name)
		}
	}
}
