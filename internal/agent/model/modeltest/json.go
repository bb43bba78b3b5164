package modeltest

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// Requests are read as plain JSON values, so that no struct hides a wrong or extra field.
type object = map[string]any

func text(v any) string { s, _ := v.(string); return s }

func fields(v any) object { o, _ := v.(object); return o }

func objects(v any) []object {
	list, _ := v.([]any)
	out := make([]object, len(list))
	for i, item := range list {
		out[i] = fields(item)
	}
	return out
}

func encode(v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(data)
}

func digest(parts ...any) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(encode(parts))))[:24] }

// halves splits a text in two, so that a client must join the pieces of a stream.
func halves(s string) []string {
	runes := []rune(s)
	return []string{string(runes[:len(runes)/2]), string(runes[len(runes)/2:])}
}

func checkImage(mediaType, data string) error {
	raw, err := base64.StdEncoding.DecodeString(data)
	if found := http.DetectContentType(raw); err != nil || found != mediaType || !strings.HasPrefix(found, "image/") {
		return invalid("The image was specified using the %s media type, but does not appear to be one.", mediaType)
	}
	return nil
}

func checkImageURL(url string) error {
	mediaType, data, _ := strings.Cut(strings.TrimPrefix(url, "data:"), ";base64,")
	return checkImage(mediaType, data)
}
