package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/tool"
	"github.com/tabhand/tabhand/internal/tool/snapshot"
)

const (
	defaultPages = 10
	maxPages     = 200
	// scrollForNext, as the value of next, reads a list that grows when scrolled.
	scrollForNext = "scroll"
)

func (v *View) extract(ctx context.Context, args arguments) tool.Result {
	if args.Cursor != "" {
		if resumed, ok := v.cursors.get(args.Cursor); ok && resumed.text != "" {
			return v.continueText(resumed)
		}
		return unknownCursor(args.Cursor)
	}
	format, err := formatFor(args.Format, args.Output)
	if err != nil {
		return tool.Errorf("Nothing was read: %v.", err)
	}
	if args.MaxPages < 0 || args.MaxPages > maxPages {
		return tool.Errorf("max_pages must be from 1 to %d; read the rest with a second call.", maxPages)
	}
	look := protocol.Look{Kind: protocol.LookExtract, Target: v.familiar.Current(args.Target), Records: format != "markdown"}
	limit := cmp.Or(args.MaxPages, defaultPages)
	paged := args.Next != "" && args.Next != scrollForNext
	if !paged && (args.Next != "" || args.MaxPages > 0) {
		look.Loads = limit - 1
	}

	var notes reply
	report, err := v.runner.Run(ctx, nil, look)
	v.tellEvents(&notes, report)
	if report.Extraction == nil {
		return notes.unseen(report, err)
	}
	if report.Extraction.PDF {
		return v.savePDF(&notes, report)
	}
	notes.add(report.Extraction.Notes...)
	pages := []string{report.Extraction.HTML}
	if paged {
		pages = v.followNext(ctx, &notes, pages, look, v.familiar.Current(plainTarget(args.Next)), limit)
	}
	text, err := convert(&notes, pages, format)
	if err != nil {
		return notes.fail(err.Error())
	}

	out := reply{failed: notes.failed}
	shown := text
	if format == "markdown" && args.Target == "" && args.Output == "" {
		shown = v.foldLinks(&notes, text)
	}
	if args.Output != "" {
		v.saveOutput(&out, args.Output, text)
	} else if !v.tellText(&out, cmp.Or(shown, "(The page shows no text.)")) {
		if path, err := v.workspace.save(fileStem(report.URL)+extensions[format], text); err != nil {
			notes.add(fmt.Sprintf("It could not be saved whole: %v.", err))
		} else {
			notes.add("Saved whole in " + path)
		}
	}
	for _, note := range notes.lines {
		out.add("(" + note + ")")
	}
	return out.result()
}

func (v *View) foldLinks(notes *reply, text string) string {
	folded, count := v.familiar.FoldLinks(text)
	if count > 0 {
		notes.add(fmt.Sprintf("%d navigation links lack their addresses; cursor %q has them.", count, v.cursors.add(cursor{text: text})))
	}
	return folded
}

// followNext clicks next and reads, until there is no next page. What was read is kept whatever ends it.
func (v *View) followNext(ctx context.Context, notes *reply, pages []string, look protocol.Look, next string, limit int) []string {
	var last protocol.Report
	run := func(actions ...protocol.Action) (protocol.Report, error) {
		report, err := v.runner.Run(ctx, actions, look)
		v.tellEvents(notes, report)
		return report, err
	}
	ending := ", the limit that max_pages sets; more may follow"
	for len(pages) < limit {
		report, err := run(protocol.Action{Step: protocol.Step{Do: protocol.Click, Target: next}})
		// A ref ends with its element, after which its role and name stand for it.
		refused := len(report.Outcomes) > 0 && report.Outcomes[0].Ending.Status() == protocol.StepFailed
		if later := v.lasting(next); err == nil && refused && later != next && len(pages) > 1 {
			next = later
			continue
		}
		if later := v.lasting(look.Target); err == nil && report.LookError != "" && later != look.Target {
			look.Target = later
			outcomes := report.Outcomes
			report, err = run()
			report.Outcomes = outcomes
		}
		if err == nil && isLastPage(report, len(pages)) {
			ending = ", the last: next is now disabled or gone"
			break
		}
		if reason, broken := whyNoPage(report, err, pages); reason != "" {
			ending, notes.failed = ", then stopped: "+reason, broken
			break
		}
		notes.add(report.Extraction.Notes...)
		pages, last = append(pages, report.Extraction.HTML), report
	}
	notes.add(fmt.Sprintf("Pages read: %d%s", len(pages), ending))
	if len(pages) > 1 {
		v.tellPlace(notes, last)
	}
	return pages
}

// isLastPage reports whether next has ended as it does on a list's last page. One that was never there may be misspelt.
func isLastPage(report protocol.Report, read int) bool {
	if len(report.Outcomes) == 0 {
		return false
	}
	failure := report.Outcomes[0].Failure
	return failure == protocol.FailTargetDisabled || read > 1 && (failure == protocol.FailTargetMissing || failure == protocol.FailTargetHidden)
}

// whyNoPage says why a click on next gave no new page, and whether that is a fault rather than the list's end.
func whyNoPage(report protocol.Report, err error, pages []string) (reason string, broken bool) {
	switch {
	case len(report.Outcomes) > 0 && report.Outcomes[0].Ending == protocol.EndUnknown:
		return "the click on next may have happened; not repeated. " + report.Outcomes[0].Note, true
	case err != nil:
		return err.Error(), true
	case len(report.Outcomes) > 0 && report.Outcomes[0].Ending != protocol.EndDone:
		return report.Outcomes[0].Note, false
	case report.Extraction == nil:
		return "the next page could not be read: " + cmp.Or(report.LookError, "a dialog blocks it"), true
	case slices.Contains(pages, report.Extraction.HTML):
		return "next led to a page that was already read", false
	}
	return "", false
}

// lasting turns a ref into a target that other pages of the same kind will match.
func (v *View) lasting(target string) string {
	for _, node := range slices.Concat(v.found, v.seen.Nodes()) {
		if node.Ref == target && target != "" {
			return node.Role + " " + strconv.Quote(node.Name)
		}
	}
	return target
}

func convert(notes *reply, pages []string, format string) (string, error) {
	if format == "markdown" {
		return snapshot.Markdown(pages)
	}
	var records snapshot.Records
	for index, page := range pages {
		switch err := records.Add(page); {
		case errors.Is(err, snapshot.ErrNoRecords) && index == 0:
			return "", fmt.Errorf("found %w there; use format markdown, or give the list as target", err)
		case err != nil:
			notes.add(fmt.Sprintf("Page %d gave no records: %v.", index+1, err))
		}
	}
	if records.OtherTables > 0 {
		notes.add(fmt.Sprintf("This is the page's largest set of records. Other tables: %d; give one as target to read it.", records.OtherTables))
	}
	if format == "csv" {
		return records.CSV(), nil
	}
	return records.JSON(), nil
}

func fileStem(address string) string {
	if parsed, err := url.Parse(address); err == nil && parsed.Hostname() != "" {
		return "extract-" + parsed.Hostname()
	}
	return "extract"
}
