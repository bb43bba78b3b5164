package browser

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tabhand/tabhand/internal/tool/snapshot"
)

// previewBudget is the most tokens shown of an extraction that went to a file.
const previewBudget = 150

// extensions holds the formats of an extraction, each with the ending of its files.
var extensions = map[string]string{"markdown": ".md", "csv": ".csv", "json": ".json"}

// formatFor gives an extraction's format, which the name of its file may imply and must not contradict:
// a spreadsheet would open Markdown named .csv, in which no cell is guarded against formulas.
func formatFor(format, output string) (string, error) {
	ending := strings.ToLower(filepath.Ext(output))
	implied := ""
	for name, extension := range extensions {
		if ending == extension {
			implied = name
		}
	}
	format = cmp.Or(format, implied, "markdown")
	switch extension, known := extensions[format]; {
	case !known:
		return "", fmt.Errorf("the format %.40q is unknown; use markdown, csv or json", format)
	case output != "" && ending != extension && ending != ".txt":
		return "", fmt.Errorf(`the result is %s; give an "output" that ends in %s or .txt`, format, extension)
	}
	return format, nil
}

// saveOutput writes an extraction to the file that was asked for. Text that cannot be saved is returned
// instead, since it may have taken many clicks to gather.
func (v *View) saveOutput(out *reply, path, text string) {
	if text == "" {
		out.fail("The page shows no text, so nothing was saved.")
		return
	}
	saved, note, err := v.workspace.write(path, text)
	if err != nil {
		out.fail(fmt.Sprintf("It could not be saved: %v. This is what was read:", err))
		v.tellText(out, text)
		return
	}
	start, _ := snapshot.Split(text, previewBudget)
	lines := strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1
	out.add(strings.TrimSpace(fmt.Sprintf("Saved %d lines to %s. %s", lines, saved, note))+" It starts:", strings.TrimSpace(start))
}
