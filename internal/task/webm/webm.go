// Package webm appends VP9 frames to a WebM file. The file plays after every append, so a recording
// needs no closing and outlives a crash.
package webm

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
)

// lastFrameMillis is how long the final frame stays up.
const lastFrameMillis = 1000

// Matroska's element ids.
const (
	idEBML               = "\x1a\x45\xdf\xa3"
	idDocType            = "\x42\x82"
	idDocTypeVersion     = "\x42\x87"
	idDocTypeReadVersion = "\x42\x85"
	idSegment            = "\x18\x53\x80\x67"
	idInfo               = "\x15\x49\xa9\x66"
	idDuration           = "\x44\x89"
	idTimestampScale     = "\x2a\xd7\xb1"
	idMuxingApp          = "\x4d\x80"
	idWritingApp         = "\x57\x41"
	idTracks             = "\x16\x54\xae\x6b"
	idTrackEntry         = "\xae"
	idTrackNumber        = "\xd7"
	idTrackUID           = "\x73\xc5"
	idTrackType          = "\x83"
	idCodecID            = "\x86"
	idVideo              = "\xe0"
	idPixelWidth         = "\xb0"
	idPixelHeight        = "\xba"
	idCluster            = "\x1f\x43\xb6\x75"
	idTimestamp          = "\xe7"
	idSimpleBlock        = "\xa3"
)

// Every size and number is written at full width, so that the header can be rewritten in place.
const (
	width = 8
	// sizeMark opens a size of that width.
	sizeMark = 1 << 56
)

// Frame is one encoded picture.
type Frame struct {
	// AfterMillis is the time since the frame before.
	AfterMillis int
	// Key means that the frame depends on no earlier one.
	Key           bool
	Width, Height int
	Data          []byte
}

// Append adds a frame to the file, which it makes, owner-only, if there is none. Frames before the
// first key frame are passed over, as nothing could show them.
func Append(path string, frame Frame) (err error) {
	flags := os.O_RDWR
	if frame.Key {
		flags |= os.O_CREATE
	}
	file, err := os.OpenFile(path, flags, 0o600)
	if errors.Is(err, os.ErrNotExist) && !frame.Key {
		return nil
	} else if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()

	fresh := newHeader(frame)
	head, at := make(header, len(fresh)), 0.0
	if _, err = file.ReadAt(head, 0); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	switch isNew := err != nil || head[0] == 0; { // A crash may have come before the first header.
	case isNew && !frame.Key:
		return nil
	case isNew:
		head = fresh
	case !bytes.HasPrefix(head, opening()):
		return fmt.Errorf("%s is not a recording of tabhand's; move it away", path)
	default:
		at = head.duration() - lastFrameMillis + float64(max(frame.AfterMillis, 1))
	}
	// The header is written last, so a frame that was cut short lies outside it and is written over.
	end, added := head.end(), cluster(uint64(at), frame)
	if _, err := file.WriteAt(added, end); err != nil {
		return err
	}
	head.set(end+int64(len(added)), at+lastFrameMillis)
	if _, err := file.WriteAt(head, 0); err != nil {
		return err
	}
	return file.Truncate(head.end())
}

// header is all that comes before the first frame: opening, the segment's size, and then Info, which
// begins with the duration.
type header []byte

func opening() []byte {
	return append(element(idEBML, element(idDocType, []byte("webm")), number(idDocTypeVersion, 2), number(idDocTypeReadVersion, 2)), idSegment...)
}

func newHeader(first Frame) header {
	const millisecond, video = 1_000_000, 1
	head := header(slices.Concat(opening(), make([]byte, width),
		element(idInfo, number(idDuration, 0), number(idTimestampScale, millisecond), element(idMuxingApp, []byte("tabhand")), element(idWritingApp, []byte("tabhand"))),
		element(idTracks, element(idTrackEntry, number(idTrackNumber, 1), number(idTrackUID, 1), number(idTrackType, video), element(idCodecID, []byte("V_VP9")),
			element(idVideo, number(idPixelWidth, uint64(first.Width)), number(idPixelHeight, uint64(first.Height)))))))
	head.set(int64(len(head)), 0)
	return head
}

func (h header) sizeField() []byte { return h[len(opening()):] }

func (h header) durationField() []byte {
	return h.sizeField()[width+len(idInfo)+width+len(idDuration)+width:]
}

// end is the offset at which the last whole frame ends.
func (h header) end() int64 {
	return int64(len(opening())+width) + int64(binary.BigEndian.Uint64(h.sizeField())&^sizeMark)
}

func (h header) duration() float64 {
	return math.Float64frombits(binary.BigEndian.Uint64(h.durationField()))
}

func (h header) set(end int64, duration float64) {
	binary.BigEndian.PutUint64(h.sizeField(), sizeMark|uint64(end-int64(len(opening())+width)))
	binary.BigEndian.PutUint64(h.durationField(), math.Float64bits(duration))
}

// cluster holds one frame, so that nothing but the header is ever rewritten.
func cluster(atMillis uint64, frame Frame) []byte {
	const trackOne, keyFlag = 0x81, 0x80
	block := []byte{trackOne, 0, 0, 0}
	if frame.Key {
		block[3] = keyFlag
	}
	return element(idCluster, number(idTimestamp, atMillis), element(idSimpleBlock, block, frame.Data))
}

func element(id string, parts ...[]byte) []byte {
	body := slices.Concat(parts...)
	return append(binary.BigEndian.AppendUint64([]byte(id), sizeMark|uint64(len(body))), body...)
}

func number(id string, value uint64) []byte {
	return element(id, binary.BigEndian.AppendUint64(nil, value))
}
