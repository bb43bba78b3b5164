import { MAX_SLOWDOWN } from '../../webui/slowdown';
import type { Clock } from './clock';

/** No bound grows beyond this, since a hung page must still be found out before its caller gives up. */
const LONGEST_GROWN_MS = 20_000;

interface Timer {
  due: number;
  callback(): void;
  cancel?(): void;
}

/** A task's time, which stands still while the person is being asked. */
export class Deadlines {
  private readonly timers = new Set<Timer>();
  private holds = 0;
  private heldSince = 0;
  private heldFor = 0;

  constructor(private readonly clock: Clock) {}

  now(): number {
    return (this.holds > 0 ? this.heldSince : performance.now()) - this.heldFor;
  }

  /**
   * Gives a function that tells what is left of a bound. One that is ample for a page says nothing about a
   * page that hardly got to run, so when it runs out on a busy machine it grows by the machine's slowdown.
   */
  countdown(ms: number): () => Promise<number> {
    const began = this.now();
    const longest = Math.min(ms * MAX_SLOWDOWN, LONGEST_GROWN_MS);
    let allowed = ms;
    const left = (): number => began + allowed - this.now();
    return async () => {
      if (left() < 1 && allowed < longest) allowed = Math.max(allowed, Math.min(longest, ms * (await this.clock.slowdown())));
      return Math.floor(left());
    };
  }

  /** Calls `callback` once a countdown has run out, unless it no longer `matters`. The returned function cancels it. */
  after(ms: number, callback: () => void, matters = (): boolean => true): () => void {
    const left = this.countdown(ms);
    let cancelled = false;
    const check = async (): Promise<void> => {
      if (!matters()) return;
      const more = await left();
      if (cancelled) return;
      if (more > 0) cancel = this.afterExactly(more, () => void check());
      else callback();
    };
    let cancel = this.afterExactly(ms, () => void check());
    return () => {
      cancelled = true;
      cancel();
    };
  }

  /** Calls `callback` once after `ms` of this time, however busy the machine. The returned function cancels it. */
  afterExactly(ms: number, callback: () => void): () => void {
    const timer: Timer = { due: this.now() + ms, callback };
    this.timers.add(timer);
    if (this.holds === 0) this.start(timer);
    return () => {
      this.timers.delete(timer);
      timer.cancel?.();
    };
  }

  /** Stops the time until the returned function is called, once. */
  hold(): () => void {
    if (this.holds++ === 0) {
      this.heldSince = performance.now();
      for (const timer of this.timers) timer.cancel?.();
    }
    return () => {
      if (--this.holds > 0) return;
      this.heldFor += performance.now() - this.heldSince;
      for (const timer of this.timers) this.start(timer);
    };
  }

  private start(timer: Timer): void {
    timer.cancel = this.clock.after(Math.max(0, timer.due - this.now()), () => {
      this.timers.delete(timer);
      timer.callback();
    });
  }
}
