import type { Reply, RequestKind, WireRequest } from '../../bridge/protocol/wire';
import { Unreachable, type NewRequest } from '../../webui/hub/host';
import type { Connection } from './connection';

/** These only hold a task back, so hearing one twice, or late, does no harm. No other request is ever resent. */
const repeatable: readonly RequestKind[] = ['stop', 'pause', 'take_over'];

interface Awaited {
  request: WireRequest;
  resolve(reply: Reply): void;
  reject(fault: Error): void;
}

/** Carries the person's requests to the daemon, and pairs each with its reply. */
export class Requests {
  private readonly awaited = new Map<number, Awaited>();
  private lastId = 0;

  constructor(private readonly connection: Connection) {}

  send(asked: NewRequest): Promise<Reply> {
    if (this.connection.state !== 'connected' && !repeatable.includes(asked.kind)) return Promise.reject(new Unreachable(false));
    const request = { ...asked, id: ++this.lastId };
    return new Promise((resolve, reject) => {
      this.awaited.set(request.id, { request, resolve, reject });
      this.connection.send({ type: 'request', ...request });
    });
  }

  isAwaited(kind: RequestKind, taskId: string): boolean {
    return [...this.awaited.values()].some(({ request }) => request.kind === kind && request.task_id === taskId);
  }

  hear(reply: Reply): void {
    const awaited = this.awaited.get(reply.id);
    this.awaited.delete(reply.id);
    if (reply.error) awaited?.reject(new Error(reply.error));
    else awaited?.resolve(reply);
  }

  connected(): void {
    for (const { request } of this.awaited.values()) this.connection.send({ type: 'request', ...request });
  }

  disconnected(): void {
    for (const [id, awaited] of this.awaited) {
      if (repeatable.includes(awaited.request.kind)) continue;
      this.awaited.delete(id);
      awaited.reject(new Unreachable(true));
    }
  }
}
