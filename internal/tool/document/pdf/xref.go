package pdf

import (
	"bytes"
	"maps"
	"slices"
)

// freed is the offset of an object that a later revision deleted.
const freed = -1

func newFile(data []byte, work *budget) *file {
	return &file{budget: work, data: data, trailer: dict{}, places: map[int]place{}, objects: map[int]any{}, packs: map[int]map[int]any{}}
}

// readIndex follows the cross-reference sections from the newest, and reports whether all were whole.
func (f *file) readIndex() bool {
	start := bytes.LastIndex(f.data, []byte("startxref"))
	if start < 0 {
		return false
	}
	last := scanner{data: f.data, at: start + len("startxref")}
	seen := map[int]bool{}
	for due := []any{last.next()}; len(due) > 0; due = due[1:] {
		offset := f.int(due[0])
		if offset == 0 || seen[offset] {
			continue
		}
		seen[offset] = true
		trailer := f.readSection(offset)
		if trailer == nil {
			return false
		}
		for key, value := range trailer {
			if f.trailer[key] == nil {
				f.trailer[key] = value
			}
		}
		due = append(due, trailer["XRefStm"], trailer["Prev"])
	}
	maps.DeleteFunc(f.places, func(_ int, where place) bool { return where.at == freed })
	f.unlock()
	return true
}

// isInPlace reports whether every object lies where the index says.
func (f *file) isInPlace() bool {
	for number, where := range f.places {
		if id, _, ok := f.headerAt(where.at); !where.packed && (!ok || id.number != number) {
			return false
		}
	}
	return true
}

func (f *file) note(number int, where place) {
	f.spend(64)
	if _, newer := f.places[number]; !newer {
		f.places[number] = where
	}
}

func (f *file) readSection(offset int) dict {
	if offset < 0 || offset >= len(f.data) {
		return nil
	}
	s := scanner{data: f.data, at: offset}
	defer func() { f.spend(s.at - offset) }()
	if s.skipSpace(); !s.take("xref") {
		return f.readPackedSection(f.objectAt(offset))
	}
	for {
		head := s.next()
		if head == any(keyword("trailer")) {
			s.refs = true
			return as[dict](f, s.next())
		}
		first, ok := head.(float64)
		if !ok {
			return nil
		}
		for i := range f.int(s.next()) {
			at, _, use := f.int(s.next()), s.next(), as[keyword](f, s.next())
			// A free entry is not noted: Word marks so the objects that its XRefStm gives.
			if use == "n" && at > 0 {
				f.note(int(first)+i, place{at: at})
			} else if use != "n" && use != "f" {
				return nil
			}
		}
	}
}

func (f *file) readPackedSection(object any) dict {
	header := f.dict(object)
	widths, ranges := f.numbers(header["W"]), f.numbers(header["Index"])
	if len(widths) != 3 || slices.Min(widths) < 0 || slices.Max(widths) > 8 || widths[1] < 1 {
		return nil
	}
	if ranges == nil {
		ranges = []float64{0, f.number(header["Size"])}
	}
	data, _ := f.unpack(object)
	for ; len(ranges) >= 2; ranges = ranges[2:] {
		for i := range int(ranges[1]) {
			var fields [3]int
			for field, width := range widths {
				if len(data) < int(width) {
					return nil
				}
				fields[field], data = bigEndian(data[:int(width)]), data[int(width):]
			}
			where := place{at: fields[1], packed: fields[0] == 2}
			if fields[0] == 0 && widths[0] > 0 {
				where.at = freed
			}
			f.note(int(ranges[0])+i, where)
		}
	}
	return header
}

func bigEndian[T string | []byte](digits T) (value int) {
	for i := range len(digits) {
		value = value<<8 | int(digits[i])
	}
	return value
}

// rebuildIndex finds the objects by searching, for a file whose index is wrong or cut off.
func (f *file) rebuildIndex() {
	var inOrder []int
	for at := range occurrences(f.data, "obj") {
		if start, number, ok := headerBefore(f.data, at); ok {
			f.spend(64)
			f.places[number], inOrder = place{at: start}, append(inOrder, number)
		}
	}
	for at := range occurrences(f.data, "trailer") {
		s := scanner{data: f.data, at: at + len("trailer"), refs: true}
		maps.Copy(f.trailer, as[dict](f, s.next()))
		f.spend(s.at - at)
	}
	var packs []int
	for _, number := range inOrder {
		switch entries := f.dict(ref{number: number}); f.name(entries["Type"]) {
		case "XRef":
			f.spend(len(entries))
			maps.Copy(f.trailer, entries)
		case "ObjStm":
			packs = append(packs, number)
		}
	}
	f.unlock()
	plain := maps.Clone(f.places)
	for _, number := range packs {
		for inner := range f.pack(number) {
			if f.spend(16); plain[inner].at <= plain[number].at {
				f.places[inner] = place{at: number, packed: true}
			}
		}
	}
	clear(f.objects)
}

func occurrences(data []byte, word string) func(yield func(int) bool) {
	return func(yield func(int) bool) {
		for at := 0; ; at += len(word) {
			ahead := bytes.Index(data[at:], []byte(word))
			if at += ahead; ahead < 0 || !yield(at) {
				return
			}
		}
	}
}

// headerBefore reads the two numbers that come before "obj".
func headerBefore(data []byte, at int) (start, number int, ok bool) {
	for range 2 {
		for at > 0 && isSpace(data[at-1]) {
			at--
		}
		end := at
		for at > 0 && isDigit(data[at-1]) {
			at--
		}
		if at == end {
			return 0, 0, false
		}
	}
	s := scanner{data: data, at: at}
	return at, int(s.number()), true
}
