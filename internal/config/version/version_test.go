package version

import "testing"

func TestBuildsStandInOneOrder(t *testing.T) {
	oldestFirst := []Build{{"unnumbered", 9}, {"0.1.0", 0}, {"0.1.0", 8}, {"0.9.0", 7}, {"0.10.0-rc.1", 6}, {"0.10.0", 1}, {"0.10.0", 2}, {"1.0.0", 0}}
	for i, a := range oldestFirst {
		for j, b := range oldestFirst {
			if got := a.NewerThan(b); got != (i > j) {
				t.Errorf("%v.NewerThan(%v) = %t", a, b, got)
			}
		}
	}
}
