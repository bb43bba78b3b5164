package pdf

import (
	"bytes"
	"compress/flate"
	"encoding/ascii85"
	"io"
)

// unpack gives a stream's data, or as much as could be read; whole says which.
func (f *file) unpack(object any) (data []byte, whole bool) {
	content := as[*stream](f, object)
	if content == nil {
		return nil, false
	}
	data, whole = content.raw, true
	f.spend(len(data))
	if f.cipher != nil {
		data = f.cipher.decrypt(f.cipher.streams, content.id, data)
	}
	settings := f.list(content.dict["DecodeParms"])
	for i, filter := range f.list(content.dict["Filter"]) {
		var setting dict
		if i < len(settings) {
			setting = f.dict(settings[i])
		}
		ok := true
		switch f.name(filter) {
		case "FlateDecode", "Fl":
			data, ok = f.inflate(data)
		case "LZWDecode", "LZW":
			data = unLZW(data, setting["EarlyChange"] == nil || f.int(setting["EarlyChange"]) != 0)
		case "ASCII85Decode", "A85":
			digits, _, _ := bytes.Cut(bytes.TrimPrefix(data, []byte("<~")), []byte("~"))
			data, ok = readBounded(ascii85.NewDecoder(bytes.NewReader(digits)))
		case "ASCIIHexDecode", "AHx":
			data = unhex(data)
		case "RunLengthDecode", "RL":
			data = unRun(data)
		case "Crypt":
		default:
			return nil, false
		}
		if len(data) > maxStreamBytes {
			refuse(ErrTooLarge, "one of its streams unpacks to more than %d MB", maxStreamBytes>>20)
		}
		f.spend(len(data) + 1024)
		if f.int(setting["Predictor"]) >= 10 {
			bits := min(max(f.int(setting["Colors"]), 1), 32) * min(max(f.int(setting["BitsPerComponent"]), 8), 16)
			data = unpredict(data, bits/8, max(f.int(setting["Columns"]), 1)*bits/8)
		}
		whole = whole && ok
	}
	return data, whole
}

// inflate ignores zlib's header and checksum, which some writers get wrong.
func (f *file) inflate(data []byte) ([]byte, bool) {
	if data = bytes.TrimLeft(data, "\r\n"); len(data) < 2 {
		return nil, len(data) == 0
	}
	source := bytes.NewReader(data[2:])
	if f.inflater == nil {
		f.inflater = flate.NewReader(source)
	} else if f.inflater.(flate.Resetter).Reset(source, nil) != nil {
		return nil, false
	}
	return readBounded(f.inflater)
}

func readBounded(source io.Reader) ([]byte, bool) {
	data, err := io.ReadAll(io.LimitReader(source, maxStreamBytes+1))
	return data, err == nil
}

// unLZW is here because compress/lzw cannot widen its codes one step early, as PDF does.
func unLZW(data []byte, early bool) []byte {
	const reset, end, firstFree, mostCodes = 256, 257, 258, 4096
	var out []byte
	var table [][2]int // Each entry is a stretch of out.
	pending, have, width := 0, 0, 9
	for _, c := range data {
		if pending, have = (pending<<8|int(c))&0xffffff, have+8; have < width {
			continue
		}
		have -= width
		code, start := pending>>have&(1<<width-1), len(out)
		switch {
		case code == reset:
			table, width = table[:0], 9
			continue
		case code == end || code-firstFree >= len(table) || len(out) > maxStreamBytes:
			return out
		case code < reset:
			out = append(out, byte(code))
		default:
			for i := table[code-firstFree][0]; i < table[code-firstFree][1]; i++ {
				out = append(out, out[i])
			}
		}
		if firstFree+len(table) < mostCodes {
			table = append(table, [2]int{start, len(out) + 1})
		}
		if used := firstFree + len(table); width < 12 && (used > 1<<width || early && used == 1<<width) {
			width++
		}
	}
	return out
}

func unRun(data []byte) (out []byte) {
	for len(data) > 1 && data[0] != 128 && len(out) <= maxStreamBytes {
		if count := int(data[0]); count < 128 {
			end := min(count+2, len(data))
			out, data = append(out, data[1:end]...), data[end:]
		} else {
			out, data = append(out, bytes.Repeat(data[1:2], 257-count)...), data[2:]
		}
	}
	return out
}

// unpredict undoes PNG's row filters.
func unpredict(data []byte, pixel, width int) []byte {
	if width >= len(data) {
		return nil
	}
	out := make([]byte, width, width+len(data))
	for ; len(data) > width; data = data[width+1:] {
		for i, c := range data[1 : width+1] {
			left, up, corner := 0, int(out[len(out)-width]), 0
			if i >= pixel {
				left, corner = int(out[len(out)-pixel]), int(out[len(out)-width-pixel])
			}
			if guesses := [...]int{0, left, up, (left + up) / 2, paeth(left, up, corner)}; int(data[0]) < len(guesses) {
				c += byte(guesses[data[0]])
			}
			out = append(out, c)
		}
	}
	return out[width:]
}

func paeth(left, up, corner int) int {
	best, guess := left, left+up-corner
	for _, other := range [...]int{up, corner} {
		if max(guess-other, other-guess) < max(guess-best, best-guess) {
			best = other
		}
	}
	return best
}
