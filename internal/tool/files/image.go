package files

import (
	"bytes"
	"fmt"
	"image"
	_ "image/gif" // For image.Decode.
	"image/jpeg"
	_ "image/png" // For image.Decode.
	"net/http"
	"strings"

	_ "golang.org/x/image/bmp" // For image.Decode.
	"golang.org/x/image/draw"
	_ "golang.org/x/image/tiff" // For image.Decode.
	_ "golang.org/x/image/webp" // For image.Decode.

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/tool"
)

const (
	// maxImageBytes stays, in base64, under the 1 MB that clients accept.
	maxImageBytes = 700 << 10
	// maxImageEdge is what model APIs accept in a conversation with many images.
	maxImageEdge = 2000
	// maxPixels is above any phone's photo, and bounds the memory of decoding.
	maxPixels   = 64 << 20
	jpegQuality = 80
)

// showImage goes by the content, whatever the file's name.
func showImage(data []byte) (result tool.Result, isImage bool, err error) {
	shape, format, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		// A text may well begin with "BM", but holds no zero byte.
		isImage = strings.HasPrefix(http.DetectContentType(data), "image/") && bytes.IndexByte(data, 0) >= 0
		return result, isImage, unreadableImage(err)
	}
	if int64(shape.Width)*int64(shape.Height) > maxPixels {
		return result, true, fmt.Errorf("%w: it has %d×%d pixels, and the limit is %d million; scale it down first", ErrTooLarge, shape.Width, shape.Height, maxPixels>>20)
	}
	// A damaged image, passed on, would make the model's API refuse the whole conversation.
	picture, _, err := image.Decode(bytes.NewReader(data))
	if err != nil || picture.Bounds().Empty() {
		return result, true, unreadableImage(err)
	}
	result.Text = fmt.Sprintf("%s image, %d×%d, %s", strings.ToUpper(format), shape.Width, shape.Height, size(int64(len(data))))
	edge := max(shape.Width, shape.Height)
	if len(data) <= maxImageBytes && edge <= maxImageEdge && format != "bmp" && format != "tiff" {
		result.Images = []protocol.Image{{Type: "image/" + format, Data: data}}
		return result, true, nil
	}
	for fitted := min(edge, maxImageEdge); ; fitted = fitted * 2 / 3 {
		small := shrink(picture, max(1, shape.Width*fitted/edge), max(1, shape.Height*fitted/edge))
		if format == "jpeg" {
			small = upright(small, orientation(data))
		}
		var encoded bytes.Buffer
		if err := jpeg.Encode(&encoded, small, &jpeg.Options{Quality: jpegQuality}); err != nil {
			return result, true, err
		}
		if encoded.Len() <= maxImageBytes {
			result.Text += fmt.Sprintf("; shown at %d×%d", small.Rect.Dx(), small.Rect.Dy())
			result.Images = []protocol.Image{{Type: "image/jpeg", Data: encoded.Bytes()}}
			return result, true, nil
		}
	}
}

func unreadableImage(cause error) error {
	return fmt.Errorf("it is an image that is damaged or of a rare kind (%w); save it again as PNG or JPEG", cause)
}

func shrink(picture image.Image, width, height int) *image.RGBA {
	small := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.Draw(small, small.Rect, image.White, image.Point{}, draw.Src) // JPEG would show transparency as black.
	draw.BiLinear.Scale(small, small.Rect, picture, picture.Bounds(), draw.Over, nil)
	return small
}

// orientation returns the Exif tag with which phones turn a photo, and which encoding it anew drops.
func orientation(photo []byte) byte {
	_, exif, _ := bytes.Cut(photo[:min(len(photo), 64<<10)], []byte("Exif\x00\x00"))
	// The entry, in both byte orders: tag 0x0112, of type SHORT, one value.
	for _, entry := range []string{"\x01\x12\x00\x03\x00\x00\x00\x01\x00", "\x12\x01\x03\x00\x01\x00\x00\x00"} {
		if _, value, _ := bytes.Cut(exif, []byte(entry)); len(value) > 0 {
			return value[0]
		}
	}
	return 1
}

func upright(picture *image.RGBA, orientation byte) *image.RGBA {
	if orientation < 2 || orientation > 8 {
		return picture
	}
	width, height := picture.Rect.Dx(), picture.Rect.Dy()
	if orientation >= 5 {
		width, height = height, width
	}
	turned := image.NewRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			fromX, fromY := x, y
			if orientation%4 >= 2 {
				fromX = width - 1 - x
			}
			if (orientation-1)%4 >= 2 {
				fromY = height - 1 - y
			}
			if orientation >= 5 {
				fromX, fromY = fromY, fromX
			}
			turned.SetRGBA(x, y, picture.RGBAAt(fromX, fromY))
		}
	}
	return turned
}
