import type { Decision } from '../../../bridge/protocol/wire';
import { type Arming, type FromPage, HOLD_NAME, type PageAsk, type Sending, type ToPage } from '../../page/hold/messages';
import type { Press } from '../../page/presses';
import type { Cdp, Session } from '../cdp';
import { holdScript, tellFrames, telling } from './script';
import type { Held, Writes } from './writes';

/** The parts of a Tab that its holders work with. */
export interface HoldingTab {
  readonly chromeId: number;
  readonly cdp: Cdp;
  readonly activity: { readonly phase: string };
  /** Has the person take over, if a press was theirs. */
  readonly onPress: ((press: Press) => void) | undefined;
}

/** What the holders tell of the writes that wait in them. */
interface Watch {
  readonly writes: Writes;
  ask(held: Omit<Held, 'request' | 'owner'> & { sending: Sending }): unknown;
}

/** The Hub's end of hold.js, in all of one tab's documents and workers. */
export class Holders {
  /** The documents and workers in which input may yet lead to a write. */
  readonly late = new Set<string>();

  private readonly since = Date.now();
  private readonly channel = `tabhand-${crypto.randomUUID()}`;
  /** The id of the script that each frame's session gives its new documents. */
  private readonly scripts = new Map<Session, Promise<string>>();
  /** The live contexts of the page's own world, by session and id. */
  private readonly contexts = new Map<string, { session: Session; contextId: number }>();

  constructor(
    private readonly tab: HoldingTab,
    private readonly watch: Watch,
  ) {
    const { cdp } = tab;
    cdp.on('Runtime.bindingCalled', ({ name, payload, executionContextId }, session) => name === HOLD_NAME && this.hear(JSON.parse(payload) as FromPage, session, executionContextId));
    cdp.on('Runtime.executionContextCreated', ({ context: { id, auxData } }, session) => {
      if ((auxData as { isDefault?: boolean } | undefined)?.isDefault !== false) this.contexts.set(`${session}/${id}`, { session, contextId: id });
    });
    cdp.on('Runtime.executionContextDestroyed', ({ executionContextId }, session) => this.lose((key) => key === `${session}/${executionContextId}`));
    cdp.on('Runtime.executionContextsCleared', (_, session) => this.lose((key) => key.startsWith(`${session}/`)));
    cdp.on('Target.detachedFromTarget', ({ sessionId }) => (this.scripts.delete(sessionId), this.lose((key) => key.startsWith(`${sessionId}/`))));
    cdp.on('Page.frameNavigated', ({ type }) => type === 'BackForwardCacheRestore' && void tellFrames(tab.chromeId, this.state));
  }

  private get state(): ToPage {
    const { liftedSince, rules } = this.watch.writes;
    const arming: Arming = { type: 'arm', holds: rules.holds ?? false, words: rules.words ?? [], channel: this.channel };
    return liftedSince === undefined ? arming : { type: 'lift', since: liftedSince };
  }

  /** Sends all its commands at once, so a target that is let run next has the script first. */
  async setUp(session: Session, isWorker: boolean): Promise<void> {
    const { cdp } = this.tab;
    const script = holdScript(this.state);
    cdp.post('Runtime.enable', undefined, session);
    cdp.post('Runtime.addBinding', { name: HOLD_NAME }, session);
    await (isWorker ? cdp.send('Runtime.evaluate', { expression: script }, { session, despiteBlock: true }) : this.register(session, script, true));
  }

  /** Brings every document and worker, and those to come, up to date with the rules and with who has the tab. */
  async update(): Promise<void> {
    const { cdp, chromeId } = this.tab;
    const { state } = this;
    if (state.type === 'lift') void tellFrames(chromeId, state);
    if (!cdp.attached) return;
    const script = holdScript(state);
    const registered = cdp.sessions().map((session) => this.register(session, script, false));
    const armed = [...this.contexts.values()].map(({ session, contextId }) => cdp.send('Runtime.evaluate', { expression: script, contextId }, { session, despiteBlock: true }));
    // A document can go meanwhile. The debugger is behind whatever this misses.
    await Promise.allSettled([...registered, ...armed]);
  }

  /** Gives again the answers that a page has not acted on. The debugger's commands wait while it is being left. */
  repeatAnswers(): void {
    for (const { id, stage, exposed, counted, request } of this.watch.writes.of(this.watch)) {
      if (stage === 'leaving' && !exposed && request.via !== 'navigation') void tellFrames(this.tab.chromeId, { type: 'answer', id, decision: counted ? 'send' : 'read' });
    }
  }

  /** Lifts the guard for good, just before the debugger goes. */
  release(): void {
    const { state } = this;
    void tellFrames(this.tab.chromeId, state);
    for (const { session, contextId } of this.contexts.values()) this.tab.cdp.post('Runtime.evaluate', { expression: telling(state), contextId }, session);
  }

  detached(): void {
    this.scripts.clear();
    this.contexts.clear();
    this.late.clear();
  }

  private async register(session: Session, source: string, runImmediately: boolean): Promise<void> {
    const { cdp } = this.tab;
    const earlier = this.scripts.get(session);
    const added = cdp.send('Page.addScriptToEvaluateOnNewDocument', { source, runImmediately }, { session, despiteBlock: true }).then(({ identifier }) => identifier);
    this.scripts.set(session, added);
    await added;
    await earlier?.then((identifier) => cdp.post('Page.removeScriptToEvaluateOnNewDocument', { identifier }, session), () => undefined);
  }

  private hear(message: FromPage, session: Session, contextId: number): void {
    const context = `${session}/${contextId}`;
    const { writes } = this.watch;
    if (message.type === 'late') return void this.late[message.late ? 'add' : 'delete'](context);
    const known = writes.get(message.id);
    if (message.type === 'gone') return known && writes.giveUp(known);
    // An earlier press may be that of a Hub before this one.
    if (message.press && message.press.from > this.since) this.tab.onPress?.(message.press);
    if (writes.liftedSince !== undefined) return this.tell(this.state, session, contextId);
    if (known?.stage === 'leaving') this.repeatAnswers();
    if (known?.stage === 'held') this.tell({ type: 'answer', id: known.id, decision: 'hold' }, session, contextId);
    if (!known) this.ask(message, session, contextId);
  }

  private ask({ id, sending, timer }: PageAsk, session: Session, contextId: number): void {
    const answer = (decision: Decision): void => this.tell({ type: 'answer', id, decision }, session, contextId, sending.via === 'navigation' && decision !== 'hold');
    this.watch.ask({ id, sending, timer, exposed: false, context: `${session}/${contextId}`, answer });
  }

  /** A form may open a new tab only upon a gesture, and its click's has run out while the person was asked. */
  private tell(message: ToPage, session: Session, contextId: number, userGesture = false): void {
    const { cdp, activity, chromeId } = this.tab;
    cdp.post('Runtime.evaluate', { expression: telling(message), contextId, userGesture }, session);
    if (activity.phase === 'pending' || !cdp.attached) void tellFrames(chromeId, message);
  }

  private lose(isLost: (context: string) => boolean): void {
    for (const keys of [this.contexts, this.late]) for (const key of keys.keys()) if (isLost(key)) keys.delete(key);
    const { writes } = this.watch;
    for (const write of writes.of(this.watch)) if (write.context && write.stage !== 'leaving' && isLost(write.context)) writes.giveUp(write);
  }
}
