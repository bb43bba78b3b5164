import type { AskWrite, FromHub, WriteEnd, WriteVerdict } from '../../../bridge/protocol/wire';

/** A daemon that dies may not have journalled the latest ends, so the next one is told this many again. */
const KEPT_ENDS = 200;

export interface Ruled extends Pick<WriteVerdict, 'decision' | 'reason'> {
  /** The refusal is no decision, but comes of a lost daemon. */
  unanswered?: boolean;
}

const UNREACHABLE: Ruled = { decision: 'refuse', unanswered: true, reason: 'the connection to tabhand was lost, so it could not be journalled' };

/** Asks the daemon about writes, and tells it what became of them. Whatever it cannot answer is refused. */
export class WriteLine {
  private readonly open = new Map<string, (ruled: Ruled) => void>();
  private readonly ends: WriteEnd[] = [];
  private online = false;

  constructor(private readonly send: (message: FromHub) => void) {}

  /** `hear` gets `hold` if the person is asked, and then the decision, unless the write is withdrawn first. */
  ask(ask: AskWrite, hear: (ruled: Ruled) => void): void {
    if (!this.online) return hear(UNREACHABLE);
    this.open.set(ask.id, hear);
    this.send({ type: 'ask_write', ...ask });
  }

  withdraw(id: string): void {
    this.open.delete(id);
  }

  end(end: WriteEnd): void {
    if (this.ends.push(end) > KEPT_ENDS) this.ends.shift();
    this.send({ type: 'write_end', ...end });
  }

  hear(id: string, ruled: Ruled): void {
    const hear = this.open.get(id);
    if (ruled.decision !== 'hold') this.open.delete(id);
    hear?.(ruled);
  }

  connected(): void {
    this.online = true;
    for (const end of this.ends) this.send({ type: 'write_end', ...end });
  }

  disconnected(): void {
    this.online = false;
    for (const id of this.open.keys()) this.hear(id, UNREACHABLE);
  }
}
