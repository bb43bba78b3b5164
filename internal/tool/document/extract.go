package document

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tabhand/tabhand/internal/text/plaintext"
	"github.com/tabhand/tabhand/internal/text/safecsv"
	"github.com/tabhand/tabhand/internal/text/spelling"
)

// options are the arguments on which a result depends.
type options struct {
	Encoding  string `json:"encoding"`
	Delimiter string `json:"delimiter"`
	What      string `json:"what"`
	Pages     string `json:"pages"`
	Sheet     string `json:"sheet"`
	Table     int    `json:"table"`
	Format    string `json:"format"`
}

func (o options) isDelimited() bool { return o.Format == "csv" || o.Format == "tsv" }

// conversion is a whole result. Its notes are for the reader, and are never saved with the text.
type conversion struct {
	Text  string `json:"-"`
	Notes []string
	// Tables counts the tables of a CSV result.
	Tables int
}

func convert(ctx context.Context, in input, o options) (conversion, error) {
	if o.What != "metadata" && (o.isDelimited() || o.Table != 0) {
		o.What = "tables"
	}
	j := &job{ctx: ctx, options: o, base: in.url}
	c := j.open(in)
	if !j.ok() {
		return conversion{}, j.err
	}
	if o.What == "metadata" {
		return conversion{Text: c.describe(len(in.data)) + "\n", Notes: j.notes}, nil
	}
	indexes, err := c.choose(o)
	if err != nil {
		return conversion{}, err
	}
	parts := c.read(indexes)
	if !j.ok() {
		return conversion{}, j.err
	}
	if o.What == "tables" {
		result, err := c.tables(parts, indexes, o)
		result.Notes = append(j.notes, result.Notes...)
		return result, err
	}
	var texts []string
	for _, p := range parts {
		if p.markdown != "" {
			texts = append(texts, p.markdown)
		}
	}
	if texts == nil {
		j.note("The %s was read, and holds no text.", c.format)
		return conversion{Notes: j.notes}, nil
	}
	return conversion{Text: strings.Join(texts, "\n\n") + "\n", Notes: j.notes}, nil
}

func listFields(fields []field) string {
	var items []string
	for _, f := range fields {
		if value := plaintext.Collapse(f.value); value != "" {
			items = append(items, "- "+f.name+": "+escape(value))
		}
	}
	return strings.Join(items, "\n")
}

func (c content) describe(size int) string {
	fields := []field{{"Format", c.format}, {"Size", strconv.Itoa(size) + " bytes"}}
	plural := ""
	if c.unit != "" {
		plural = strings.ToUpper(c.unit[:1]) + c.unit[1:] + "s"
		fields = append(fields, field{plural, strconv.Itoa(len(c.names))})
	}
	text := listFields(append(fields, slices.DeleteFunc(c.metadata, func(f field) bool { return f.name == plural })...))
	var named []string
	for index, name := range c.names {
		if name != "" {
			named = append(named, fmt.Sprintf("%d. %s", index+1, escape(plaintext.Collapse(name))))
		}
	}
	if named != nil {
		text += "\n\n" + plural + ":\n\n" + strings.Join(named, "\n")
	}
	return text
}

func everyIndex(count int) []int {
	indexes := make([]int, count)
	for index := range indexes {
		indexes[index] = index
	}
	return indexes
}

// choose returns the indexes of the parts that are asked for, in the document's order.
func (c content) choose(o options) ([]int, error) {
	switch {
	case o.Sheet != "" && o.Pages != "":
		return nil, errors.New("both `sheet` and `pages` were given. Give one")
	case o.Sheet != "" && c.unit != "sheet" && c.unit != "file":
		return nil, fmt.Errorf("it is %s, which has no sheets. Leave out `sheet`", c.format)
	case o.Sheet != "":
		// A name comes first, since sheets are often named as years.
		index := slices.IndexFunc(c.names, func(name string) bool {
			return strings.EqualFold(plaintext.Collapse(name), plaintext.Collapse(o.Sheet))
		})
		if number, err := strconv.Atoi(o.Sheet); index < 0 && err == nil && number <= len(c.names) {
			index = number - 1
		}
		if index < 0 {
			return nil, fmt.Errorf("it has no %s %.60q. %.2000s", c.unit, o.Sheet, spelling.Hint(o.Sheet, c.names))
		}
		return []int{index}, nil
	case o.Pages != "" && c.unit == "":
		return nil, fmt.Errorf("it is %s, which has no fixed pages. Leave out `pages`, and read on with `cursor`", c.format)
	case o.Pages != "":
		return c.choosePages(o.Pages)
	}
	return everyIndex(len(c.names)), nil
}

func (c content) choosePages(ranges string) ([]int, error) {
	wanted := make([]bool, len(c.names))
	for item := range strings.SplitSeq(strings.NewReplacer(" ", "", "–", "-", "[", "", "]", "").Replace(ranges), ",") {
		from, to, isRange := strings.Cut(item, "-")
		if !isRange {
			to = from
		}
		first, firstErr := strconv.Atoi(from)
		last, lastErr := strconv.Atoi(cmp.Or(to, strconv.Itoa(max(first, len(wanted)))))
		if firstErr != nil || lastErr != nil || first < 1 || last < first {
			return nil, fmt.Errorf("%.40q is no range of pages. Write them as 1-3,7,10-", item)
		}
		if first > len(wanted) {
			return nil, fmt.Errorf("it has no %s %d. The last is %d", c.unit, first, len(wanted))
		}
		for index := first - 1; index < min(last, len(wanted)); index++ {
			wanted[index] = true
		}
	}
	return slices.DeleteFunc(everyIndex(len(wanted)), func(index int) bool { return !wanted[index] }), nil
}

// tables prints the tables of the parts. Where there are several, each is labelled.
func (c content) tables(parts []part, indexes []int, o options) (conversion, error) {
	var tables []titled
	var labels []string
	for at, p := range parts {
		for _, t := range p.tables {
			label := fmt.Sprintf("## Table %d", len(tables)+1)
			if c.unit != "" {
				label += fmt.Sprintf(" (%s %s)", c.unit, cmp.Or(escape(plaintext.Collapse(c.names[indexes[at]])), strconv.Itoa(indexes[at]+1)))
			}
			tables, labels = append(tables, t), append(labels, label+"\n\n")
		}
	}
	switch {
	case len(tables) == 0:
		return conversion{}, fmt.Errorf("no table was found in this %s. Read it with markitdown_convert", c.format)
	case o.Table < 0 || o.Table > len(tables):
		return conversion{}, fmt.Errorf("it has no table %d. The last is %d", o.Table, len(tables))
	case o.Table > 0:
		tables = tables[o.Table-1 : o.Table]
	}
	var result conversion
	texts := make([]string, len(tables))
	for at, t := range tables {
		switch o.Format {
		case "csv":
			texts[at], result.Tables = safecsv.Format(t.texts()), len(tables)
		case "tsv":
			texts[at], result.Tables = safecsv.FormatTabs(t.texts()), len(tables)
		default:
			texts[at] = t.markdown() + "\n"
		}
		if len(tables) > 1 {
			texts[at] = labels[at] + texts[at]
		}
	}
	result.Text, result.Notes = strings.Join(texts, "\n"), leftOut(tables)
	return result, nil
}

// leftOut returns a note that quotes the rows above the tables' headers, if there are any.
func leftOut(tables []titled) []string {
	var quoted []string
	for _, t := range tables {
		for _, title := range t.titles {
			quoted = append(quoted, strconv.Quote(clip(title, quotedLength)))
		}
	}
	if quoted == nil {
		return nil
	}
	if more := len(quoted) - lookAhead; more > 0 {
		quoted = append(quoted[:lookAhead], fmt.Sprintf("and %d more", more))
	}
	return []string{"Left out, as standing above the header: " + strings.Join(quoted, ", ") + ". markitdown_convert keeps such rows."}
}
