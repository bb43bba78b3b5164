// Makes fetch, XMLHttpRequest and beacons wait for the holder.
import { type Content, OVERRIDE_HEADERS, contentOf, contentOfBlob, frozen, resolved } from './body';
import type { Holder } from './holder';
import { wrap } from './wrap';

/** Loading it fails as the network does, and nothing leaves. */
const NOWHERE = 'blob:null/tabhand';

type FetchArgs = [input: RequestInfo | URL, init?: RequestInit];

export function holdFetch(holder: Holder): void {
  const concerns = ([input, init]: FetchArgs): boolean => {
    const made = input instanceof Request ? input : undefined;
    return holder.concerns((init?.method ?? made?.method ?? 'GET').toUpperCase(), made?.url ?? resolved(input), 'script');
  };
  const native = fetch.bind(globalThis);
  const held = (...[input, init]: FetchArgs): Promise<Response> =>
    new Promise((resolve, reject) => {
      const request = new Request(input, init);
      const { method, url, headers, signal } = request;
      signal.throwIfAborted();
      const given = init?.body ?? (input instanceof Request ? request.body && request.clone() : undefined);
      const content = given instanceof Request ? undefined : contentOf(given);
      const rest = content ? undefined : Promise.resolve(given instanceof Request ? given.blob() : (given as Blob)).then(contentOfBlob);
      const overrides = OVERRIDE_HEADERS.map((name) => headers.get(name)).find(Boolean) ?? undefined;
      const send = (): void => resolve(native(request).catch((error: unknown) => (giveUp(), Promise.reject(error as Error))));
      const fates = { send, refuse: () => reject(new TypeError('Failed to fetch')) };
      const giveUp: () => void = holder.judge({ method: method.toUpperCase(), url, via: 'script', overrides, content_type: headers.get('content-type') ?? undefined, ...content }, fates, rest);
      // eslint-disable-next-line @typescript-eslint/prefer-promise-reject-errors -- as fetch does, whatever the reason is
      signal.addEventListener('abort', () => (giveUp(), reject(signal.reason)));
    });
  wrap(globalThis, 'fetch', (call, _, args: FetchArgs) => {
    const answered = holder.follow();
    const response = concerns(args) ? held(...args) : (call() as Promise<Response>);
    return answered ? response.finally(answered) : response;
  });
  // No debugger can hold what this defers, so it is judged and sent now.
  wrap(globalThis, 'fetchLater', (call, _, [input, init]: FetchArgs) => {
    if (!concerns([input, init])) return call();
    held(input, { ...init, keepalive: true }).catch(() => undefined);
    return { activated: true };
  });
}

interface Opened {
  method: string;
  url: string;
  /** A synchronous one cannot wait in the page, and is left to the debugger. */
  async: boolean;
  headers: Map<string, string>;
  giveUp?: () => void;
}

export function holdXhr(holder: Holder): void {
  if (typeof XMLHttpRequest === 'undefined') return;
  const { prototype } = XMLHttpRequest;
  const [open, send] = ['open', 'send'].map((name) => Reflect.get(prototype, name) as (...args: unknown[]) => void) as [(...args: unknown[]) => void, (...args: unknown[]) => void];
  const opened = new WeakMap<XMLHttpRequest, Opened>();
  // The page then gets the events that it expects of a request that fails or is aborted.
  const sendNowhere = (xhr: XMLHttpRequest): void => {
    opened.delete(xhr);
    open.call(xhr, 'GET', NOWHERE);
    send.call(xhr);
  };
  wrap(prototype, 'open', (call, xhr, args: [string, unknown, boolean?]) => {
    opened.get(xhr)?.giveUp?.();
    opened.set(xhr, { method: String(args[0]).toUpperCase(), url: resolved(args[1]), async: args.length < 3 || Boolean(args[2]), headers: new Map() });
    return call();
  });
  wrap(prototype, 'setRequestHeader', (call, xhr, [name, value]: [string, string]) => {
    opened.get(xhr)?.headers.set(String(name).toLowerCase(), String(value));
    return call();
  });
  wrap(prototype, 'abort', (call, xhr) => {
    const giveUp = opened.get(xhr)?.giveUp;
    giveUp?.();
    if (giveUp) sendNowhere(xhr);
    return call();
  });
  wrap(prototype, 'send', (call, xhr, [given]: [unknown]) => {
    const state = opened.get(xhr);
    if (state?.giveUp) throw new DOMException('The request has been sent already.', 'InvalidStateError');
    const answered = holder.follow();
    // The headers come ahead of the events at which the page goes on.
    if (answered) xhr.addEventListener('readystatechange', answered, { once: true });
    if (!state?.async || xhr.readyState !== xhr.OPENED || !holder.concerns(state.method, state.url, 'script')) return call();
    const { method, url, headers } = state;
    const body = frozen(given);
    const fates = { send: () => (opened.delete(xhr), send.call(xhr, body)), refuse: () => sendNowhere(xhr) };
    const overrides = OVERRIDE_HEADERS.map((name) => headers.get(name)).find(Boolean);
    const [content, rest] = read(body);
    state.giveUp = holder.judge({ method, url, via: 'script', overrides, content_type: headers.get('content-type'), ...content }, fates, rest);
    return undefined;
  });
}

export function holdBeacons(holder: Holder): void {
  if (typeof Navigator === 'undefined') return;
  const send = navigator.sendBeacon.bind(navigator);
  wrap(Navigator.prototype, 'sendBeacon', (call, _, [given, data]: [unknown, BodyInit?]) => {
    const url = resolved(given);
    if (!holder.concerns('POST', url, 'beacon')) return call();
    const body = frozen(data);
    const [content, rest] = read(body);
    holder.judge({ method: 'POST', url, via: 'beacon', ...content }, { send: () => send(url, body), refuse: () => undefined }, rest);
    return true;
  });
}

/** What can be told of a body now, and what later. */
export function read(body: unknown): [Content | undefined, Promise<Content> | undefined] {
  return body instanceof Blob ? [undefined, contentOfBlob(body)] : [contentOf(body), undefined];
}
