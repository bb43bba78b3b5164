package browser

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/tabhand/tabhand/bridge/protocol"
)

const (
	maxClicks      = 3
	maxWaitSeconds = 300
	maxTextBytes   = 1 << 20
)

func verbs() []string {
	return strings.Fields("navigate back forward reload click hover type select check press scroll drag upload dialog wait tab")
}

func fieldsOf(verb protocol.Verb) []string {
	return strings.Fields(map[protocol.Verb]string{
		protocol.Navigate: "url",
		protocol.Click:    "target x y button count",
		protocol.Hover:    "target x y",
		protocol.Type:     "target text append submit format",
		protocol.Select:   "target value",
		protocol.Check:    "target checked",
		protocol.Press:    "key target",
		protocol.Scroll:   "direction target",
		protocol.Drag:     "target to",
		protocol.Upload:   "target files",
		protocol.Dialog:   "accept text",
		protocol.Wait:     "text target gone seconds",
		protocol.Tab:      "open switch close",
	}[verb])
}

// checkStep makes sure that a step has what its verb needs, and puts its fields in their plain form.
func checkStep(s *protocol.Step) (err error) {
	s.Target, s.To, s.Gone = plainTarget(s.Target), plainTarget(s.To), plainTarget(s.Gone)
	need := func(present bool, what string) {
		if !present && err == nil {
			err = fmt.Errorf("%s needs %s", s.Do, what)
		}
	}
	choose := func(field *string, name string, choices ...string) {
		*field = strings.ToLower(strings.TrimSpace(*field))
		need(*field == "" || slices.Contains(choices, *field), fmt.Sprintf("%q to be one of %s", name, strings.Join(choices, ", ")))
	}
	const target = `a "target": a ref such as e12, a visible name, or css=…`
	switch s.Do {
	case protocol.Navigate:
		s.URL, err = webAddress(s.URL)
	case protocol.Click, protocol.Hover:
		if s.Target != "" {
			s.X, s.Y = nil, nil
		}
		need(s.Target != "" || s.X != nil && s.Y != nil, target+`; or "x" and "y"`)
		need(s.X == nil || s.Y == nil || *s.X >= 0 && *s.Y >= 0, `"x" and "y" inside the screenshot`)
		need(s.Count >= 0 && s.Count <= maxClicks, fmt.Sprintf(`a "count" from 1 to %d`, maxClicks))
		choose(&s.Button, "button", "left", "right", "middle")
	case protocol.Type:
		need(s.Target != "", target)
		need(s.Text != nil, `"text"; the empty string clears the field`)
		need(s.Text == nil || len(*s.Text) <= maxTextBytes, `a "text" of at most 1 MB; type the rest with "append"`)
		choose(&s.Format, "format", "text", "markdown")
	case protocol.Select:
		need(s.Target != "", target)
		need(s.Value != nil, `a "value": the option's text`)
	case protocol.Check:
		need(s.Target != "", target)
		s.Checked = cmp.Or(s.Checked, new(true))
	case protocol.Press:
		need(s.Key != "", `a "key", such as Enter or Control+A`)
	case protocol.Scroll:
		choose(&s.Direction, "direction", "down", "up", "left", "right", "top", "bottom")
		s.Direction = cmp.Or(s.Direction, "down")
	case protocol.Drag:
		need(s.Target != "", target)
		need(s.To != "", `"to", the target to drop on`)
	case protocol.Upload:
		need(s.Target != "", target)
		need(len(s.Files) > 0, `"files", a list of paths in the workspace`)
	case protocol.Dialog:
		need(s.Accept != nil, `"accept": true or false`)
	case protocol.Wait:
		if s.Text != nil && *s.Text == "" {
			s.Text = nil
		}
		need(s.Text != nil || s.Target != "" || s.Gone != "" || s.Seconds != 0, `"text", "target", "gone" or "seconds"`)
		need(s.Seconds >= 0 && s.Seconds <= maxWaitSeconds, fmt.Sprintf(`"seconds" from 0 to %d`, maxWaitSeconds))
	case protocol.Tab:
		given := slices.DeleteFunc([]string{s.Open, s.Switch, s.Close}, func(field string) bool { return field == "" })
		need(len(given) == 1, `exactly one of "open" (a URL), "switch" and "close" (a tab's id, such as t2)`)
		if s.Open != "" && err == nil {
			s.Open, err = webAddress(s.Open)
		}
	}
	return err
}

// schemeAndRest matches "mailto:x" but not "localhost:8080".
var schemeAndRest = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]*:($|[^0-9]|[0-9]+[^0-9/?#])`)

// webAddress checks that an address may be opened, and gives one without a scheme the likely one.
func webAddress(address string) (string, error) {
	address = strings.TrimSpace(address)
	if address == "about:blank" {
		return address, nil
	}
	if address == "" {
		return "", errors.New(`it needs a "url", such as https://example.com`)
	}
	guessed := !schemeAndRest.MatchString(address)
	full := address
	if guessed {
		full = "https://" + strings.TrimPrefix(address, "//")
	}
	// Browsers accept a stray % after the host, which Go does not.
	parsed, err := url.Parse(strings.ReplaceAll(full, "%", "%25"))
	switch {
	case err == nil && parsed.Scheme != "http" && parsed.Scheme != "https":
		return "", fmt.Errorf("%.100q cannot be opened: only http, https and about:blank can", address)
	case err != nil || parsed.Hostname() == "":
		return "", fmt.Errorf("%.100q is not a whole web address; write it like https://example.com/page", address)
	}
	host := parsed.Hostname()
	if guessed && (host == "localhost" || strings.HasSuffix(host, ".localhost") || net.ParseIP(host) != nil) {
		full = "http" + strings.TrimPrefix(full, "https")
	}
	return full, nil
}
