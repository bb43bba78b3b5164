// Package xls reads the cells of Excel's binary workbooks: BIFF8, which Excel 97 to 2003 write, and
// the BIFF5 of Excel 95, which some export libraries still do. It takes the workbook's stream, once
// that is out of its container.
package xls

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/tabhand/tabhand/internal/tool/document/numfmt"
)

// ErrEncrypted means that the workbook needs a password. Every other error is damage.
var ErrEncrypted = errors.New("it is an encrypted workbook")

var errCutOff = errors.New("its records are cut off")

// Text is how a caller wants text to be read.
type Text struct {
	// Decode reads the bytes of BIFF5. The code page is 0 where the file names none.
	Decode func(data []byte, codePage int) string
	// Raise gives what to put between a text and a raised one after it.
	Raise func(before, raised string) string
}

// Workbook is an open workbook.
type Workbook struct {
	Sheets []Sheet

	Text
	biff8, from1904 bool
	codePage        int
	shared          []string
	// formats is by cell style, and raised by font.
	formats []numfmt.Format
	raised  []bool
}

// Sheet is one of a workbook's sheets, yet to be read.
type Sheet struct {
	Name   string
	Hidden bool
	stream []byte
}

// IsStream reports whether data begins as a workbook's stream does, which some sites send bare.
func IsStream(data []byte) bool {
	first, ok := cut(data)
	return ok && first.kind == recordBOF && len(first.data) >= 4 && len(first.data) <= 20
}

// Open reads what the sheets have in common.
func Open(stream []byte, how Text) (*Workbook, error) {
	const biff8, globals = 0x0600, 0x0005
	if !IsStream(stream) {
		return nil, errors.New("its workbook does not begin as one does")
	}
	first, _ := cut(stream)
	book := &Workbook{Text: how, biff8: first.int(2) == biff8}
	starts, parts := []int{0}, substreams(stream)
	if first.int(2) != globals {
		book.Sheets = []Sheet{{Name: "Sheet1"}}
	} else {
		var err error
		if starts, err = book.readGlobals(parts[0]); err != nil {
			return nil, err
		}
	}
	for at, start := range starts {
		if book.Sheets[at].stream = parts[start]; parts[start] == nil {
			return nil, fmt.Errorf("its sheet %.40q is cut off or missing", book.Sheets[at].Name)
		}
		delete(parts, start) // No two sheets share their records.
	}
	return book, nil
}

// substreams returns each whole run of records from a BOF to its EOF, by where it starts.
func substreams(stream []byte) map[int][]byte {
	parts, start, depth := map[int][]byte{}, 0, 0
	for r, ok := cut(stream); ok; r, ok = cut(r.rest) {
		end := len(stream) - len(r.rest)
		switch {
		case r.kind == recordBOF:
			if depth++; depth == 1 {
				start = end - len(r.data) - headerBytes
			}
		case r.kind == recordEOF && depth > 0:
			if depth--; depth == 0 {
				parts[start] = stream[start:end]
			}
		}
	}
	return parts
}

// readGlobals returns where each sheet starts.
func (b *Workbook) readGlobals(stream []byte) (starts []int, err error) {
	const worksheet, superscript = 0, 1
	if stream == nil {
		return nil, errCutOff
	}
	codes := map[int]string{}
	var styles []int
	for r, ok := cut(stream); ok; r, ok = cut(r.rest) {
		switch r.kind {
		case recordFilePass:
			return nil, ErrEncrypted
		case recordCodePage:
			b.codePage = r.int(2)
		case recordDate1904:
			b.from1904 = r.int(2) == 1
		case recordFont:
			if len(b.raised) == 4 {
				b.raised = append(b.raised, false) // No font has the number 4.
			}
			r.skip(8)
			b.raised = append(b.raised, r.int(2) == superscript)
		case recordFormat:
			id, lengthBytes := r.int(2), 1
			if b.biff8 {
				lengthBytes = 2
			}
			codes[id] = b.string(&r, lengthBytes)
		case recordXF:
			r.skip(2)
			styles = append(styles, r.int(2))
		case recordBoundSheet:
			if start, state, kind := r.int(4), r.int(1), r.int(1); kind == worksheet {
				starts, b.Sheets = append(starts, start), append(b.Sheets, Sheet{Name: b.string(&r, 1), Hidden: state&3 != 0})
			}
		case recordSST:
			r.skip(8) // Writers get these counts wrong, so the strings themselves are counted.
			for r.more() {
				if shared := b.string(&r, 2); !r.short {
					b.shared = append(b.shared, shared)
				}
			}
			r.short = false // A cell that needs a lost string says so.
		}
		if r.short {
			return nil, errCutOff
		}
	}
	b.formats = numfmt.ForStyles(styles, codes)
	return starts, nil
}

// string reads a text whose length takes so many bytes.
func (b *Workbook) string(r *record, lengthBytes int) string {
	const wide, phonetic, rich = 1, 4, 8
	count := r.int(lengthBytes)
	if !b.biff8 {
		var raw []byte
		for len(raw) < count && !r.short {
			raw = append(raw, r.take(count-len(raw))...)
		}
		return b.Decode(bytes.TrimRight(raw, "\x00"), b.codePage)
	}
	if count == 0 && !r.more() {
		return ""
	}
	flags, runs, guides := r.int(1), 0, 0
	if flags&rich != 0 {
		runs = r.int(2)
	}
	if flags&phonetic != 0 {
		guides = r.int(4)
	}
	units := r.units(count, flags&wide != 0)
	marked, done, wasRaised := []byte(nil), 0, false
	for ; runs > 0 && !r.short; runs-- {
		at, font := r.int(2), r.int(2)
		raised := font < len(b.raised) && b.raised[font]
		if raised && !wasRaised && done < at && at < len(units) {
			before := text(units[done:at])
			marked, done = append(marked, before+b.Raise(before, text(units[at:at+1]))...), at
		}
		wasRaised = raised
	}
	r.skip(guides)
	return string(marked) + text(units[done:])
}
