package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/text/plaintext"
	"github.com/tabhand/tabhand/internal/tool"
)

// usualMaxOutput is under the 30,000 characters after which coding agents cut a command's output.
const usualMaxOutput = 24_000

// printResult prints a result's text, and saves each image in a file whose path it prints.
func printResult(out io.Writer, result tool.Result) error {
	verdict, rest, _ := strings.Cut(plaintext.Printable(result.Text)+"\n", "\n")
	look := yellow
	if result.IsError {
		look = red
	} else if result.Task != nil && result.Task.State == protocol.Completed {
		look = green
	}
	fmt.Fprintf(out, "%s\n%s", paint(out, look, verdict), rest)
	paths, err := saveImages(result.Images)
	for _, path := range paths {
		fmt.Fprintln(out, "screenshot:", path)
	}
	return err
}

// printCallResult prints a result for an agent or a person, or with asJSON for a script, which gets all of its text.
func printCallResult(out io.Writer, result tool.Result, asJSON bool, maxOutput int) error {
	paths, err := saveImages(result.Images)
	if asJSON {
		printed := struct {
			Text    string         `json:"text"`
			IsError bool           `json:"is_error"`
			Images  []string       `json:"images"`
			TaskID  string         `json:"task_id,omitempty"`
			State   protocol.State `json:"state,omitempty"`
		}{Text: result.Text, IsError: result.IsError, Images: paths}
		if result.Task != nil {
			printed.TaskID, printed.State = result.Task.ID, result.Task.State
		}
		return errors.Join(printJSON(out, printed), err)
	}
	text := result.Text
	if maxOutput > 0 && len(text) > maxOutput {
		// With no file to hold it, the text is printed whole rather than lost.
		if path, err := saveTemporary(".txt", []byte(text)); err == nil {
			text = shorten(text, maxOutput) + "\noutput: " + path
		}
	}
	fmt.Fprintln(out, strings.TrimSuffix(plaintext.Printable(text), "\n"))
	for _, path := range paths {
		fmt.Fprintln(out, "image:", path)
	}
	return err
}

// shorten keeps a text's start, and its end, where a result says how it went and how to read on.
func shorten(text string, most int) string {
	head, tail := text[:most-most/4], text[len(text)-most/4:]
	if end := strings.LastIndexByte(head, '\n'); end > len(head)/2 {
		head = head[:end]
	}
	if start := strings.IndexByte(tail, '\n'); start >= 0 && start < len(tail)/2 {
		tail = tail[start+1:]
	}
	return strings.ToValidUTF8(fmt.Sprintf("%s\n[%d bytes are left out here. The file named below has the whole output.]\n%s",
		head, len(text)-len(head)-len(tail), strings.TrimSuffix(tail, "\n")), "")
}

func saveImages(images []protocol.Image) ([]string, error) {
	paths := []string{}
	for _, image := range images {
		extension := ".png"
		switch image.Type {
		case "image/jpeg":
			extension = ".jpg"
		case "image/gif", "image/webp":
			extension = "." + strings.TrimPrefix(image.Type, "image/")
		}
		path, err := saveTemporary(extension, image.Data)
		if err != nil {
			return paths, fmt.Errorf("the call was made, but its image cannot be saved: %w; set TMPDIR to a folder that you can write to", err)
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// saveTemporary writes a file that only this user can read.
func saveTemporary(extension string, data []byte) (string, error) {
	file, err := os.CreateTemp("", "tabhand-*"+extension)
	if err != nil {
		return "", err
	}
	_, err = file.Write(data)
	return file.Name(), errors.Join(err, file.Close())
}

func printJSON(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
