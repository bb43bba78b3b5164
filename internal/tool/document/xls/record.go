package xls

import (
	"encoding/binary"
	"unicode/utf16"
)

// The kinds of record that are read, by their names in [MS-XLS].
const (
	recordFormula    = 0x0006
	recordEOF        = 0x000a
	recordNote       = 0x001c
	recordDate1904   = 0x0022
	recordFilePass   = 0x002f
	recordFont       = 0x0031
	recordContinue   = 0x003c
	recordCodePage   = 0x0042
	recordObj        = 0x005d
	recordBoundSheet = 0x0085
	recordMulRK      = 0x00bd
	recordRString    = 0x00d6
	recordXF         = 0x00e0
	recordMergeCells = 0x00e5
	recordSST        = 0x00fc
	recordLabelSST   = 0x00fd
	recordTxO        = 0x01b6
	recordHLink      = 0x01b8
	recordNumber     = 0x0203
	recordLabel      = 0x0204
	recordBoolErr    = 0x0205
	recordString     = 0x0207
	recordRK         = 0x027e
	recordFormat     = 0x041e
	recordBOF        = 0x0809
)

const headerBytes = 4

// record reads the fields of one record, and of the Continue records after it. Past its end it
// gives zeros, and is marked as short.
type record struct {
	kind       int
	data, rest []byte
	short      bool
}

// cut splits the first record off a stream.
func cut(stream []byte) (r record, ok bool) {
	if len(stream) < headerBytes {
		return r, false
	}
	end := headerBytes + int(binary.LittleEndian.Uint16(stream[2:]))
	if end > len(stream) {
		return r, false
	}
	return record{kind: int(binary.LittleEndian.Uint16(stream)), data: stream[headerBytes:end], rest: stream[end:]}, true
}

// more reports whether any bytes are left, and moves on to a Continue record if they are in one.
func (r *record) more() bool {
	for len(r.data) == 0 {
		next, ok := cut(r.rest)
		if !ok || next.kind != recordContinue {
			return false
		}
		r.data, r.rest = next.data, next.rest
	}
	return true
}

// take returns up to count bytes, as far as they lie in one piece.
func (r *record) take(count int) []byte {
	if !r.more() {
		r.short = true
		return nil
	}
	taken := r.data[:min(count, len(r.data))]
	r.data = r.data[len(taken):]
	return taken
}

func (r *record) skip(count int) {
	for count > 0 && !r.short {
		count -= len(r.take(count))
	}
}

func (r *record) bits(size int) (value uint64) {
	for at := range size {
		if b := r.take(1); b != nil {
			value |= uint64(b[0]) << (8 * at)
		}
	}
	return value
}

func (r *record) int(size int) int { return int(r.bits(size) & (1<<31 - 1)) }

// units reads UTF-16, whose high bytes are left out unless it is wide. Where a text runs on into a
// Continue record, that says afresh whether it is wide.
func (r *record) units(count int, wide bool) []uint16 {
	units := make([]uint16, 0, min(count, len(r.data)))
	for len(units) < count && !r.short {
		switch {
		case len(r.data) == 0:
			wide = r.int(1)&1 != 0
		case wide:
			units = append(units, uint16(r.bits(2)))
		default:
			units = append(units, uint16(r.bits(1)))
		}
	}
	return units
}

func text(units []uint16) string { return string(utf16.Decode(units)) }
