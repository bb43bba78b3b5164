package charset

import (
	"fmt"
	"strings"
)

// Edit replaces the bytes From to To of a decoded text.
type Edit struct {
	From, To int
	Text     string
}

// Apply returns the text with the edits, which are in order and do not overlap.
func Apply(text string, edits []Edit) string {
	var out strings.Builder
	at := 0
	for _, edit := range edits {
		out.WriteString(text[at:edit.From])
		out.WriteString(edit.Text)
		at = edit.To
	}
	return out.String() + text[at:]
}

// Splice makes edits of the decoded text in the saved bytes, and copies all the others. Encoding
// the whole text again would alter damaged bytes, and characters that have two codes.
func (e Encoding) Splice(saved []byte, edits []Edit) ([]byte, error) {
	text, rest, decoder := e.decode(saved), saved, codec(e.Name).NewDecoder()
	// take returns the saved bytes of the next so many decoded ones: a decoder stops when its output is full.
	take := func(decoded int) []byte {
		_, used, _ := decoder.Transform(make([]byte, decoded), rest, true)
		taken := rest[:used]
		rest = rest[used:]
		return taken
	}
	var out []byte
	if e.BOM {
		out = append(out, take(len(bom))...)
	}
	at := 0
	for _, edit := range edits {
		added, err := Encoding{Name: e.Name}.Encode(edit.Text)
		if err != nil {
			return nil, err
		}
		out = append(append(out, take(edit.From-at)...), added...)
		take(edit.To - edit.From)
		at = edit.To
	}
	if out = append(out, rest...); e.decode(out) != Apply(text, edits) {
		return nil, fmt.Errorf("in %s the new text would alter the text around it", e.Name)
	}
	return out, nil
}
