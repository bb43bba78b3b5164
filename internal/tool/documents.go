package tool

// Documents returns the tools that turn documents into Markdown. They write a file only when given `output`.
func Documents() []Tool {
	common := func(own fields) Schema {
		own["path"] = text("A file in the workspace")
		own["uri"] = text("Instead of path: file:, data:, or http(s):, fetched with the person's browser session")
		own["output"] = text("Save the whole result to this workspace path")
		own["cursor"] = text("From the last result, to read on")
		own["encoding"] = text("Of a text file, if it was misread: gbk, shift_jis, windows-1251…")
		own["delimiter"] = text("Of a CSV file, if it was misread")
		return object(own)
	}
	return []Tool{
		{
			Name:        "markitdown_convert",
			Description: "Read a document as Markdown: PDF, DOCX, XLSX, PPTX, EPUB, HTML, CSV, TSV, JSON, XML, ZIP or text.",
			Input:       common(fields{}),
		},
		{
			Name:        "markitdown_extract",
			Description: "Take part of a document: some pages, a sheet, its tables or its metadata.",
			Input: common(fields{
				"what":   choice("text", "tables", "metadata"),
				"pages":  text("Pages, slides or chapters, such as 1-3,7"),
				"sheet":  text("A sheet's name or number"),
				"table":  integer("Only this table, from 1"),
				"format": choice("markdown", "csv"),
			}),
		},
	}
}
