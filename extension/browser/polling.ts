import type { Protocol } from 'devtools-protocol';

/** A request seen this often without a step asking for it is the page's own polling. */
const SIGHTINGS = 2;
/** Requests that differ need one more, to show that they differ in the same places each time. */
const SERIES_SIGHTINGS = 3;
/** A series has ended when it misses this many of its beats. */
const MISSED_BEATS = 4;
/** Requests that come closer together than this are a burst, such as a list that loads its items. */
const SHORTEST_BEAT_S = 0.03;
const MAX_SIGNATURES = 500;
const SIGNATURE_LENGTH = 600;
const COMPARED_CALLS = 8;

export type Sent = Pick<Protocol.Network.RequestWillBeSentEvent, 'timestamp' | 'initiator'> & { request: Pick<Protocol.Network.Request, 'method' | 'url' | 'postData'> };

/** Requests that the same code sends on a beat, and that differ only in a counter or a token. */
interface Series {
  words: string[];
  /** The places in which the words vary. */
  varying: Set<number>;
  /** When the first and the latest were sent, in seconds. */
  first: number;
  last: number;
  sightings: number;
  /** How many of them no step asked for. */
  unprompted: number;
}

/** Tells a document's polling from the requests that a step sets off. */
export class Polling {
  private readonly inStep = new Set<string>();
  private readonly unprompted = new Map<string, number>();
  private readonly series = new Map<string, Series>();

  beginStep(): void {
    this.inStep.clear();
  }

  /** A step's wait for requests has run out. A series that kept it going is not waited for again. */
  outlasted(): void {
    for (const series of this.series.values()) series.unprompted = series.sightings;
  }

  /** Notes a request, and says whether it is polling. */
  sighted(sent: Sent, stepping: boolean): boolean {
    const { method, url, postData = '' } = sent.request;
    const text = `${method} ${url} ${postData}`.slice(0, SIGNATURE_LENGTH);
    const [repeats, continues] = [this.repeats(text, stepping), this.continues(sent, text, stepping)];
    return repeats || continues;
  }

  /** The same request again, but for its time stamps. */
  private repeats(text: string, stepping: boolean): boolean {
    const key = text.replace(/\d{6,}/g, '#');
    if (!stepping || this.inStep.has(key)) {
      if (this.unprompted.size >= MAX_SIGNATURES) this.unprompted.clear();
      this.unprompted.set(key, (this.unprompted.get(key) ?? 0) + 1);
    }
    if (stepping) this.inStep.add(key);
    return (this.unprompted.get(key) ?? 0) >= SIGHTINGS;
  }

  /** A step can send a series too, as when each key asks for suggestions, so only what is seen between steps counts. */
  private continues(sent: Sent, text: string, stepping: boolean): boolean {
    const words = text.split(/[\s/?&=:,"]+/);
    const [key, now] = [`${shapeOf(sent)} ${words.length}`, sent.timestamp];
    const known = this.series.get(key);
    const differing = known ? [...words.keys()].filter((at) => words[at] !== known.words[at]) : [];
    const fresh = { words, varying: new Set<number>(), first: now, last: now, sightings: 1, unprompted: Number(!stepping) };
    const live = known && (known.sightings === 1 || now - known.last <= MISSED_BEATS * beatOf(known));
    if (!live || (known.sightings > 1 && differing.some((at) => !known.varying.has(at)))) {
      // A step's own call to the address that is polled must not make the poll a stranger.
      if (live && stepping && isPolling(known)) return false;
      if (this.series.size >= MAX_SIGNATURES) this.series.clear();
      this.series.set(key, fresh);
      return false;
    }
    if (known.sightings++ === 1) known.varying = new Set(differing);
    known.unprompted += fresh.unprompted;
    known.last = now;
    return isPolling(known);
  }
}

function beatOf({ first, last, sightings }: Series): number {
  return (last - first) / (sightings - 1);
}

function isPolling(series: Series): boolean {
  return series.unprompted >= SERIES_SIGHTINGS && beatOf(series) >= SHORTEST_BEAT_S;
}

/** What a poll keeps from round to round: its path, but for numbered parts, and the code that sends it. */
function shapeOf({ request: { method, url }, initiator }: Sent): string {
  const path = url.slice(0, SIGNATURE_LENGTH).replace(/[?#].*/, '').split('/').map((part, at) => (at > 2 && /\d/.test(part) ? '#' : part));
  const calls = initiator.stack?.callFrames.slice(0, COMPARED_CALLS).map(({ scriptId, lineNumber, columnNumber }) => `${scriptId}:${lineNumber}:${columnNumber}`);
  return `${method} ${path.join('/')} ${calls?.join()}`;
}
