// Package pdf reads the text of a PDF as Markdown: in reading order, with its headings, lists,
// links and tables. It reads as much of a damaged file as it can, and bounds all that a file can
// make it spend.
package pdf

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// The kinds of refusal. Each is wrapped with its cause.
var (
	ErrCorrupt  = errors.New("the PDF is damaged")
	ErrPassword = errors.New("the PDF is encrypted")
	ErrTooLarge = errors.New("the PDF is past a limit")
	ErrScanned  = errors.New("the PDF is scanned")
)

// Field is one line of metadata.
type Field struct{ Name, Value string }

// Page is what one page says.
type Page struct {
	// Number counts from 1.
	Number int
	// Markdown is the whole page, tables included. It says so where a page is scanned or unreadable.
	Markdown string
	// Tables holds each table's rows of plain cells, the header first.
	Tables [][][]string
	// Scanned is set when the page has a picture and no text.
	Scanned bool
}

// Document is an open PDF. It is not for concurrent use.
type Document struct {
	file  *file
	pages []leaf
	fonts map[any]*font
	// artwork marks the large forms that hold nothing to read.
	artwork map[*stream]bool
}

// Open finds the pages of a PDF. It keeps data, and never changes it.
func Open(data []byte) (_ *Document, err error) {
	defer catch(&err)
	const headerWithin = 1024
	start := bytes.Index(data[:min(len(data), headerWithin)], []byte("%PDF-"))
	if start < 0 {
		refuse(ErrCorrupt, "it does not begin as a PDF does")
	}
	work := &budget{left: allowance(data)}
	d := &Document{file: newFile(data[start:], work), fonts: map[any]*font{}, artwork: map[*stream]bool{}}
	if d.file.readIndex() && d.file.isInPlace() {
		d.pages = d.file.findPages()
	}
	if len(d.pages) == 0 {
		d.file = newFile(data[start:], work)
		d.file.rebuildIndex()
		if d.pages = d.file.findPages(); len(d.pages) == 0 {
			d.pages = d.file.salvagePages()
		}
	}
	if len(d.pages) == 0 {
		refuse(ErrCorrupt, "no page can be found in it, as when a download was cut short")
	}
	return d, nil
}

// PageCount is the number of pages.
func (d *Document) PageCount() int { return len(d.pages) }

// Metadata lists the title, author, dates and so on, as far as the file gives them.
func (d *Document) Metadata() (fields []Field) {
	defer catch(new(error)) // What was read before any damage still holds.
	f := d.file
	info := f.dict(f.trailer["Info"])
	for _, key := range []name{"Title", "Author", "Subject", "Keywords", "Creator", "Producer", "CreationDate", "ModDate"} {
		field := Field{string(key), strings.TrimSpace(textString(as[string](f, info[key])))}
		if strings.HasSuffix(field.Name, "Date") {
			field = Field{either(key == "ModDate", "Modified", "Created"), readableDate(field.Value)}
		}
		if field.Value != "" {
			fields = append(fields, field)
		}
	}
	return fields
}

func readableDate(raw string) string {
	digits := strings.ReplaceAll(strings.TrimPrefix(raw, "D:"), "'", "")
	for _, form := range [][2]string{{"20060102150405Z0700", time.RFC3339}, {"20060102150405", time.DateTime}, {"20060102", time.DateOnly}} {
		if date, err := time.Parse(form[0], strings.Replace(digits, "Z0000", "Z", 1)); err == nil {
			return date.Format(form[1])
		}
	}
	return raw
}

// Pages reads the pages with these numbers, or all of them for nil. If they hold pictures and no
// text at all, it returns them with ErrScanned.
func (d *Document) Pages(ctx context.Context, numbers []int) (pages []Page, err error) {
	defer catch(&err)
	*d.file.budget = budget{left: allowance(d.file.data), cancelled: ctx.Err}
	d.file.depth = 0
	if numbers == nil {
		for i := range d.pages {
			numbers = append(numbers, i+1)
		}
	}
	look, drawn := d.sampleStyle()
	legible, damaged := false, false
	for _, number := range numbers {
		if number < 1 || number > len(d.pages) {
			return nil, fmt.Errorf("there is no page %d; the PDF has pages 1 to %d", number, len(d.pages))
		}
		s := drawn[number-1]
		if s == nil {
			s = d.draw(d.pages[number-1])
		}
		l := layout{budget: d.file.budget, style: look, sheet: s}
		l.page()
		if notice := s.notice(); notice != "" {
			l.begin(false)
			fmt.Fprintf(&l.out, "(Page %d %s.)", number, notice)
		}
		pages = append(pages, Page{Number: number, Markdown: l.out.String(), Tables: l.tables, Scanned: s.words == 0 && s.pictured > 0})
		legible, damaged = legible || s.words > 0, damaged || s.damaged
	}
	switch {
	case legible:
	case slices.ContainsFunc(pages, func(page Page) bool { return page.Scanned }):
		return pages, fmt.Errorf("%w: its pages are pictures with no text, and tabhand does no OCR; open it in the browser and read it with browser_screenshot", ErrScanned)
	case damaged:
		refuse(ErrCorrupt, "the content of its pages is missing or unreadable")
	}
	return pages, nil
}

// sampleStyle learns the sizes of type from the same pages whichever are asked for, so that a page
// always reads the same. It returns those pages too.
func (d *Document) sampleStyle() (look style, drawn map[int]*sheet) {
	const opening, spread = 4, 8
	drawn = map[int]*sheet{}
	letters, typed, all := map[float64]int{}, 0, 0
	for i := 0; i < len(d.pages); i += either(i < opening, 1, max(len(d.pages)/spread, 1)) {
		drawn[i] = d.draw(d.pages[i])
		for _, facing := range drawn[i].layers {
			countSizes(letters, facing.words)
			for _, w := range facing.words {
				typed, all = typed+either(w.mono, 1, 0), all+1
			}
		}
	}
	look = style{body: commonest(letters), typed: 10*typed > 7*all}
	for size, count := range letters {
		if size >= headingRatio*look.body && count > 2 {
			look.headings = append(look.headings, size)
		}
	}
	slices.Sort(look.headings)
	look.headings = look.headings[max(len(look.headings)-8, 0):]
	return look, drawn
}

// notice says what of a page could not be read, if anything.
func (s *sheet) notice() string {
	const stampWords, outlinedShapes = 12, 50
	switch {
	case s.damaged:
		return "is damaged, and some or all of its text is missing"
	case s.words == 0 && s.pictured > 0:
		return "is a scan or a picture, with no text to read"
	case s.words <= stampWords && s.pictured > 0.8*s.area:
		return "is mostly a scan or a picture, and any text in that was not read"
	case s.words == 0 && s.drawn > outlinedShapes:
		return "is a drawing, with no text to read"
	case s.unknown > 0:
		return "uses a font that does not say which characters it shows; those appear as " + unknownText
	}
	return ""
}
