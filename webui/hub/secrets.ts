import type { Reply, Secret } from '../../bridge/protocol/wire';
import { make } from '../dom';
import type { Desk } from './desk';
import { form, labelled, submitButton } from './forms';
import { Ledger } from './ledger';

/** The stored secrets. A value goes to the daemon once, and never comes back. */
export class SecretsPage extends Ledger {
  constructor(desk: Desk) {
    super(desk);
    const words = desk.words.secrets;
    const name = make('input', { name: 'name', required: true, placeholder: 'BLOG_PASSWORD', spellcheck: false, autocomplete: 'off' });
    const site = make('input', { name: 'site', required: true, placeholder: 'example.com', spellcheck: false, autocomplete: 'off' });
    const value = make('input', { name: 'value', required: true, type: 'password', autocomplete: 'new-password' });
    const anyField = make('input', { type: 'checkbox' });
    const store = async (): Promise<void> => {
      const secret = { name: name.value.trim(), site: site.value.trim(), any_field: anyField.checked };
      if (await this.change({ kind: 'set_secret', secret, text: value.value }, this.show)) fields.reset();
    };
    const fields = form('card stack', store,
      make('div', 'fields', labelled(words.name, name), labelled(words.site, site), labelled(words.value, value)),
      make('div', 'entry', make('label', 'tick', anyField, words.anyField), submitButton(words.add)),
    );
    this.lay(desk.words.pages.secrets, [make('p', 'intro', words.intro), fields]);
  }

  protected async load(): Promise<void> {
    const reply = await this.desk.fetch({ kind: 'secrets' });
    if (reply) this.show(reply);
  }

  private readonly show = ({ secrets = [] }: Reply): void => this.showRows(secrets.map((secret) => this.rowFor(secret)), this.desk.words.secrets.none);

  private rowFor(secret: Secret): HTMLElement {
    const words = this.desk.words.secrets;
    const facts = [secret.site, secret.any_field ? words.everyField : words.passwordsOnly, secret.in_file ? words.inFile : words.inKeyring];
    const about = make('div', 'row', make('code', 'goal', `{{secret:${secret.name}}}`), make('small', {}, facts.join(' · ')));
    return this.row(about, this.desk.words.delete, words.deleteOne(secret.name), async () => {
      if (await this.desk.confirmDeletion(words.confirmDelete(secret.name))) await this.change({ kind: 'delete_secret', secret }, this.show);
    });
  }
}
