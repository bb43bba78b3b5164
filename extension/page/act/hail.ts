// Chrome cannot say which frame an iframe element holds. So each child posts its frame id to the
// parent, where the message's source equals that element's contentWindow.
import type { Hail } from '../hail';
import { elementOf } from '../see';
import { overtime } from '../timing';

/** The frames that have not hailed are given up when none has for this long. */
const HAIL_WAIT_MS = 500;

interface Round {
  awaited: Set<number>;
  arrived?: (sender: MessageEventSource) => void;
  listening: AbortController;
}

/** A parent's record of its children. A frame keeps its window and its id for life, so each hails once. */
export class Hails {
  private readonly frameIds = new WeakMap<MessageEventSource, number>();
  private readonly heard = new Set<number>();
  private readonly rounds = new Map<string, Round>();

  /** Starts to listen, and gives those of the `children` that have yet to hail. */
  readonly expect = (nonce: string, children: number[]): number[] => {
    const round: Round = { awaited: new Set(children.filter((frameId) => !this.heard.has(frameId))), listening: new AbortController() };
    if (round.awaited.size === 0) return [];
    this.rounds.set(nonce, round);
    const hear = (event: MessageEvent<Hail | null | undefined>): void => {
      if (event.data?.tabhandNonce !== nonce) return;
      event.stopImmediatePropagation();
      if (!event.source || !round.awaited.delete(event.data.frameId)) return;
      this.heard.add(event.data.frameId);
      this.frameIds.set(event.source, event.data.frameId);
      round.arrived?.(event.source);
    };
    addEventListener('message', hear, { capture: true, signal: round.listening.signal });
    return [...round.awaited];
  };

  /** The frame id of each iframe element in `ids`, or null, once they or all that were expected have hailed. */
  readonly from = async (nonce: string, ids: number[]): Promise<(number | null)[]> => {
    const round = this.rounds.get(nonce);
    this.rounds.delete(nonce);
    const windows = ids.map((id) => (elementOf(id) as HTMLIFrameElement | undefined)?.contentWindow);
    if (round) await awaitHails(round, new Set(windows.flatMap((child) => (child && !this.frameIds.has(child) ? [child] : []))));
    return windows.map((child) => (child && this.frameIds.get(child)) ?? null);
  };
}

/** Slower siblings still hail after the answer, and the page should not hear them, so the listening outlasts it. */
function awaitHails(round: Round, wanted: Set<MessageEventSource>): Promise<void> {
  return new Promise((resolve) => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const end = (): void => {
      round.listening.abort();
      resolve();
    };
    const review = (): void => {
      clearTimeout(timer);
      if (round.awaited.size === 0) return end();
      if (wanted.size === 0) resolve();
      timer = setTimeout(() => (wanted.size === 0 ? end() : (timer = setTimeout(end, overtime(HAIL_WAIT_MS)))), HAIL_WAIT_MS);
    };
    round.arrived = (sender) => {
      wanted.delete(sender);
      review();
    };
    review();
  });
}
