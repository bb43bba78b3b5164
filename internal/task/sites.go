package task

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tabhand/tabhand/bridge"
	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/config"
	"github.com/tabhand/tabhand/internal/guard"
	"github.com/tabhand/tabhand/internal/task/store"
)

// errMustAsk is the answer of a check that may not wait, when only the person can give one.
var errMustAsk = errors.New("the person has not approved it")

// checkSite says whether the task may use an address, as far as that is known without asking.
func (t *Task) checkSite(url string) (site string, err error) {
	if site, err = guard.SiteOf(url); err != nil || site == "" {
		return "", err
	}
	if err := guard.CheckPort(url, t.manager.Port); err != nil {
		return site, err
	}
	if !t.spec.Sites.Covers(url) {
		return site, fmt.Errorf("%s is outside this task's sites (%s); do without it, or finish and say that it is needed",
			clip(t.manager.vault.Redact(url), 200), strings.Join(t.spec.Sites, ", "))
	}
	t.mu.Lock()
	allowed, decided := t.sites[site]
	approvals := t.settings.Approvals
	t.mu.Unlock()
	switch {
	case decided && !allowed:
		return site, fmt.Errorf("the person did not allow this task to use %s; do not try to reach it another way", site)
	case allowed || approvals == config.ApprovalsOff:
		return site, nil
	}
	granted, err := t.manager.Store.HasGrant(site, "")
	if err == nil && !granted {
		err = errMustAsk
	}
	return site, err
}

// admitSite is checkSite, asking the person if need be.
func (t *Task) admitSite(ctx context.Context, url string) error {
	// Several requests for one new site make one ask.
	release, err := enter(ctx, t.admitting)
	if err != nil {
		return err
	}
	defer release()
	site, err := t.checkSite(url)
	if !errors.Is(err, errMustAsk) {
		return err
	}
	reply, err := t.ask(ctx, protocol.Ask{Kind: protocol.AskSite, Site: site, URL: clip(t.manager.vault.Redact(url), 2000)}, nil)
	if err != nil {
		return err
	}
	if choice := protocol.Choice(reply); choice == protocol.AllowAlways {
		err = t.manager.addGrant(site, "")
	} else {
		t.mu.Lock()
		t.sites[site] = choice == protocol.AllowOnce
		decided := maps.Clone(t.sites)
		t.mu.Unlock()
		err = t.manager.Store.Attach(t.id, store.Sites, decided)
	}
	if err == nil {
		_, err = t.checkSite(url)
	}
	return err
}

func (m *Manager) addGrant(site string, risk protocol.Risk) error {
	return m.Store.AddGrant(protocol.Grant{Site: site, Risk: risk, Created: time.Now().UnixMilli()})
}

// readsFreely reports whether no site is closed to the task.
func (t *Task) readsFreely() bool {
	return len(t.spec.Sites) == 0 && t.currentSettings().Approvals == config.ApprovalsOff
}

// rule answers a Hub that asks about an address. It does not wait.
func (m *Manager) rule(hub *bridge.Hub, asked protocol.AskPermission) {
	answer := func(err error) {
		permission := protocol.Permission{TaskID: asked.TaskID, ID: asked.ID, Allow: err == nil}
		if err != nil {
			permission.Reason = err.Error()
		}
		m.send(hub, permission)
	}
	t := m.find(asked.TaskID)
	if t == nil || t.link.current() != hub {
		answer(errEnded)
		return
	}
	// The person goes where they like. The task cannot read or act there afterwards without a grant.
	if _, hold, _ := t.pauseState(); hold == protocol.HoldTakenOver && asked.Purpose == protocol.PurposeOpen {
		answer(nil)
		return
	}
	if _, err := t.checkSite(asked.URL); !errors.Is(err, errMustAsk) || asked.Purpose == protocol.PurposePeek || t.ctx.Err() != nil {
		answer(err)
		return
	}
	m.send(hub, protocol.Permission{TaskID: asked.TaskID, ID: asked.ID, Pending: true})
	m.spawn(t, func() {
		ctx, cancel := context.WithCancelCause(t.ctx)
		defer cancel(nil)
		go func() {
			select {
			case <-hub.Done():
				cancel(errHubLost)
			case <-ctx.Done():
			}
		}()
		answer(t.admitSite(ctx, asked.URL))
	})
}

func (m *Manager) changeGrant(request protocol.Request) error {
	if request.Kind == protocol.RequestGrants {
		return nil
	}
	if request.Grant == nil {
		return errors.New("name the site")
	}
	grant := *request.Grant
	site, err := guard.ParseSite(grant.Site)
	if request.Kind == protocol.RequestRevoke {
		if err == nil {
			grant.Site = site
		}
		if removed, err := m.Store.RemoveGrant(grant); removed || err != nil {
			return err
		}
		return fmt.Errorf("there is no such grant for %.100q; `tabhand sites` lists them", grant.Site)
	}
	if err != nil {
		return err
	}
	if !slices.Contains([]protocol.Risk{"", protocol.RiskPay, protocol.RiskDelete, protocol.RiskSend, protocol.RiskPublish}, grant.Risk) {
		return fmt.Errorf("%.20q is not a kind of action; use pay, delete, send or publish", grant.Risk)
	}
	if err := m.addGrant(site, grant.Risk); err != nil {
		return err
	}
	// A task that waits for just this need not be answered a second time.
	for _, t := range m.liveTasks() {
		t.reply(string(protocol.AllowAlways), func(open protocol.Ask) bool {
			return open.Kind == protocol.AskSite && grant.Risk == "" && open.Site == site
		})
	}
	return nil
}
