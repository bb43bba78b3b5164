package doctor

import (
	"os"
	"os/user"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Shareable returns the report without the user's name in any path. Its JSON form is then safe to
// publish, since keys can stand only in Check.Private.
func (r Report) Shareable() Report {
	folder, _ := os.UserHomeDir()
	names := []string{filepath.Base(folder), os.Getenv("USER"), os.Getenv("USERNAME")}
	if account, err := user.Current(); err == nil {
		names = append(names, account.Username[strings.LastIndexByte(account.Username, '\\')+1:])
	}
	r.Checks = slices.Clone(r.Checks)
	for i, check := range r.Checks {
		r.Checks[i] = Check{Name: check.Name, Status: check.Status, Detail: anonymous(check.Detail, folder, names), Remedy: anonymous(check.Remedy, folder, names)}
	}
	return r
}

func anonymous(text, folder string, names []string) string {
	const boundary = `[^\p{L}\p{N}]`
	if len(folder) > 1 {
		text = regexp.MustCompile(`(?i)`+regexp.QuoteMeta(folder)+`([/\\]|$)`).ReplaceAllString(text, "~$1")
	}
	for _, name := range names {
		if len(name) < 2 {
			continue
		}
		inPath := regexp.MustCompile(`(?i)([/\\](?:\S*?` + boundary + `)??)` + regexp.QuoteMeta(name) + `(` + boundary + `|$)`)
		// A match takes the slash that the next one needs.
		for range 2 {
			text = inPath.ReplaceAllString(text, "${1}…$2")
		}
	}
	// Another account's folder, as WSL shows the Windows one.
	return regexp.MustCompile(`([/\\]Users[/\\]|(?:^|\s)/home/)[^/\\]+`).ReplaceAllString(text, "${1}…")
}

// lineOf returns the place that a parser's error names, without the text that it quotes.
func lineOf(err error) string {
	if place := regexp.MustCompile(`line \d+, column \d+`).FindString(err.Error()); place != "" {
		return " (" + place + ")"
	}
	return ""
}
