// Package tokentest counts tokens, for tests that bound what a text costs a model.
//
// Its tokenizer keeps the vocabulary as data. One that keeps it as Go source is slow to compile and to lint.
package tokentest

import (
	"sync"
	"testing"

	"github.com/pkoukk/tiktoken-go"
	loader "github.com/pkoukk/tiktoken-go-loader"
)

var o200k = sync.OnceValues(func() (*tiktoken.Tiktoken, error) {
	// The default loader would download the vocabulary.
	tiktoken.SetBpeLoader(loader.NewOfflineLoader())
	return tiktoken.GetEncoding(tiktoken.MODEL_O200K_BASE)
})

// Count returns the text's length in o200k tokens.
func Count(t testing.TB, text string) int {
	t.Helper()
	encoding, err := o200k()
	if err != nil {
		t.Fatal(err)
	}
	return len(encoding.EncodeOrdinary(text))
}
