package daemon

import (
	"net/http"

	"go.uber.org/zap"

	"github.com/tabhand/tabhand/internal/config/version"
	"github.com/tabhand/tabhand/internal/daemon/api"
)

// admit keeps the daemon from retiring until leave is called. It refuses once the daemon is stopping.
func (d *daemon) admit() (leave func(), ok bool) {
	d.working.RLock()
	if d.life.Err() != nil {
		d.working.RUnlock()
		return nil, false
	}
	return d.working.RUnlock, true
}

// admitted has a request either served whole, or refused so that its client takes it to the next daemon.
func (d *daemon) admitted(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		release, ok := d.admit()
		if !ok {
			refuseAsStopping(w)
			return
		}
		defer release()
		next(w, r)
	}
}

func refuseAsStopping(w http.ResponseWriter) {
	w.Header().Set("Connection", "close")
	http.Error(w, "tabhand is stopping.", http.StatusServiceUnavailable)
}

func (d *daemon) serveRetire(w http.ResponseWriter, r *http.Request) {
	var successor version.Build
	if readJSON(w, r, &successor) {
		d.writeJSON(w, api.Retirement{Stopping: d.retireFor(successor)})
	}
}

// retireFor stops the daemon if the successor is newer and nothing would be cut short. A task that
// waits counts as work, since its tabs or its question would go.
func (d *daemon) retireFor(successor version.Build) bool {
	if !successor.NewerThan(version.Running()) {
		return false
	}
	if d.IdleExit == 0 { // The person started this one, with settings that a successor would not have.
		if d.Outdated != nil {
			d.toldOutdated.Do(func() { d.Outdated(successor) })
		}
		return false
	}
	if !d.working.TryLock() {
		return false
	}
	defer d.working.Unlock()
	if live, _ := d.tasks.Live(); len(live) > 0 || d.tasks.InUse() {
		return false
	}
	d.log.Info("making way for a newer build", zap.String("version", successor.Number))
	d.stop()
	return true
}
