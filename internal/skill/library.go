package skill

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/gofrs/flock"

	"github.com/tabhand/tabhand/internal/config/atomicfile"
	"github.com/tabhand/tabhand/internal/text/spelling"
)

// The files of a skill's folder.
const (
	ManifestFile = "SKILL.md"
	StepsFile    = "steps.yaml"
	historyDir   = ".history"
	maxFileBytes = 4 << 20
)

// ErrNotFound is the kind of error for a skill that the library does not hold.
var ErrNotFound = errors.New("there is no skill")

// Library is a folder of skills. It is read afresh each time, so that an edit takes effect at once.
type Library string

// Skill is one folder of a library.
type Skill struct {
	Manifest
	Dir string
	// Script is nil for a skill of prose alone.
	Script *Script
}

// Entry is a skill as it is listed.
type Entry struct {
	Name        string   `json:"name"`
	Description string   `json:"description,omitempty"`
	Params      []string `json:"params,omitempty"`
	Steps       int      `json:"steps,omitempty"`
	// Problem says why the skill cannot be used.
	Problem string `json:"problem,omitempty"`
}

func (l Library) names() (names []string, err error) {
	entries, err := os.ReadDir(string(l))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if _, err := os.Stat(filepath.Join(string(l), entry.Name(), ManifestFile)); err == nil {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

// List returns the skills by name. A broken one is listed with its problem, and hides no other.
func (l Library) List() ([]Entry, error) {
	names, err := l.names()
	entries := make([]Entry, len(names))
	for i, name := range names {
		skill, err := l.Load(name)
		entries[i] = Entry{Name: name, Description: skill.Description}
		if err != nil {
			entries[i].Problem = err.Error()
		} else if skill.Script != nil {
			entries[i].Params, entries[i].Steps = skill.Script.Params, len(skill.Script.Steps)
		}
	}
	return entries, err
}

// Dir returns the folder of a skill that is there, be it broken or not.
func (l Library) Dir(name string) (string, error) {
	name = Tidy(name)
	if err := CheckName(name); err != nil {
		return "", err
	}
	dir := filepath.Join(string(l), name)
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return dir, err
	}
	names, _ := l.names() // An unreadable library holds no skill.
	for _, written := range names {
		if Tidy(written) == name {
			return filepath.Join(string(l), written), nil
		}
	}
	if len(names) == 0 {
		return "", fmt.Errorf("%w %q, nor any other in %s; save one with save_as", ErrNotFound, name, l)
	}
	return "", fmt.Errorf("%w %q. %s", ErrNotFound, name, strings.TrimSuffix(spelling.Hint(name, names), "."))
}

// Load reads a skill. An error names the file, and the line or field.
func (l Library) Load(name string) (skill Skill, err error) {
	if skill.Dir, err = l.Dir(name); err != nil {
		return skill, err
	}
	if skill.Manifest, err = parseFile(filepath.Join(skill.Dir, ManifestFile), ParseManifest); err != nil {
		return skill, err
	}
	if skill.Name != Tidy(name) {
		return skill, fmt.Errorf(`%s: the field "name" is %q; make it the folder's name, %q`, filepath.Join(skill.Dir, ManifestFile), skill.Name, name)
	}
	if skill.Script, err = parseFile(filepath.Join(skill.Dir, StepsFile), parseScript); errors.Is(err, fs.ErrNotExist) {
		return skill, nil
	}
	return skill, err
}

func parseFile[T any](path string, parse func([]byte) (T, error)) (parsed T, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return parsed, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return parsed, fmt.Errorf("%s: it must be a file of at most %d MB", path, maxFileBytes>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return parsed, err
	}
	if parsed, err = parse(data); err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return parsed, err
}

// Text is the whole skill, for a person or a model to read.
func (s Skill) Text() string {
	text := "# " + s.Name + "\n\n" + s.Description + "\n\n" + s.Body
	if s.Script != nil {
		text += "\n\nRecorded steps:\n" + Numbered(s.Script.Steps, 1)
	}
	return strings.TrimSpace(strings.TrimSpace(text) + "\n\n" + s.Note())
}

// Note names the encodings that were guessed for the skill's files, or is "" if there are none.
func (s Skill) Note() string {
	if s.Script == nil {
		return s.note
	}
	return strings.TrimSpace(s.note + " " + s.Script.note)
}

// Numbered lists steps, a line each.
func Numbered(steps []Step, first int) string {
	var text strings.Builder
	for i, step := range steps {
		fmt.Fprintf(&text, "%d. %s\n", first+i, step)
	}
	return text.String()
}

// Save writes a skill's steps, and its SKILL.md unless manifest is nil. It returns the skill's folder,
// and the one that keeps the version before, if there was one.
func (l Library) Save(name string, manifest *Manifest, script *Script) (dir, kept string, err error) {
	if err := CheckName(name); err != nil {
		return "", "", err
	}
	files := map[string][]byte{}
	if files[StepsFile], err = encodeYAML(script); err == nil {
		_, err = parseScript(files[StepsFile])
	}
	if err == nil && len(files[StepsFile]) > maxFileBytes {
		err = fmt.Errorf("its steps hold more than %d MB; make long texts parameters", maxFileBytes>>20)
	}
	if err == nil && manifest != nil {
		files[ManifestFile], err = manifest.encode()
	}
	if err != nil {
		return "", "", err
	}
	if dir, err = l.Dir(name); err != nil {
		dir = filepath.Join(string(l), name)
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", "", err
	}
	lock := flock.New(filepath.Join(string(l), ".lock"))
	if err := lock.Lock(); err != nil {
		return "", "", err
	}
	defer lock.Close()
	if kept, err = keep(dir); err != nil {
		return "", "", err
	}
	// SKILL.md makes the folder a skill, so it comes last.
	for _, file := range []string{StepsFile, ManifestFile} {
		if data := files[file]; data != nil && err == nil {
			_, err = atomicfile.Write(filepath.Join(dir, file), data)
		}
	}
	return dir, kept, err
}

// keep copies a skill's present files into the next folder of its history.
func keep(dir string) (kept string, err error) {
	earlier, _ := os.ReadDir(filepath.Join(dir, historyDir)) // There may be no history yet.
	last := 0
	for _, entry := range earlier {
		if number, err := strconv.Atoi(entry.Name()); err == nil {
			last = max(last, number)
		}
	}
	for _, file := range []string{StepsFile, ManifestFile} {
		data, err := os.ReadFile(filepath.Join(dir, file))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		kept = filepath.Join(dir, historyDir, strconv.Itoa(last+1))
		if err == nil {
			err = os.MkdirAll(kept, 0o700)
		}
		if err == nil {
			_, err = atomicfile.Write(filepath.Join(kept, file), data)
		}
		if err != nil {
			return "", err
		}
	}
	return kept, nil
}

// Delete removes a skill with its history. Of a linked folder it removes the link.
func (l Library) Delete(name string) error {
	dir, err := l.Dir(name)
	if err != nil {
		return err
	}
	return os.RemoveAll(dir)
}
