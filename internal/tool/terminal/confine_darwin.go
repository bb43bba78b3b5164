package terminal

import (
	"fmt"
	"slices"
	"strings"
)

const sandboxExec = "/usr/bin/sandbox-exec"

// baseProfile also shuts the ways to the keychain, to other processes' variables, and to the
// services that would start a program outside the sandbox. Of two rules, the later wins.
const baseProfile = `(version 1)
(allow default)
(deny file-write*)
(allow file-write* (literal "/dev/null") (literal "/dev/zero") (literal "/dev/tty") (literal "/dev/ptmx") (regex #"^/dev/(fd/|ttys)[0-9]+$"))
(deny process-info* signal)
(allow process-info* signal (target same-sandbox))
(deny sysctl-read (sysctl-name-prefix "kern.procargs"))
(deny appleevent-send lsopen job-creation)
(deny mach-lookup (global-name "com.apple.SecurityServer") (global-name "com.apple.securityd.xpc"))
(deny network-outbound (remote unix-socket))
(allow network-outbound (remote unix-socket (path-literal "/private/var/run/mDNSResponder")))
`

func probeCommand() []string { return []string{sandboxExec, "-p", baseProfile, "/bin/sh", "-c", ":"} }

func enclose(plan launch, b bounds) (launch, error) {
	argv := []string{sandboxExec}
	var rules strings.Builder
	// Paths travel as parameters, so that none can be read as a rule.
	rule := func(verdict, match, path string) {
		name := fmt.Sprint("P", len(argv))
		argv = append(argv, "-D", name+"="+path)
		fmt.Fprintf(&rules, "(%s (%s (param %q)))\n", verdict, match, name)
	}
	const allow = "allow file-read* file-write*"
	rule(allow, "subpath", b.workspace)
	rule("deny file-read* file-write*", "subpath", b.home)
	rule("allow file-read-metadata", "subpath", b.home)
	for _, dir := range b.aboveHome() {
		rule("deny file-write-unlink", "literal", dir)
	}
	if within(b.workspace, b.home) {
		rule(allow, "subpath", b.workspace)
	}
	rule(allow, "subpath", b.scratch)
	plan.argv = slices.Concat(argv, []string{"-p", baseProfile + rules.String()}, plan.argv)
	plan.env = append(plan.env, "TMPDIR="+b.scratch, "XDG_CACHE_HOME="+b.scratch+"/.cache")
	return plan, nil
}

// restrictSupervisor has nothing to add to the profile.
func restrictSupervisor(string) {}
