package terminal

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// bubblewrap gives a read-only view of the system, with no sight of other processes and their variables.
func bubblewrap() []string {
	return []string{
		"bwrap", "--die-with-parent", "--unshare-user-try", "--unshare-pid", "--unshare-ipc", "--cap-drop", "ALL",
		"--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc",
	}
}

func probeCommand() []string { return append(bubblewrap(), "--tmpfs", "/tmp", "/bin/sh", "-c", ":") }

// watchForJobs runs a command, and prints $0 if other processes outlast it. The supervisor cannot tell,
// since they die with the sandbox. Signal 0 only asks whether there are any.
const watchForJobs = `exec 3>&2 2>/dev/null; (exec "$@" 2>&3 3>&-); code=$?
kill -s 0 -- -1 && { sleep 0.1; kill -s 0 -- -1; } && printf %s "$0"; exit $code`

// mount is bubblewrap's arguments for one path.
type mount struct {
	path string
	how  []string
}

func enclose(plan launch, b bounds) (launch, error) {
	mounts := []mount{{"/tmp", []string{"--bind", b.scratch}}}
	hidden := []string{b.home}
	for _, path := range servicePaths(plan.env) {
		if resolved, err := filepath.EvalSymlinks(path); err == nil && resolved != "/" && resolved != "/tmp" && resolved != b.workspace {
			hidden = append(hidden, resolved)
		}
	}
	slices.Sort(hidden)
	hidden = slices.Compact(hidden)
	// What lies in a hidden folder needs no hiding, unless the workspace brings it back.
	covers := append(slices.Clone(hidden), "/tmp")
	covered := func(path string) bool {
		return slices.ContainsFunc(covers, func(dir string) bool {
			return dir != path && within(path, dir) && (!within(path, b.workspace) || !within(b.workspace, dir))
		})
	}
	hidden = slices.DeleteFunc(hidden, covered)
	var seal []string
	for _, path := range hidden {
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			mounts = append(mounts, mount{path, []string{"--ro-bind", os.DevNull}})
			continue
		}
		mounts, seal = append(mounts, mount{path, []string{"--tmpfs"}}), append(seal, "--remount-ro", path)
	}
	// Name resolution, NixOS's programs and mounted drives live under /run too.
	resolver, _ := filepath.EvalSymlinks("/etc/resolv.conf")
	for _, path := range []string{resolver, "/run/current-system", "/run/media"} {
		if within(path, "/run") {
			mounts = append(mounts, mount{path, []string{"--ro-bind-try", path}})
		}
	}
	for _, path := range append([]string{b.workspace}, b.aboveHome()...) {
		mounts = append(mounts, mount{path, []string{"--bind", path}})
	}
	if b.named != b.workspace && covered(b.named) && !within(b.named, b.workspace) && !within(b.workspace, b.named) {
		mounts = append(mounts, mount{b.named, []string{"--symlink", b.workspace}})
	}
	// An inner path must be mounted after the one that holds it.
	slices.SortStableFunc(mounts, func(a, b mount) int { return strings.Compare(a.path, b.path) })

	if !plan.terminal {
		plan.argv = append([]string{"/bin/sh", "-c", watchForJobs, markOutlived}, plan.argv...)
	}
	argv := bubblewrap()
	for _, m := range mounts {
		argv = append(append(argv, m.how...), m.path)
	}
	plan.argv = slices.Concat(argv, seal, []string{"--chdir", plan.dir, "--"}, plan.argv)
	plan.env = append(plan.env, "TMPDIR=/tmp", "XDG_CACHE_HOME=/tmp/.cache")
	var err error
	plan.argv[0], err = exec.LookPath(plan.argv[0])
	return plan, err
}

// servicePaths returns where the keyring is kept, and the sockets of services that would act for a
// command outside its confinement: D-Bus, which also reaches the keyring, systemd and Docker.
func servicePaths(env []string) []string {
	paths := []string{"/run", "/var/run"}
	for _, variable := range append(os.Environ(), env...) {
		switch name, value, _ := strings.Cut(variable, "="); name {
		case "XDG_RUNTIME_DIR", "SSH_AUTH_SOCK":
			paths = append(paths, value)
		case "HOME":
			paths = append(paths, value+"/.local/share/keyrings", value+"/.local/share/kwalletd", value+"/.docker/desktop")
		case "DBUS_SESSION_BUS_ADDRESS":
			for part := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune(":,;", r) }) {
				paths = append(paths, strings.TrimPrefix(part, "path="))
			}
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool { return !filepath.IsAbs(path) })
}

// restrictSupervisor keeps this thread's children from abstract sockets, which no mount can hide and on
// which X11 and older D-Bus listen. Landlock can do that from Linux 6.12.
func restrictSupervisor(program string) {
	if info, err := os.Stat(program); err != nil || info.Mode()&os.ModeSetuid != 0 {
		return // Landlock would take away the rights that a setuid bubblewrap needs.
	}
	rules := unix.LandlockRulesetAttr{Scoped: unix.LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET}
	ruleset, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&rules)), unsafe.Sizeof(rules), 0)
	if errno != 0 {
		return
	}
	defer unix.Close(int(ruleset))
	if unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == nil {
		_, _, _ = unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0, 0)
	}
}
