import type { TestContext } from 'node:test';
import { setImmediate } from 'node:timers/promises';
import type { Clock } from '../browser/clock';
import { Deadlines } from '../browser/deadlines';

/** Deadlines whose time moves only by `pass`, on a machine where work takes `slowdown` times as long. */
export function stoppedTime(t: TestContext, slowdown = 1): { deadlines: Deadlines; pass: (ms: number) => Promise<void> } {
  let now = 0;
  const timers = new Set<{ due: number; callback: () => void }>();
  t.mock.method(performance, 'now', () => now);
  const clock: Pick<Clock, 'after' | 'slowdown'> = {
    after(ms, callback) {
      const timer = { due: now + ms, callback };
      timers.add(timer);
      return () => void timers.delete(timer);
    },
    slowdown: () => Promise.resolve(slowdown),
  };
  async function pass(ms: number): Promise<void> {
    const end = now + ms;
    for (;;) {
      const [next] = [...timers].filter(({ due }) => due <= end).sort((a, b) => a.due - b.due);
      now = next?.due ?? end;
      if (!next) return;
      timers.delete(next);
      next.callback();
      await setImmediate();
    }
  }
  return { deadlines: new Deadlines(clock as Clock), pass };
}
