package document

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/richardlehane/mscfb"

	"github.com/tabhand/tabhand/internal/text/charset"
	"github.com/tabhand/tabhand/internal/text/plaintext"
	"github.com/tabhand/tabhand/internal/tool/document/xls"
)

// openCompound opens Office's old container, and tells what it is by the streams at its top.
func (j *job) openCompound(data []byte) content {
	// Some writers leave the last sector unfilled.
	const largestSector = 4096
	file, err := mscfb.New(bytes.NewReader(slices.Concat(data, make([]byte, largestSector))))
	if err != nil {
		j.fail(damaged("it starts as an old Office file, such as .xls or .doc, but is cut off or broken"))
		return content{}
	}
	streams := map[string]*mscfb.File{}
	for _, stream := range file.File {
		if len(stream.Path) == 0 {
			streams[strings.ToLower(stream.Name)] = stream
		}
	}
	switch workbook := cmp.Or(streams["workbook"], streams["book"]); {
	case workbook != nil:
		stream := make([]byte, min(workbook.Size, int64(len(data))))
		if _, err := io.ReadFull(workbook, stream); err == nil {
			return j.openBinaryWorkbook(stream)
		}
		j.fail(damaged("its workbook is cut off"))
	case streams["encryptedpackage"] != nil:
		j.fail(errors.New("it is an encrypted Office file. Open it with its password, and save a copy without one"))
	case streams["worddocument"] != nil:
		j.fail(unread("in Word's old binary format (.doc)", "DOCX"))
	case streams["powerpoint document"] != nil:
		j.fail(unread("in PowerPoint's old binary format (.ppt)", "PPTX"))
	case streams["__properties_version1.0"] != nil:
		j.fail(unread("an Outlook message (.msg)", "EML or PDF"))
	default:
		j.fail(unread("in an old binary Office format, such as Visio's or Publisher's", "PDF"))
	}
	return content{}
}

func (j *job) failWorkbook(err error) {
	if errors.Is(err, xls.ErrEncrypted) {
		j.fail(fmt.Errorf("%w. Open it in a spreadsheet, with its password if it asks, and save a copy without protection", err))
	} else if err != nil {
		j.fail(damaged("%v", err))
	}
}

func (j *job) openBinaryWorkbook(stream []byte) content {
	book, err := xls.Open(stream, xls.Text{Decode: j.codePageDecoder(stream), Raise: powerSign})
	if j.failWorkbook(err); err != nil {
		return content{}
	}
	c := content{format: "XLS", unit: "sheet"}
	for _, sheet := range book.Sheets {
		c.names = append(c.names, sheet.Name)
	}
	c.read = j.eachPart(func(index int, w *writer) { w.worksheet(j.readBinarySheet(book, book.Sheets[index])) })
	return c
}

func (j *job) readBinarySheet(book *xls.Workbook, sheet xls.Sheet) *worksheet {
	var cells []xls.Cell
	filled, size := 0, 0
	extras, err := book.Read(sheet, func(c xls.Cell) bool {
		// Cells may share one long string, which a format then copies.
		if size += len(c.Text); size > maxText {
			j.spendText(size)
		}
		cells = append(cells, c)
		return j.holds(&filled, 1) && (filled%1024 != 0 || j.ok())
	})
	j.failWorkbook(err)
	slices.SortStableFunc(cells, func(a, b xls.Cell) int { return cmp.Or(a.Row-b.Row, a.Column-b.Column) })
	s := &worksheet{name: sheet.Name, hidden: sheet.Hidden, merged: extras.Merged}
	var row []cell
	for at, c := range cells {
		last := at+1 == len(cells) || cells[at+1].Row != c.Row
		if last || cells[at+1].Column != c.Column { // Of a cell that is written twice, the later counts.
			row = append(row, cell{column: c.Column, text: c.Text})
		}
		if last {
			s.addRow(c.Row, row)
			row = make([]cell, 0, len(row))
		}
	}
	for _, l := range extras.Links {
		j.addLink(s, l.Area, l.Address)
	}
	for _, c := range extras.Comments {
		s.addComment(c.Column, c.Row, c.Text)
	}
	for _, box := range extras.TextBoxes {
		s.textBoxes = append(s.textBoxes, escape(box))
	}
	if extras.Uncomputed {
		j.note("Every formula in the sheet %.40q shows 0 or nothing, so they may have been saved without their results. Open and save the file in a spreadsheet to compute them.", sheet.Name)
	}
	return s
}

// codePageDecoder reads the strings of a workbook from before Unicode. Where it names no code page,
// one guess from all of its text serves every string.
func (j *job) codePageDecoder(stream []byte) func([]byte, int) string {
	guessed := sync.OnceValue(func() charset.Encoding {
		var all []byte
		gather := xls.Text{Decode: func(data []byte, _ int) string { all = append(append(all, data...), '\n'); return "" }}
		if book, err := xls.Open(stream, gather); err == nil {
			for _, sheet := range book.Sheets {
				_, _ = book.Read(sheet, func(xls.Cell) bool { return true }) // Damage is reported when the sheet is read.
			}
		}
		_, encoding, _ := charset.Decode(all)
		return encoding
	})
	return func(data []byte, codePage int) string {
		if plaintext.IsASCII(string(data)) {
			return string(data)
		}
		name := j.Encoding
		if known, err := charset.Named("cp" + strconv.Itoa(codePage)); name == "" && err == nil {
			name = known.Name
		} else if name == "" {
			if name = guessed().Name; guessed().Guessed {
				j.note("%s", guessed().Doubt())
			}
		}
		text, _, err := charset.DecodeAs(data, cmp.Or(name, charset.Windows1252))
		j.fail(err)
		return text
	}
}
