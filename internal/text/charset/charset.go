// Package charset turns files, as people save them, into text and back.
package charset

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode/utf32"
)

// ErrBinary means that the data is text in no encoding.
var ErrBinary = errors.New("it holds binary data, not text")

// Common encodings, by their names in the WHATWG Encoding Standard.
const (
	UTF8        = "utf-8"
	UTF16LE     = "utf-16le"
	UTF16BE     = "utf-16be"
	GBK         = "gbk"
	ShiftJIS    = "shift_jis"
	Windows1252 = "windows-1252"

	utf32LE = "utf-32le"
	utf32BE = "utf-32be"
	gb18030 = "gb18030"
	bom     = "\ufeff"
)

// Encoding is how a text was saved.
type Encoding struct {
	Name string
	BOM  bool
	// Guessed means that nothing but the statistics of the bytes speaks for Name. Unsure means that
	// even those hardly favour it, so no text beyond ASCII should be written in it.
	Guessed, Unsure bool
}

func (e Encoding) String() string {
	if e.BOM {
		return e.Name + " with BOM"
	}
	return e.Name
}

// Doubt returns a sentence for the reader if the encoding is only a guess, and otherwise "".
func (e Encoding) Doubt() string {
	if !e.Guessed {
		return ""
	}
	return fmt.Sprintf(`The encoding is a guess: it was read as %s. If the text looks wrong, give "encoding", such as gbk, shift_jis, big5 or windows-1250.`, e.Name)
}

// Named returns the encoding that a person or model means by a name.
func Named(name string) (Encoding, error) {
	label := strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), " ", "-")
	switch strings.NewReplacer("-", "", "_", "").Replace(label) {
	case "utf8sig", "utf8bom", "utf8withbom":
		return Encoding{Name: UTF8, BOM: true}, nil
	case "utf16", "utf16lewithbom":
		return Encoding{Name: UTF16LE, BOM: true}, nil
	case "utf16bewithbom":
		return Encoding{Name: UTF16BE, BOM: true}, nil
	case "utf16le":
		label = UTF16LE
	case "utf16be":
		label = UTF16BE
	case "cp932", "shiftjis":
		label = ShiftJIS
	case "cp936":
		label = GBK
	case "cp949":
		label = "euc-kr"
	case "cp950":
		label = "big5"
	case "cp874":
		label = "windows-874"
	case "cp10000":
		label = "macintosh"
	case "latin1":
		label = Windows1252
	}
	if found, err := htmlindex.Get(label); err == nil && found != encoding.Replacement {
		canonical, err := htmlindex.Name(found)
		return Encoding{Name: canonical}, err
	}
	return Encoding{}, fmt.Errorf("%.40q is no known encoding; use a name such as utf-8, utf-16le, gbk, shift_jis or windows-1252", name)
}

// Decode detects the encoding and returns the text, without its BOM and with its line ends as they
// are. Damaged bytes become U+FFFD. The only error is ErrBinary.
func Decode(data []byte) (text string, enc Encoding, err error) {
	enc, marked := byMark(data)
	if !marked {
		if enc, err = detect(data); err != nil {
			return "", Encoding{}, err
		}
	}
	return enc.decode(data), enc, nil
}

// DecodeAs is Decode for a caller who may know the encoding. A BOM overrules the name, and "" detects.
func DecodeAs(data []byte, name string) (text string, enc Encoding, err error) {
	if name == "" {
		return Decode(data)
	}
	if enc, err = Named(name); err != nil {
		return "", Encoding{}, err
	}
	enc.BOM = false
	if marked, ok := byMark(data); ok {
		enc = marked
	}
	return enc.decode(data), enc, nil
}

// Encode returns the text as this encoding saves it, or names a character that it cannot hold.
func (e Encoding) Encode(text string) ([]byte, error) {
	if e.BOM {
		text = bom + text
	}
	if e.Name == UTF8 {
		return []byte(text), nil
	}
	encoder := codec(e.Name).NewEncoder()
	data, err := encoder.Bytes([]byte(text))
	if err == nil {
		return data, nil
	}
	for _, r := range text {
		if _, err := encoder.String(string(r)); err != nil {
			return nil, fmt.Errorf("%s cannot hold the character %q", e.Name, r)
		}
	}
	return nil, err
}

func (e Encoding) decode(data []byte) string {
	if e.Name != UTF8 || !utf8.Valid(data) {
		data, _ = codec(e.Name).NewDecoder().Bytes(data) // Decoders substitute rather than fail.
	}
	if e.BOM {
		data = bytes.TrimPrefix(data, []byte(bom))
	}
	return string(data)
}

func codec(name string) encoding.Encoding {
	switch name {
	case utf32LE:
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case utf32BE:
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	}
	if found, err := htmlindex.Get(name); err == nil {
		return found
	}
	return encoding.Nop
}

func byMark(data []byte) (Encoding, bool) {
	for _, known := range [...]struct{ mark, name string }{
		{bom, UTF8}, {"\xff\xfe\x00\x00", utf32LE}, {"\x00\x00\xfe\xff", utf32BE}, {"\xff\xfe", UTF16LE}, {"\xfe\xff", UTF16BE},
	} {
		if bytes.HasPrefix(data, []byte(known.mark)) {
			return Encoding{Name: known.name, BOM: true}, true
		}
	}
	return Encoding{}, false
}
