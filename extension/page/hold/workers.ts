// A service worker or a shared worker also serves the person's own tabs, so its requests are not held.
// What a step has the page tell one is held instead, since the worker may write upon it.
import { SocketMethod } from '../../../bridge/protocol/wire';
import { contentOf, resolved } from './body';
import type { Holder } from './holder';
import { wrap } from './wrap';

type Posted = [message: unknown, options?: Transferable[] | StructuredSerializeOptions];

function textOf(message: unknown): string | undefined {
  try {
    return typeof message === 'string' ? message : JSON.stringify(message);
  } catch {
    return undefined;
  }
}

export function holdWorkerMessages(holder: Holder): void {
  const judge = (url: string, message: unknown, send: () => void, refuse = (): void => undefined): void => {
    holder.judge({ method: SocketMethod, url, via: 'worker', ...contentOf(textOf(message) ?? {}) }, { send, refuse });
  };
  const holdPosting = <Owner extends object>(owner: Owner, urlOf: (self: Owner) => string): void => {
    const post = Reflect.get(owner, 'postMessage') as (...args: Posted) => void;
    wrap(owner, 'postMessage', (call, self, [message, options]: Posted) => {
      if (!holder.concerns(SocketMethod, urlOf(self), 'worker')) return call();
      const transfer = (Array.isArray(options) ? options : options?.transfer) ?? [];
      const copy = structuredClone({ message, transfer }, { transfer });
      return judge(urlOf(self), copy.message, () => post.call(self, copy.message, copy.transfer));
    });
  };

  if (typeof ServiceWorker !== 'undefined') holdPosting(ServiceWorker.prototype, (worker) => worker.scriptURL);
  const syncs = Reflect.get(globalThis, 'SyncManager') as { prototype: object } | undefined;
  wrap(syncs?.prototype ?? {}, 'register', (call, _, [tag]: [unknown]) => {
    const url = navigator.serviceWorker.controller?.scriptURL ?? location.href;
    if (!holder.concerns(SocketMethod, url, 'worker')) return call();
    return new Promise((resolve, reject) => judge(url, { type: 'flush', tag }, () => resolve(call()), () => reject(new DOMException('Permission denied.', 'NotAllowedError'))));
  });
  if (typeof SharedWorker === 'undefined') return;
  globalThis.SharedWorker = new Proxy(SharedWorker, {
    construct(native, args: [unknown], target: typeof SharedWorker): SharedWorker {
      const worker = Reflect.construct(native, args, target) as SharedWorker;
      const url = resolved(args[0]).replace(/^blob:/, '');
      holdPosting(worker.port, () => url);
      return worker;
    },
  });
}
