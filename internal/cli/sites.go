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
			return []string{grant.Site, allowedBy(grant), localTime(grant.Created)}
		},
	}.command("sites", "List, add or remove the sites that tasks may always use", "tabhand sites add example.com")
	command.AddCommand(addSiteCommand(app), removeSiteCommand(app))
	return command
}

// allowedBy words what a grant lets tasks do on its site.
func allowedBy(grant protocol.Grant) string {
	switch {
	case grant.Write != protocol.WriteKind{}:
		return tool.Deed(grant.Risk) + " by " + tool.WriteName(grant.Write)
	case grant.Risk != "":
		return tool.Deed(grant.Risk)
	}
	return "read it"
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
			if choice := choiceOf(answer); choice != protocol.AllowOnce && choice != protocol.AllowAlways {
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
	var only string
	command := &cobra.Command{
		Use:               "remove HOST",
		Aliases:           []string{"rm", "delete"},
		Short:             "Take back all that is allowed on a site, or one action or kind of write",
		Example:           examples("tabhand sites remove example.com", "tabhand sites remove example.com --only pay", "tabhand sites remove example.com --only 'POST /api/posts/*'"),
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
			outcome := site + " is no longer allowed for good."
			if !command.Flags().Changed("only") {
				grants = []protocol.Grant{{Site: site}} // The site's other grants go with it.
			} else if grants = slices.DeleteFunc(grants, func(grant protocol.Grant) bool { return !isNamed(grant, only) }); len(grants) > 0 {
				outcome = fmt.Sprintf("Tasks must ask again before they %s on %s.", allowedBy(grants[0]), site)
			} else {
				return fmt.Errorf("no action or kind of write %.100q is allowed on %s; name one that `tabhand sites` lists, such as pay or 'POST /api/posts/*'", only, site)
			}
			for _, grant := range grants {
				if _, err := app.request(command.Context(), protocol.Request{Kind: protocol.RequestRevoke, Grant: &grant}); err != nil {
					return err
				}
			}
			fmt.Fprintln(command.OutOrStdout(), outcome)
			return nil
		},
	}
	command.Flags().StringVar(&only, "only", "", "take back only this `grant`: pay, delete, send, publish, credentials, or a request as listed")
	return command
}

// isNamed reports whether a name is that of a grant's action or kind of write, or is its cell in the listing.
func isNamed(grant protocol.Grant, name string) bool {
	if grant.Write != (protocol.WriteKind{}) {
		return name == tool.WriteName(grant.Write) || name == allowedBy(grant)
	}
	return grant.Risk != "" && (name == string(grant.Risk) || name == allowedBy(grant))
}
