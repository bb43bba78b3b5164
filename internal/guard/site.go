// Package guard owns the rules that no prompt can lift: which site an address belongs to, which
// addresses a task may use, and which steps are sensitive. It does no I/O and looks up no name.
package guard

import (
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/publicsuffix"
)

// SiteOf returns the site of a URL: its registrable domain, or its host if it has none.
// about:blank belongs to no site, and gives "".
func SiteOf(url string) (string, error) {
	found, err := parseAddress(url)
	return found.site(), err
}

func (a address) site() string {
	if a.isIP {
		return a.host
	}
	if domain, err := publicsuffix.EffectiveTLDPlusOne(a.host); err == nil {
		return domain
	}
	return a.host
}

// ParseSite returns the site of what a person typed: a host, a host and port, or a URL.
func ParseSite(typed string) (string, error) {
	found, err := parseTyped(typed)
	if err != nil {
		return "", err
	}
	// The list makes a suffix of every unknown single label, such as localhost.
	suffix, listed := publicsuffix.PublicSuffix(found.host)
	if !found.isIP && suffix == found.host && (listed || strings.Contains(suffix, ".")) {
		return "", fmt.Errorf("%s is shared by the sites of many owners; name one of them, like example.%[1]s", suffix)
	}
	return found.site(), nil
}

// IsUnencrypted reports whether a URL, or a site as a person typed it, is on plain http beyond this
// machine, where anyone on the way can read and change its pages.
func IsUnencrypted(url string) bool {
	found, err := parseAddress(url)
	if err != nil {
		found, _ = parseTyped(url) // What is no site has no scheme.
	}
	ip, _ := netip.ParseAddr(strings.Trim(found.host, "[]")) // A name gives the zero address.
	// Browsers resolve localhost and its subdomains by themselves.
	return found.isHTTP && !ip.IsLoopback() && !strings.HasSuffix("."+found.host, ".localhost")
}

// CheckPort refuses the daemon's port. Any name can be made to resolve to this machine, so the
// host makes no difference.
func CheckPort(url string, ownPort int) error {
	found, err := parseAddress(url)
	if err == nil && found.host != "" && found.port == ownPort {
		return fmt.Errorf("that address cannot be opened: port %d is tabhand's own, and is closed to tasks under every host name", ownPort)
	}
	return err
}

// Scope lists the only hosts that a task may use, each as host or host:port. Empty means all.
type Scope []string

// ParseScope reads hosts, hosts with ports, URLs and patterns such as *.example.com.
func ParseScope(typed []string) (Scope, error) {
	var scope Scope
	for _, one := range typed {
		found, err := parseTyped(one)
		if err != nil {
			return nil, err
		}
		if found.portGiven {
			found.host += ":" + strconv.Itoa(found.port)
		}
		scope = append(scope, found.host)
	}
	return scope, nil
}

// Covers reports whether a URL is on one of the hosts or under one, and on its port if it has one.
func (s Scope) Covers(url string) bool {
	if len(s) == 0 {
		return true
	}
	found, err := parseAddress(url)
	if err != nil {
		return false
	}
	host := "." + found.host
	withPort := host + ":" + strconv.Itoa(found.port)
	return found.host == "" || slices.ContainsFunc(s, func(entry string) bool {
		return strings.HasSuffix(host, "."+entry) || strings.HasSuffix(withPort, "."+entry)
	})
}
