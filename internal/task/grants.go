package task

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/guard"
)

func (s *services) addGrant(grant protocol.Grant) error {
	grant.Created = time.Now().UnixMilli()
	return s.Store.AddGrant(grant)
}

func (p person) changeGrant(request protocol.Request) error {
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
		if removed, err := p.tasks.Store.RemoveGrant(grant); removed || err != nil {
			return err
		}
		return fmt.Errorf("there is no such grant for %.100q; `tabhand sites` lists them", grant.Site)
	}
	if err != nil {
		return err
	}
	if grant.Risk != "" && !slices.Contains(protocol.Risks, grant.Risk) {
		return fmt.Errorf("%.20q is not a kind of action; use pay, delete, send, publish or credentials", grant.Risk)
	}
	grant.Site = site
	if err := p.tasks.addGrant(grant); err != nil {
		return err
	}
	// A task that waits for just this need not be answered a second time.
	for _, t := range p.tasks.allLive() {
		t.asks.reply(string(protocol.AllowAlways), func(open protocol.Ask) bool {
			return open.Kind == protocol.AskSite && grant == protocol.Grant{Site: open.Site, Created: grant.Created}
		})
	}
	return nil
}
