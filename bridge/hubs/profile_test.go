//go:build unix

package hubs

import (
	"strings"
	"testing"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/config"
)

func TestTheSettingChoosesTheProfile(t *testing.T) {
	d := newDaemon(t)
	browser := scripted(t, config.BrowserUser, "")
	d.dial(t, protocol.Ready{Profile: "id-home", ProfileName: "Home"})
	d.get(t)
	d.dial(t, protocol.Ready{Profile: "id-work", ProfileName: "Work"})
	for _, c := range []struct{ setting, want string }{{" wORK", "id-work"}, {"", "id-home"}, {"id-work", "id-work"}, {"home", "id-home"}} {
		browser.Profile = c.setting
		hub, err := d.Get(bounded(t), browser, nil)
		check(t, err)
		if got := hub.Ready().Profile; got != c.want {
			t.Errorf("the setting %q gave %s, want %s", c.setting, got, c.want)
		}
	}

	browser.Profile = "School"
	hub, err := d.Get(bounded(t), browser, func(problem string) {
		if !strings.Contains(problem, `"School" is not connected, only "Home" and "Work"`) {
			t.Errorf("the problem is %q", problem)
		}
		d.dial(t, protocol.Ready{Profile: "id-school", ProfileName: "school"})
	})
	check(t, err)
	if got := hub.Ready().Profile; got != "id-school" {
		t.Errorf("the waiting call got %s", got)
	}
}
