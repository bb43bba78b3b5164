package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tabhand/tabhand/bridge/protocol"
	"github.com/tabhand/tabhand/internal/guard"
	"github.com/tabhand/tabhand/internal/tool"
)

func sitesCommand(app *app) *cobra.Command {
	command := listing[protocol.Grant]{
		fetch:  app.grants,
		header: "SITE\tTASKS MAY\tSINCE",
		none:   "No site is allowed for good. `tabhand sites add HOST` allows one.",
		row: func(grant protocol.Grant) []string {
			if grant.Risk == "" {
				return []string{grant.Site, "use it", localTime(grant.Created)}
			}
			return []string{grant.Site, tool.Deed(grant.Risk), localTime(grant.Created)}
		},
	}.command("sites", "List, add or remove the sites that tasks may always use", "tabhand sites add example.com")
	command.AddCommand(addSiteCommand(app), removeSiteCommand(app))
	return command
}

func (a *app) grants(ctx context.Context) ([]protocol.Grant, error) {
	reply, err := a.request(ctx, protocol.Request{Kind: protocol.RequestGrants})
	return reply.Grants, err
}

func addSiteCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:     "add HOST",
		Short:   "Allow a site for good, after a prompt on a terminal",
		Example: examples("tabhand sites add example.com"),
		Args:    needs(1, 1),
		RunE: func(command *cobra.Command, hosts []string) error {
			site, err := guard.ParseSite(hosts[0])
			if err != nil {
				return usageError(err)
			}
			if err := needTerminal("add the site in the Hub"); err != nil {
				return err
			}
			fmt.Fprintf(command.ErrOrStderr(), "Let every task use %s, with its subdomains and ports, signed in as you? [y/N] ", site)
			answer, err := readAnswer(command.Context())
			if err != nil {
				return err
			}
			if choice := choiceOf(answer); choice == "" || choice == protocol.Deny {
				return errors.New("the site was not added")
			}
			if _, err = app.request(command.Context(), protocol.Request{Kind: protocol.RequestGrant, Grant: &protocol.Grant{Site: site}}); err == nil {
				fmt.Fprintf(command.OutOrStdout(), "Tasks may now use %s.\n", site)
			}
			return err
		},
	}
}

func removeSiteCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:               "remove HOST",
		Aliases:           []string{"rm", "delete"},
		Short:             "Take back all that is allowed on a site",
		Example:           examples("tabhand sites remove example.com"),
		ValidArgsFunction: first(app.siteNames),
		Args:              needs(1, 1),
		RunE: func(command *cobra.Command, hosts []string) error {
			grants, err := app.grants(command.Context())
			if err != nil {
				return err
			}
			// A host that is itself a public suffix can be granted at a prompt, though not typed.
			site := hosts[0]
			if parsed, err := guard.ParseSite(site); err == nil {
				site = parsed
			}
			if grants = slices.DeleteFunc(grants, func(grant protocol.Grant) bool { return grant.Site != site }); len(grants) == 0 {
				return fmt.Errorf("nothing is allowed on %.100q; `tabhand sites` lists what is", site)
			}
			for _, grant := range grants {
				if _, err := app.request(command.Context(), protocol.Request{Kind: protocol.RequestRevoke, Grant: &grant}); err != nil {
					return err
				}
			}
			fmt.Fprintf(command.OutOrStdout(), "%s is no longer allowed for good.\n", site)
			return nil
		},
	}
}
