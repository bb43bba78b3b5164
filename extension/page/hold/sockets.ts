// Makes WebSocket messages wait for the holder. The debugger sees none of them.
import { SocketMethod } from '../../../bridge/protocol/wire';
import { frozen } from './body';
import type { Holder } from './holder';
import { read } from './requests';
import { wrap } from './wrap';

interface Line {
  /** Gives up each message that waits. */
  waiting: Set<() => void>;
  /** A message whose body is still being read, which those after it must not overtake. */
  reading?: Promise<unknown>;
  /** The page closed the socket behind its messages. */
  close?: () => unknown;
}

export function holdSockets(holder: Holder): void {
  const send = Reflect.get(WebSocket.prototype, 'send');
  const lines = new WeakMap<WebSocket, Line>();
  const lineOf = (socket: WebSocket): Line => {
    const line = lines.get(socket) ?? { waiting: new Set() };
    if (!lines.has(socket)) socket.addEventListener('close', () => line.waiting.forEach((giveUp) => giveUp()));
    lines.set(socket, line);
    return line;
  };

  wrap(WebSocket.prototype, 'send', (call, socket, [given]: [unknown]) => {
    if (socket.readyState !== socket.OPEN || !holder.concerns(SocketMethod, socket.url, 'socket')) return call();
    const line = lineOf(socket);
    if (line.close) return undefined;
    const data = frozen(given instanceof Blob || given instanceof ArrayBuffer || ArrayBuffer.isView(given) ? given : String(given)) as string;
    const [content, own] = read(data);
    const rest = own || line.reading ? Promise.allSettled([line.reading]).then(() => own ?? {}) : undefined;
    if (rest) void (line.reading = rest).finally(() => line.reading === rest && (line.reading = undefined)).catch(() => undefined);
    let giveUp = (): void => undefined;
    const waiting = (): void => giveUp();
    const after = (work?: () => void) => (): void => {
      line.waiting.delete(waiting);
      work?.();
      if (line.waiting.size === 0) line.close?.();
    };
    line.waiting.add(waiting);
    giveUp = holder.judge({ method: SocketMethod, url: socket.url, via: 'socket', ...content }, { send: after(() => send.call(socket, data)), refuse: after() }, rest);
    return undefined;
  });
  wrap(WebSocket.prototype, 'close', (call, socket) => {
    const line = lines.get(socket);
    return line?.waiting.size ? void (line.close = call) : call();
  });
}
