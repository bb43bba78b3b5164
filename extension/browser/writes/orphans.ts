import { liveTabIds } from '../tabstore';
import { tellFrames } from './script';

/** The daemon opens another Hub well within this, if a task needs one. */
const RETURN_MS = 10_000;

async function hasHub(): Promise<boolean> {
  const { held = [] } = await navigator.locks.query();
  return held.some(({ name }) => name?.startsWith('hub-'));
}

/** Gives the person back the tabs of a Hub that has closed, in which requests would otherwise wait for good. */
export async function releaseOrphanedTabs(): Promise<void> {
  if ((await liveTabIds()).length === 0) return;
  await new Promise((resolve) => setTimeout(resolve, RETURN_MS));
  if (await hasHub()) return;
  for (const tabId of await liveTabIds()) {
    void tellFrames(tabId, { type: 'lift', since: Date.now() });
    // It fails if the tab is not attached.
    await chrome.debugger.detach({ tabId }).catch(() => undefined);
  }
}
