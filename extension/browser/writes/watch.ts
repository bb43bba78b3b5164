import type { Protocol } from 'devtools-protocol';
import type { Sending } from '../../page/hold/messages';
import { likenessOf } from '../../page/hold/reads';
import type { Session } from '../cdp';
import { type HoldingTab, Holders } from './holders';
import { overrideIn, sendingOf } from './paused';
import type { Held, Write, Writes } from './writes';

const KEPT = 500;
/** These send the same method and body on. */
const RESENDING = [307, 308];
const BLOCKED = 'net::ERR_BLOCKED_BY_CLIENT';

/** Watches one tab's requests for writes: those that wait in its pages, and behind them those that only the debugger can hold. */
export class WriteWatch {
  readonly holders: Holders;
  /** The requests that the page was refused after input, and could try again. */
  readonly refused = new Set<string>();
  /** Those that it made by itself. */
  readonly refusedOnLoad = new Set<string>();
  /** A step has sent input to the page. Of a page that was not seen to arrive, that is assumed. */
  touched = true;
  /** The address that the tab shows. */
  page = '';

  /** By the network's id of each. They stay after their end, for the redirects that follow. */
  private readonly requests = new Map<string, Write>();
  /** What the page was let send while it was untouched. */
  private readonly habits = new Set<string>();

  constructor(
    private readonly tab: HoldingTab,
    readonly writes: Writes,
  ) {
    const { cdp } = tab;
    this.holders = new Holders(tab, this);
    cdp.on('Page.frameNavigated', ({ frame, type }, session) => {
      if (session || frame.parentId) return;
      [this.page, this.touched] = [frame.url, type === 'BackForwardCacheRestore'];
      this.refused.clear();
      this.refusedOnLoad.clear();
      this.habits.clear();
      for (const write of writes.of(this)) if (write.request.via !== 'navigation') writes.unawaited(write);
    });
    cdp.on('Network.requestWillBeSent', ({ requestId, request, redirectResponse }) => {
      if (!redirectResponse) this.recognise(requestId, request);
      else if (!RESENDING.includes(redirectResponse.status)) this.answered(requestId, redirectResponse.status);
    });
    cdp.on('Network.responseReceived', ({ requestId, response }) => this.answered(requestId, response.status));
    // The only sign of an answer that the page may not read, or did not stay for.
    cdp.on('Network.responseReceivedExtraInfo', ({ requestId, statusCode }) => RESENDING.includes(statusCode) || this.answered(requestId, statusCode));
    cdp.on('Network.loadingFailed', (event) => this.failed(event));
  }

  ask({ sending, answer, ...held }: Omit<Held, 'request' | 'owner'> & { sending: Sending }): Write {
    const untouched = !this.touched;
    const likeness = likenessOf(sending);
    const request = { ...sending, page: this.page, untouched, habitual: this.habits.has(likeness) };
    const noted: Held['answer'] = (decision) => {
      if (untouched && (decision === 'read' || decision === 'send') && this.habits.size < KEPT) this.habits.add(likeness);
      if (decision === 'refuse' && sending.via !== 'navigation' && this.writes.rules.holds) (untouched ? this.refusedOnLoad : this.refused).add(`${sending.method} ${sending.url}`);
      answer(decision);
    };
    return this.writes.ask({ ...held, request, owner: this, answer: noted });
  }

  /** Lets a request that the debugger holds go on, once it may. `onRefused` is called if it may not. */
  paused(event: Protocol.Fetch.RequestPausedEvent, session: Session, onRefused?: () => void): void {
    const { requestId, request, networkId = requestId, redirectedRequestId } = event;
    const answer: Held['answer'] = (decision) => {
      if (decision === 'hold') return;
      if (decision !== 'refuse') return this.tab.cdp.post('Fetch.continueRequest', { requestId }, session);
      // Any other reason would replace the page with an error page.
      this.tab.cdp.post('Fetch.failRequest', { requestId, errorReason: 'Aborted' }, session);
      onRefused?.();
    };
    if (this.writes.liftedSince !== undefined || (this.writes.isPlainRead(request.method, request.url) && !overrideIn(request))) return answer('read');
    const known = this.recognise(networkId, request);
    // Where a site sends a write that was allowed is its own affair, unless that takes the body to another host.
    const followsWrite = known?.counted && (request.method === 'GET' || URL.parse(request.url)?.host === URL.parse(known.request.url)?.host);
    if (known && (!redirectedRequestId || followsWrite)) return answer('read');
    if (known) this.writes.end(known);
    this.link(networkId, this.ask({ id: crypto.randomUUID(), sending: sendingOf(event), exposed: true, answer }));
  }

  /** A request that the debugger held is not let go, for a reason other than what it does. */
  blocked({ networkId = '' }: Protocol.Fetch.RequestPausedEvent): void {
    const write = this.requests.get(networkId);
    if (write) this.writes.end(write, 'refused');
  }

  /** The write that a request is, if it was let go in a page. */
  private recognise(networkId: string, { method, url }: Protocol.Network.Request): Write | undefined {
    const write = this.requests.get(networkId) ?? this.writes.claim(method, url);
    if (write) this.link(networkId, write);
    return write;
  }

  /** The debugger has gone. What waits in the page goes on waiting, unless the tab has gone too. */
  detached(): void {
    this.holders.detached();
    for (const write of this.writes.of(this)) {
      if (write.stage === 'left') this.writes.end(write);
      else if (write.exposed) this.writes.end(write, 'unknown');
    }
  }

  /** The page has gone, with its tab or by a crash. */
  lost(): void {
    this.detached();
    for (const write of this.writes.of(this)) this.writes.end(write, write.stage === 'leaving' ? undefined : 'refused');
  }

  private link(networkId: string, write: Write): void {
    this.requests.set(networkId, write);
    if (this.requests.size > KEPT) this.requests.delete(this.requests.keys().next().value ?? '');
  }

  private answered(networkId: string, status: number): void {
    const write = this.requests.get(networkId);
    if (write?.stage === 'left') this.writes.end(write, 'answered', status);
  }

  private failed({ requestId, errorText, canceled, blockedReason }: Protocol.Network.LoadingFailedEvent): void {
    const write = this.requests.get(requestId);
    if (!write) return;
    // The browser can still send a beacon or a keepalive request that its page has given up.
    if (write.stage !== 'left') return write.exposed && write.request.via !== 'navigation' ? this.writes.end(write, 'unknown') : this.writes.giveUp(write);
    // A new tab's first request is stopped, and sent again once the debugger is there.
    if (errorText === BLOCKED && write.request.via === 'navigation' && !write.exposed) write.stage = 'leaving';
    else if (canceled) this.writes.unawaited(write);
    else this.writes.end(write, errorText === BLOCKED || blockedReason === 'csp' || blockedReason === 'mixed-content' ? 'abandoned' : 'broken');
  }
}
