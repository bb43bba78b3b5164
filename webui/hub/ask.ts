import type { Ask, Choice } from '../../bridge/protocol/wire';
import { fill, make, type Child } from '../dom';
import { askTitle, clip, describe } from '../words/phrases';
import type { Entry } from './board';
import type { Desk, View } from './desk';
import { form, submitButton } from './forms';
import { Latch } from './latch';

const longestUrl = 300;

/** One ask. Another ask gets another card, so a button never changes its meaning. The card takes no focus. */
export class AskCard implements View {
  readonly id: string;
  readonly element: HTMLElement;
  private readonly latch = new Latch();
  private readonly frame = make('div', 'evidence');
  private picture: 'unasked' | 'coming' | 'settled' = 'unasked';
  private isDeciding = false;

  constructor(
    private readonly desk: Desk,
    private readonly entry: Entry,
    private readonly ask: Ask,
  ) {
    this.id = ask.id;
    const title = askTitle(ask, desk.words);
    const body = make('div', 'body', make('h3', {}, title), ...(ask.kind === 'question' ? this.question() : this.approval()));
    this.element = make('section', { className: 'ask', ariaLabel: title }, body, ask.kind === 'action' && this.frame);
    fill(this.frame, make('small', {}, desk.words.picture.none));
    this.element.dataset.kind = ask.kind;
  }

  draw(): void {
    if (this.picture === 'unasked' && this.entry.task.ask?.has_picture && this.desk.connection) void this.showPicture();
    if (this.picture === 'coming' || this.isDeciding || !this.desk.connection) this.latch.close();
    else this.latch.steady();
  }

  rest(): void {
    this.latch.close();
  }

  private question(): Child[] {
    const words = this.desk.words.ask;
    const text = make('textarea', { rows: 1, required: true, ariaLabel: words.yourAnswer, placeholder: words.yourAnswer });
    const send = async (): Promise<void> => {
      if (text.value.trim()) await this.desk.request({ kind: 'say', task_id: this.entry.task.task_id, ask_id: this.id, text: text.value.trim() });
    };
    return [make('p', 'said', this.ask.text), form('entry', send, text, submitButton(words.answer)), make('small', {}, words.questionHint)];
  }

  private approval(): Child[] {
    const { kind, step, target, text, tool, url, weight = 'send' } = this.ask;
    const words = this.desk.words.ask;
    const isSite = kind === 'site';
    const choice = (label: string, answer: Choice, className = ''): HTMLElement =>
      this.latch.guard(make('button', { type: 'button', className }, label), () => void this.decide(answer));
    return [
      ...(tool?.arguments ?? []).map(({ name, value }) => make('div', 'argument', make('small', {}, name), make('pre', {}, value))),
      kind === 'action' && make('p', 'said', step ? describe(step, target, this.desk.words) : text),
      url && make('code', {}, clip(url, longestUrl)),
      make('small', {}, tool ? words.toolHint : isSite ? words.siteHint : words.actionHint),
      // Deny comes first, so that is where a stray Tab lands.
      make('div', 'buttons',
        choice(words.deny, 'deny'),
        !tool && choice(isSite ? words.always : words.alwaysKind(weight), 'always'),
        choice(isSite ? words.forTask : words.once, 'once', 'solid'),
      ),
    ];
  }

  private async decide(choice: Choice): Promise<void> {
    this.isDeciding = true;
    this.latch.close();
    this.isDeciding = (await this.desk.request({ kind: 'decide', task_id: this.entry.task.task_id, ask_id: this.id, choice })) !== undefined;
    this.desk.redraw();
  }

  private async showPicture(): Promise<void> {
    this.picture = 'coming';
    const src = await this.desk.picture({ task_id: this.entry.task.task_id, ask_id: this.id });
    this.picture = src || this.desk.connection ? 'settled' : 'unasked';
    if (src) {
      const image = make('img', { src, alt: this.desk.words.ask.target });
      fill(this.frame, make('button', { type: 'button', className: 'zoom', onclick: () => this.desk.enlarge(image) }, image));
    }
    this.desk.redraw();
  }
}
