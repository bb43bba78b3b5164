import type { Grant, Reply } from '../../bridge/protocol/wire';
import { make } from '../dom';
import { moment, writeName } from '../words/phrases';
import type { Desk } from './desk';
import { form, submitButton } from './forms';
import { Ledger } from './ledger';

/** The lasting grants: of sites, and of kinds of sensitive action and of write on them. */
export class SitesPage extends Ledger {
  constructor(desk: Desk) {
    super(desk);
    const words = desk.words.sites;
    const site = make('input', { required: true, ariaLabel: words.site, placeholder: 'example.com', spellcheck: false });
    const add = async (): Promise<void> => {
      if (await this.change({ kind: 'grant', grant: { site: site.value.trim() } }, this.show)) site.value = '';
    };
    this.lay(desk.words.pages.sites, [make('p', 'intro', words.intro), form('entry', add, site, submitButton(words.add))]);
  }

  protected async load(): Promise<void> {
    const reply = await this.desk.fetch({ kind: 'grants' });
    if (reply) this.show(reply);
  }

  private readonly show = ({ grants = [] }: Reply): void => this.showRows(grants.map((grant) => this.rowFor(grant)), this.desk.words.sites.none);

  private rowFor(grant: Grant): HTMLElement {
    const words = this.desk.words.sites;
    const action = grant.weight ? words.weight(grant.weight) : words.use;
    const what = grant.write ? words.write(writeName(grant.write), grant.weight) : action;
    const facts = [what, grant.created && moment(grant.created, this.desk.words)].filter(Boolean).join(' · ');
    const about = make('div', 'row', make('span', 'goal', grant.site), make('small', {}, facts));
    return this.row(about, words.revoke, words.revokeOne(grant.site, what), () => this.change({ kind: 'revoke', grant }, this.show));
  }
}
