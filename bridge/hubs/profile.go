package hubs

import (
	"fmt"
	"strings"

	"github.com/tabhand/tabhand/bridge"
	"github.com/tabhand/tabhand/internal/config"
)

// pick returns the first Hub of the chosen profile, or nil. A browser that tabhand starts has only one.
func pick(hubs []*bridge.Hub, browser config.Browser) *bridge.Hub {
	wanted := strings.TrimSpace(browser.Profile)
	for _, hub := range hubs {
		ready := hub.Ready()
		if wanted == "" || browser.Mode != config.BrowserUser || ready.Profile == wanted || strings.EqualFold(strings.TrimSpace(ready.ProfileName), wanted) {
			return hub
		}
	}
	return nil
}

func (p *Pool) describeOtherProfiles(wanted string, others []*bridge.Hub) string {
	var names []string
	for _, hub := range others {
		if ready := hub.Ready(); ready.ProfileName != "" {
			names = append(names, fmt.Sprintf("%.60q", ready.ProfileName))
		} else {
			names = append(names, fmt.Sprintf("one with no name (id %.60s)", ready.Profile))
		}
	}
	return fmt.Sprintf("The browser profile %.60q is not connected, only %s. Ask the person to open %s in that profile, "+
		"and to give it that name on its Hub's Settings page; or to change TABHAND_PROFILE.",
		wanted, strings.Join(names, " and "), p.launcherURL())
}
