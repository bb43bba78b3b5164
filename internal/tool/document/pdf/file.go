package pdf

import (
	"bytes"
	"io"
)

// place is where an object lies: at an offset in the file, or in the object stream of that number.
type place struct {
	at     int
	packed bool
}

// file gives a PDF's objects by number, each read when it is first asked for.
type file struct {
	*budget
	data     []byte
	trailer  dict
	places   map[int]place
	objects  map[int]any
	packs    map[int]map[int]any
	cipher   *decrypter
	inflater io.Reader
	depth    int
}

// get resolves a reference. An object that is missing, or that needs itself, is null.
func (f *file) get(object any) any {
	id, ok := object.(ref)
	if !ok {
		return object
	}
	if known, ok := f.objects[id.number]; ok {
		return known
	}
	where, ok := f.places[id.number]
	if !ok || f.depth >= maxDepth {
		return nil
	}
	f.objects[id.number] = nil
	f.depth++
	if where.packed {
		object = f.pack(where.at)[id.number]
	} else {
		object = f.objectAt(where.at)
	}
	object = f.get(object)
	f.depth--
	f.objects[id.number] = object
	return object
}

// as resolves an object, and gives the zero value if it is of another type.
func as[T any](f *file, object any) T {
	value, _ := f.get(object).(T)
	return value
}

func (f *file) dict(object any) dict {
	if content := as[*stream](f, object); content != nil {
		return content.dict
	}
	return as[dict](f, object)
}

func (f *file) number(object any) float64 { return as[float64](f, object) }
func (f *file) int(object any) int        { return int(max(min(f.number(object), 1<<31-1), -1<<31)) }
func (f *file) name(object any) name      { return as[name](f, object) }

// list gives an array, or a lone object as an array of one.
func (f *file) list(object any) array {
	switch object := f.get(object).(type) {
	case nil:
		return nil
	case array:
		f.spend(16 * len(object))
		return object
	default:
		return array{object}
	}
}

func (f *file) numbers(object any) []float64 {
	var numbers []float64
	for _, item := range f.list(object) {
		numbers = append(numbers, f.number(item))
	}
	return numbers
}

// headerAt reads "N G obj", and gives the offset after it.
func (f *file) headerAt(offset int) (id ref, after int, ok bool) {
	const longest = 64
	if offset < 0 || offset >= len(f.data) {
		return id, 0, false
	}
	s := scanner{data: f.data[:min(offset+longest, len(f.data))], at: offset}
	s.skipSpace()
	number := s.number()
	s.skipSpace()
	id = ref{int(number), int(s.number())}
	s.skipSpace()
	ok = s.take("obj")
	return id, s.at, ok
}

func (f *file) objectAt(offset int) any {
	id, start, ok := f.headerAt(offset)
	if !ok {
		return nil
	}
	s := scanner{data: f.data, at: start, refs: true}
	defer func() { f.spend(s.at - start + 16*s.objects) }()
	if f.cipher != nil {
		s.decrypt = func(text []byte) []byte { return f.cipher.decrypt(f.cipher.strings, id, text) }
	}
	object := s.next()
	entries, ok := object.(dict)
	if s.skipSpace(); !ok || !s.take("stream") {
		return object
	}
	s.take("\r")
	s.take("\n")
	return &stream{dict: entries, raw: f.streamBytes(f.data[s.at:], f.int(entries["Length"])), id: id}
}

// streamBytes trusts a stream's stated length only if the stream ends there.
func (f *file) streamBytes(rest []byte, length int) []byte {
	const end = "endstream"
	if 0 <= length && length <= len(rest) && bytes.Contains(rest[length:min(length+len(end)+4, len(rest))], []byte(end)) {
		return rest[:length]
	}
	raw, _, _ := bytes.Cut(rest, []byte(end))
	f.spend(len(raw))
	return bytes.TrimSuffix(bytes.TrimSuffix(raw, []byte("\n")), []byte("\r"))
}

// pack gives the objects in an object stream.
func (f *file) pack(number int) map[int]any {
	if objects, ok := f.packs[number]; ok {
		return objects
	}
	objects := map[int]any{}
	f.packs[number] = objects
	header := f.dict(ref{number: number})
	data, _ := f.unpack(ref{number: number})
	index, first := scanner{data: data}, f.int(header["First"])
	for range f.int(header["N"]) {
		inner, _ := index.next().(float64)
		offset, ok := index.next().(float64)
		start := first + int(offset)
		if !ok || start < 0 || start >= len(data) {
			break
		}
		s := scanner{data: data, at: start, refs: true}
		objects[int(inner)] = s.next()
		f.spend(s.at - start + 32*s.objects + 64)
	}
	return objects
}
