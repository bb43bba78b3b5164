// Waits for what a step set off, led by the page's navigations, requests and mutations.
import type { Seen } from '../page/act/watch';
import { tolerate } from './failure';
import type { Frame } from './frames';
import type { Tab } from './tab';

export const NAVIGATION_WAIT_MS = 30_000;
/** A parsed page is usable; its images and frames get this much longer. */
const LOAD_WAIT_MS = 1000;
const REQUEST_WAIT_MS = 3000;
const POPUP_WAIT_MS = 1000;
/** A page that keeps setting off more work is left after this many rounds. */
const MAX_ROUNDS = 8;

export interface Settled extends Partial<Seen> {
  /** Set if a bound ran out first. */
  unfinished?: string;
}

/**
 * Waits until the tab is at rest. `frame` is where the input went. A page that shows no reaction
 * is given until its timers have fired to begin one, or `graceMs` if they cannot be seen; 0 waives both.
 */
export async function settle(tab: Tab, frame: Frame | undefined, graceMs: number): Promise<Settled> {
  const { activity, waits } = tab;
  const settled: Settled = {};
  const { writes } = tab.boundary;
  let requestBudget = REQUEST_WAIT_MS;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    if (writes.waiting) await waits.until(REQUEST_WAIT_MS, () => !writes.waiting);
    if (!(await waits.until(POPUP_WAIT_MS, () => activity.popupsDue <= 0))) activity.popupsDue = 0;
    if (activity.navigating || (round === 0 && !frame)) {
      if (!(await waits.until(NAVIGATION_WAIT_MS, () => !activity.navigating))) {
        activity.stopWaiting();
        return { ...settled, unfinished: 'The page is still loading; wait, or reload it.' };
      }
      await waits.until(LOAD_WAIT_MS, () => activity.phase !== 'loading');
    }
    const start = tab.boundary.deadlines.now();
    const answered = await waits.until(requestBudget, () => !activity.requesting || activity.navigating);
    requestBudget -= tab.boundary.deadlines.now() - start;
    if (activity.navigating) continue;
    if (!answered) activity.outlasted();

    const watched = frame ?? (await tab.frames.top().catch(tolerate('unscriptable')));
    const seen = watched && (await tab.frames.call(watched, 'quiet').catch(tolerate('gone', 'unscriptable')));
    if (seen) Object.assign(settled, seen, { messages: [...(settled.messages ?? []), ...seen.messages], notices: [...(settled.notices ?? []), ...seen.notices] });
    if (!answered) return { ...settled, unfinished: 'The page is still waiting for a request; use a wait step if its result matters.' };
    if (frame && !seen) {
      frame = undefined;
      continue;
    }
    if (activity.busy || writes.waiting) continue;
    if (!frame || graceMs === 0 || settled.changed || settled.refused || activity.stirred) break;

    const reaction = [tab.frames.call(frame, 'reaction', graceMs).catch(() => true), waits.pause(REQUEST_WAIT_MS, () => activity.busy || writes.waiting)];
    graceMs = 0;
    if (!(await Promise.race(reaction))) break;
  }
  return settled;
}
