package hubs

import (
	"fmt"
	"time"

	"github.com/tabhand/tabhand/bridge"
)

const (
	// pollLife outlasts the pause between the launcher page's polls.
	pollLife = 3 * time.Second
	// knockLife outlasts the pause between a refused Hub's knocks, to which Chromium adds up to 5 s.
	knockLife = 8 * time.Second
	// reloadTimeout is how long an extension gets to reload and reconnect.
	reloadTimeout = 30 * time.Second
	// silenceTimeout is how long a browser gets to show the launcher page, which may mean starting cold
	// on a busy machine. A page that does show tells of a missing extension by itself, and sooner.
	silenceTimeout = 30 * time.Second
)

// problem is why the person's browser has no usable Hub.
type problem int

const (
	noProblem problem = iota
	noExtension
	wrongPairing
	outdatedExtension
)

// signs is what the daemon has seen of the person's browser.
type signs struct {
	// launcher is when a launcher page last polled, and extensionMissing is what it said.
	launcher         time.Time
	extensionMissing bool
	wrongPairing     time.Time
	// reload is when an extension was told to reload, if it has not come back current.
	reload   time.Time
	outdated []*bridge.Hub
}

// The states of a reload. One fails if Developer mode is off, as the browser then turns the extension off.
const (
	reloadNone    = "none"
	reloadPending = "pending"
	reloadFailed  = "failed"
)

func (s signs) reloadState(now time.Time) string {
	switch {
	case s.reload.IsZero():
		return reloadNone
	case now.Sub(s.reload) < reloadTimeout:
		return reloadPending
	}
	return reloadFailed
}

// diagnose names the problem, if there is one yet. The launcher page was opened at the given
// time, which is zero if it has not been.
func (s signs) diagnose(opened, now time.Time) problem {
	switch {
	case len(s.outdated) > 0:
		return outdatedExtension
	case now.Sub(s.wrongPairing) < knockLife:
		return wrongPairing
	case s.reloadState(now) == reloadPending:
		return noProblem
	case s.reloadState(now) == reloadFailed:
		return outdatedExtension
	case now.Sub(s.launcher) < pollLife && s.extensionMissing:
		return noExtension
	case opened.IsZero():
		return noProblem
	case now.Sub(opened) > silenceTimeout && now.Sub(s.launcher) > pollLife:
		return noExtension
	}
	return noProblem
}

func (p *Pool) describe(found problem) string {
	const load = `open chrome://extensions, turn on Developer mode, %schoose "Load unpacked" and pick the folder %s`
	const replace = "remove tabhand, "
	var cause, first string
	switch found {
	case noProblem:
		return ""
	case noExtension:
		cause = "The tabhand extension is not installed in this browser profile, or is turned off."
	case wrongPairing:
		cause, first = "The tabhand extension has the wrong pairing secret: it was loaded from a copy, or from another tabhand home.", replace
	case outdatedExtension:
		cause, first = "The tabhand extension is outdated, and reloading did not bring it to this tabhand's version.", replace
	}
	return fmt.Sprintf("%s Ask the person to "+load+"\nThe page at %s shows these steps, and connects by itself once they are done.",
		cause, first, p.options.Home.ExtensionDir(), p.launcherURL())
}

// LinkState returns the kind of a problem that Get has described.
func (p *Pool) LinkState(described string) bridge.LinkState {
	switch described {
	case p.describe(noExtension):
		return bridge.LinkNoExtension
	case p.describe(wrongPairing):
		return bridge.LinkWrongPairing
	case p.describe(outdatedExtension):
		return bridge.LinkOutdated
	}
	return bridge.LinkOtherProfile
}
