package main

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const (
	noticesFile = "THIRD-PARTY-NOTICES.txt"
	// heading starts the line that names a module.
	heading = "==== "
)

// linkedModule is a module of which a binary holds code.
type linkedModule struct {
	root string
	// folders holds those of its linked packages and all above them, since any may have a licence of its own.
	folders map[string]bool
}

// linkedModules returns the other modules in the targets' binaries, by "PATH VERSION".
func linkedModules(ctx context.Context, targets ...target) (map[string]linkedModule, error) {
	const format = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}\t{{$.Dir}}{{end}}{{end}}"
	modules := map[string]linkedModule{}
	for _, t := range targets {
		listed, err := t.goCommand(ctx, "list", "-deps", "-f", format, program)
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(string(listed)) {
			fields := strings.Split(strings.TrimSpace(line), "\t")
			name, root := fields[0], fields[1]
			if _, seen := modules[name]; !seen {
				modules[name] = linkedModule{root, map[string]bool{}}
			}
			for folder := fields[2]; len(folder) >= len(root); folder = filepath.Dir(folder) {
				modules[name].folders[folder] = true
			}
		}
	}
	return modules, nil
}

// licences returns the module's licences and notices, each under its file's name.
func (m linkedModule) licences() (string, error) {
	isLicence := regexp.MustCompile(`(?i)^(.*[-_])?(licen[cs]e|copying|notice|patents)([-_][^.]*)?(\.(txt|md|rst|html|mit|bsd))?$`)
	var text strings.Builder
	for _, folder := range slices.Sorted(maps.Keys(m.folders)) {
		entries, err := os.ReadDir(folder)
		if err != nil {
			return "", err
		}
		for _, entry := range entries {
			if entry.IsDir() || !isLicence.MatchString(entry.Name()) {
				continue
			}
			path := filepath.Join(folder, entry.Name())
			data, err := os.ReadFile(path)
			if err != nil {
				return "", err
			}
			fmt.Fprintf(&text, "\n---- %s\n\n%s\n", filepath.ToSlash(path[len(m.root)+1:]), bytes.Trim(bytes.ReplaceAll(data, []byte("\r"), nil), "\n"))
		}
	}
	if text.Len() == 0 {
		return "", fmt.Errorf("no licence is in %s; find out whether the module may be shipped", m.root)
	}
	return text.String(), nil
}

func makeNotices(ctx context.Context) ([]byte, error) {
	modules, err := linkedModules(ctx, targets()...)
	if err != nil {
		return nil, err
	}
	printed, err := target{}.goCommand(ctx, "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	root := strings.TrimSpace(string(printed))
	modules["Go"] = linkedModule{root, map[string]bool{root: true}}
	notices := []byte("tabhand's binaries hold code from Go and from the modules below, under these terms.\n`make notices` writes this file.\n")
	for _, name := range slices.Sorted(maps.Keys(modules)) {
		text, err := modules[name].licences()
		if err != nil {
			return nil, err
		}
		notices = fmt.Appendf(notices, "\n%s%s\n%s", heading, name, text)
	}
	return notices, nil
}

func writeNotices(ctx context.Context) error {
	notices, err := makeNotices(ctx)
	if err != nil {
		return err
	}
	return file{name: noticesFile, data: notices}.writeIn(".")
}
