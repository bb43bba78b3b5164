package xls

import (
	"bytes"
	"cmp"
	"errors"
	"math"
	"strings"

	"github.com/tabhand/tabhand/internal/tool/document/numfmt"
)

// Cell is a text at a place. Rows and columns count from 1.
type Cell struct {
	Row, Column int
	Text        string
}

// Area is a range of cells, with its edges.
type Area struct{ Left, Top, Right, Bottom int }

// Link is an address to which cells lead.
type Link struct {
	Area
	Address string
}

// Content is what a sheet holds besides its cells.
type Content struct {
	Merged    []Area
	Links     []Link
	Comments  []Cell
	TextBoxes []string
	// Uncomputed means that it has formulas and none has a result, as when a library wrote them.
	Uncomputed bool
}

// sheetReader holds what one record leaves for the next.
type sheetReader struct {
	*Workbook
	Content
	visit func(Cell) bool
	ended bool
	// awaiting is the formula whose text result is in the next String record.
	awaiting           Cell
	formulas, computed int
	// object and isComment tell of the drawing to which the next TxO record gives a text.
	object    int
	isComment bool
	comments  map[int]string
}

// Read gives visit each cell as the sheet shows it, in the file's order, until that returns false.
func (b *Workbook) Read(sheet Sheet, visit func(Cell) bool) (Content, error) {
	s := sheetReader{Workbook: b, visit: visit, comments: map[int]string{}}
	depth := 0
	for r, ok := cut(sheet.stream); ok && !s.ended; r, ok = cut(r.rest) {
		switch {
		case r.kind == recordBOF:
			depth++
		case r.kind == recordEOF:
			depth--
		case depth > 1: // A chart keeps copies of its values, in records like those of cells.
		default:
			if err := s.readCells(&r); err != nil {
				return Content{}, err
			}
			s.readExtras(&r)
		}
	}
	s.Uncomputed = s.formulas > 0 && s.computed == 0
	return s.Content, nil
}

func (s *sheetReader) style(r *record) numfmt.Format {
	if index := r.int(2); index < len(s.formats) {
		return s.formats[index]
	}
	return numfmt.Format{}
}

func place(r *record) Cell { return Cell{Row: r.int(2) + 1, Column: r.int(2) + 1} }

func (s *sheetReader) put(at Cell, text string) {
	if at.Text = strings.TrimSpace(text); at.Text != "" && at.Row > 0 && !s.ended {
		s.ended = !s.visit(at)
	}
}

func (s *sheetReader) readCells(r *record) error {
	const rkBytes = 6
	switch r.kind {
	case recordLabelSST:
		at, format, index := place(r), s.style(r), r.int(4)
		if index >= len(s.shared) {
			return errors.New("a cell refers to a text that is not there")
		}
		s.put(at, format.Text(s.shared[index]))
	case recordLabel, recordRString:
		at, format := place(r), s.style(r)
		s.put(at, format.Text(s.string(r, 2)))
	case recordNumber:
		at, format := place(r), s.style(r)
		s.put(at, format.Number(math.Float64frombits(r.bits(8)), s.from1904))
	case recordRK, recordMulRK:
		for at := place(r); len(r.data) >= rkBytes; at.Column++ {
			format := s.style(r)
			s.put(at, format.Number(fromRK(uint32(r.bits(4))), s.from1904))
		}
	case recordBoolErr:
		at, _, value, isError := place(r), s.style(r), r.int(1), r.int(1) != 0
		s.put(at, truthOrError(value, isError))
	case recordFormula:
		s.readFormula(r)
	case recordString:
		s.put(s.awaiting, s.string(r, 2))
		s.awaiting = Cell{}
	}
	if r.short {
		return errCutOff
	}
	return nil
}

// fromRK unpacks a number from 30 bits: an integer or the top of a float, perhaps in hundredths.
func fromRK(rk uint32) float64 {
	const hundredths, integer = 1, 2
	value := math.Float64frombits(uint64(rk&^3) << 32)
	if rk&integer != 0 {
		value = float64(int32(rk) >> 2)
	}
	if rk&hundredths != 0 {
		return value / 100
	}
	return value
}

// readFormula reads a saved result, which is a number unless its top bytes are all ones.
func (s *sheetReader) readFormula(r *record) {
	const isText, isTruth, isError = 0, 1, 2
	at, format, result := place(r), s.style(r), r.bits(8)
	s.formulas++
	switch kind := result & 0xff; {
	case result>>48 != 0xffff:
		if s.put(at, format.Number(math.Float64frombits(result), s.from1904)); result == 0 {
			return
		}
	case kind == isText:
		s.awaiting = at
	case kind == isTruth, kind == isError:
		s.put(at, truthOrError(int(result>>16&0xff), kind == isError))
	default:
		return
	}
	s.computed++
}

func truthOrError(value int, isError bool) string {
	switch {
	case isError:
		return cmp.Or(map[int]string{0x00: "#NULL!", 0x07: "#DIV/0!", 0x0f: "#VALUE!", 0x17: "#REF!", 0x1d: "#NAME?", 0x24: "#NUM!"}[value], "#N/A")
	case value == 0:
		return "FALSE"
	}
	return "TRUE"
}

func area(r *record) Area {
	return Area{Top: r.int(2) + 1, Bottom: r.int(2) + 1, Left: r.int(2) + 1, Right: r.int(2) + 1}
}

func (s *sheetReader) readExtras(r *record) {
	const comment = 0x19
	switch {
	case r.kind == recordMergeCells:
		for count := r.int(2); count > 0 && r.more(); count-- {
			s.Merged = append(s.Merged, area(r))
		}
	case r.kind == recordNote && !s.biff8:
		at := place(r)
		at.Text = s.string(r, 2)
		s.Comments = append(s.Comments, at)
	case !s.biff8:
	case r.kind == recordHLink:
		s.Links = append(s.Links, Link{area(r), linkAddress(r)})
	case r.kind == recordObj:
		r.skip(4)
		s.isComment, s.object = r.int(2) == comment, r.int(2)
	case r.kind == recordTxO:
		r.skip(10)
		count := r.int(2)
		r.data = nil // The text starts in the next record.
		if written := text(r.units(count, false)); s.isComment {
			s.comments[s.object] = written
		} else {
			s.TextBoxes = append(s.TextBoxes, written)
		}
	case r.kind == recordNote:
		at, _, object := place(r), r.int(2), r.int(2)
		at.Text = s.comments[object]
		delete(s.comments, object)
		s.Comments = append(s.Comments, at)
	}
}

// linkAddress returns a link's URL, or "" for one that leads to a file or a cell.
func linkAddress(r *record) string {
	const hasMoniker, hasLocation, hasLabel, hasFrame, savedAsText = 0x01, 0x08, 0x10, 0x80, 0x100
	const urlMoniker = "\xe0\xc9\xea\x79"
	read := func(count int) string {
		terminated, _, _ := strings.Cut(text(r.units(count, true)), "\x00")
		return terminated
	}
	r.skip(20)
	flags := r.int(4)
	for _, skipped := range []int{hasLabel, hasFrame} {
		if flags&skipped != 0 {
			read(r.int(4))
		}
	}
	if flags&hasMoniker == 0 || flags&savedAsText != 0 || !bytes.HasPrefix(r.take(16), []byte(urlMoniker)) {
		return ""
	}
	address := read(r.int(4) / 2)
	if flags&hasLocation != 0 {
		address += "#" + read(r.int(4))
	}
	return address
}
