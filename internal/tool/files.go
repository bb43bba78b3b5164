package tool

// Files returns the file tools.
func Files() []Tool {
	path := text("Relative to the workspace, or absolute inside it")
	folder := text("Default: the workspace")
	encoding := text("Such as gbk, shift_jis or windows-1252. Default: detected")
	return []Tool{
		{
			Name:        "file_read",
			Description: "Read a text file in any common encoding, or view an image.",
			Input: object(fields{
				"path":         path,
				"start_line":   integer("From 1; negative counts from the end"),
				"end_line":     integer("Inclusive"),
				"start_column": integer("To continue a very long line"),
				"encoding":     encoding,
			}, "path"),
			ReadOnly: true,
		},
		{
			Name:        "file_write",
			Description: "Create or overwrite a file, and any folders that it needs.",
			Input: object(fields{
				"path":     path,
				"content":  text(""),
				"append":   flag(""),
				"encoding": text("Default: utf-8, or the file's own when appending. base64 writes bytes"),
			}, "path", "content"),
		},
		{
			Name:        "file_list",
			Description: "List a folder in the workspace, with sizes and dates.",
			Input:       object(fields{"path": folder, "recursive": flag(""), "glob": text("Such as *.csv"), "offset": integer("")}),
			ReadOnly:    true,
		},
		{
			Name:        "file_search",
			Description: "Find the lines that match a pattern, in a file or all the text files under a folder.",
			Input: object(fields{
				"path":        folder,
				"pattern":     text("Regular expression or plain text"),
				"glob":        text("Such as *.csv"),
				"ignore_case": flag(""),
				"encoding":    encoding,
				"offset":      integer(""),
			}, "pattern"),
			ReadOnly: true,
		},
		{
			Name:        "file_replace",
			Description: "Replace exact text, which must occur once unless all is set. Keeps the file's encoding and line ends.",
			Input:       object(fields{"path": path, "old": text(""), "new": text(""), "all": flag(""), "encoding": encoding}, "path", "old", "new"),
		},
		{
			Name:        "file_delete",
			Description: "Delete a file, link or folder for good.",
			Input:       object(fields{"path": path, "recursive": flag("Needed for a folder that is not empty")}, "path"),
		},
	}
}
