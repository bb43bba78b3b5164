package document

import (
	"errors"
	"fmt"

	"github.com/tabhand/tabhand/internal/tool/document/pdf"
)

func (j *job) failPDF(err error) {
	if errors.Is(err, pdf.ErrTooLarge) {
		err = fmt.Errorf("%w%.0w", err, errLimit)
	}
	j.fail(err)
}

func (j *job) openPDF(data []byte) content {
	file, err := pdf.Open(data)
	if err != nil {
		j.failPDF(err)
		return content{}
	}
	c := content{format: "PDF", unit: "page", names: make([]string, file.PageCount())}
	for _, f := range file.Metadata() {
		c.metadata = append(c.metadata, field{f.Name, f.Value})
	}
	c.read = func(indexes []int) (parts []part) {
		numbers := make([]int, len(indexes))
		for at, index := range indexes {
			numbers[at] = index + 1
		}
		pages, err := file.Pages(j.ctx, numbers)
		j.failPDF(err)
		for _, page := range pages {
			w := writer{job: j}
			if len(c.names) > 1 {
				w.block(fmt.Sprintf("<!-- Page %d -->", page.Number))
			}
			w.block(page.Markdown)
			for _, texts := range page.Tables {
				rows := make([][]cell, len(texts))
				for at, row := range texts {
					rows[at] = plainRow(row)
				}
				if t := j.layOut(rows); t != nil {
					w.tables = append(w.tables, titled{table: t})
				}
			}
			parts = append(parts, w.part())
		}
		return parts
	}
	return c
}
