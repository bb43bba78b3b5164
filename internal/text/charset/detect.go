package charset

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gogs/chardet"
)

const (
	// sampleBytes is as much as the detector reads.
	sampleBytes = 8192
	// fewestBytes is what the detector needs before it weighs Chinese, Japanese and Korean at all.
	fewestBytes = 64
	// merelyValid is the detector's confidence in an encoding for which it saw no evidence.
	merelyValid = 10
	// strayEvery is how many bytes of text excuse one control character.
	strayEvery = 32
)

// detect tells Unicode without a BOM by its form, and leaves everything else to chardet.
func detect(data []byte) (Encoding, error) {
	head := data[:min(len(data), sampleBytes)]
	if wide, ok := byZeros(head); ok {
		return wide, nil
	}
	valid := utf8.Valid(data)
	switch {
	case hasControls(string(head)) && (!valid || bytes.IndexByte(head, 0) >= 0):
		return Encoding{}, ErrBinary
	case valid:
		return Encoding{Name: UTF8}, nil
	}
	words := sample(data)
	if isDamagedUTF8(words) {
		return Encoding{Name: UTF8}, nil
	}
	return guess(words), nil
}

// byZeros knows UTF-16 by the zero bytes of its ASCII characters, which lie on one side.
func byZeros(head []byte) (Encoding, bool) {
	var zeros [2]int
	for at, b := range head {
		if b == 0 {
			zeros[at%2]++
		}
	}
	wide := Encoding{Name: UTF16LE}
	if zeros[0] > zeros[1] {
		wide.Name = UTF16BE
	}
	most := max(zeros[0], zeros[1])
	if len(head)%2 != 0 || zeros[0] == zeros[1] || most*2*strayEvery <= len(head) {
		return wide, false
	}
	text := wide.decode(head)
	return wide, !hasControls(text) && (2*most == len(head) || most > 1 && strings.ContainsAny(text, " ,;\t\r\n"))
}

// isDamagedUTF8 reports more whole characters than stray bytes, which no other encoding gives by chance.
func isDamagedUTF8(sample []byte) bool {
	lead := 0
	for _, r := range string(sample) {
		if r == utf8.RuneError {
			lead--
		} else if r >= utf8.RuneSelf {
			lead++
		}
	}
	return lead > 0
}

// hasControls reports more control characters than the odd one that exports and logs pick up.
func hasControls(text string) bool {
	count := 0
	for _, b := range []byte(text) {
		if b < ' ' && strings.IndexByte("\t\n\v\f\r\x1b\b\a\x1a", b) < 0 {
			count++
		}
	}
	return count*strayEvery > len(text)
}

// sample returns the words that are not ASCII, wherever in the file they are. Keys, figures and
// English headers say nothing of the encoding, and would outvote the few words that do.
func sample(data []byte) []byte {
	var words []byte
	start, telling := 0, false
	for at := 0; at <= len(data) && len(words) < sampleBytes; at++ {
		if at < len(data) && data[at] >= '@' {
			telling = telling || data[at] >= utf8.RuneSelf
			continue
		}
		if telling {
			words = append(append(words, data[start:min(at, start+sampleBytes)]...), ' ')
		}
		start, telling = at+1, false
	}
	return bytes.Repeat(words, 1+fewestBytes/len(words))
}

// guess takes the detector's best answer. On a few words it has none, or several that are equal and
// in no fixed order, and then the commoner encoding wins.
func guess(sample []byte) Encoding {
	common := []string{Windows1252, gb18030, ShiftJIS, "big5", "euc-kr"}
	results, _ := chardet.NewTextDetector().DetectAll(sample) // Its only error is that it has no result.
	results = append(results, chardet.Result{Charset: Windows1252, Confidence: merelyValid})
	for at, result := range results {
		known, err := Named(result.Charset)
		results[at].Charset = known.Name
		if err != nil || strings.HasPrefix(known.Name, "utf-") || isLatin(known.Name) && !isMostlyASCII(sample) {
			results[at].Confidence = 0
		}
	}
	rank := func(r chardet.Result) uint { return uint(slices.Index(common, r.Charset)) }
	slices.SortFunc(results, func(a, b chardet.Result) int {
		return cmp.Or(b.Confidence-a.Confidence, cmp.Compare(rank(a), rank(b)), cmp.Compare(a.Charset, b.Charset))
	})
	best := Encoding{Name: results[0].Charset, Guessed: true}
	best.Unsure = results[0].Confidence <= merelyValid || slices.ContainsFunc(results[1:], func(r chardet.Result) bool {
		return 5*r.Confidence > 4*results[0].Confidence && Encoding{Name: r.Charset}.decode(sample) != best.decode(sample)
	})
	return best
}

func isLatin(name string) bool {
	return name == Windows1252 || name == "windows-1250" || name == "windows-1254" || name == "iso-8859-2"
}

// isMostlyASCII holds for words in a Latin alphabet, with the spaces between them.
func isMostlyASCII(sample []byte) bool {
	beyond := 0
	for _, b := range sample {
		beyond += int(b >> 7)
	}
	return 2*beyond <= len(sample)
}
