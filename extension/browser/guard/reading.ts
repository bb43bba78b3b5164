/** Which of a tab's frames a task may read. */
import { Failure, tolerate } from '../failure';
import type { Frame } from '../frames';
import type { Tab } from '../tab';

/** The documents that have no site of their own. */
const INHERITING = /^(about|blob|data|javascript):|^$/;

/** The frame's address; if that names no site, the origin that it inherits, or else the address of the frame around it. */
export async function addressOf(tab: Tab, frame: Frame): Promise<string> {
  if (!INHERITING.test(frame.url)) return frame.url;
  const origin = await tab.frames.call(frame, 'ownOrigin').catch(tolerate('unscriptable'));
  if (origin && origin !== 'null') return `${origin}/`;
  return frame.owner ? addressOf(tab, frame.owner.frame) : frame.url || 'about:blank';
}

/** The addresses of the frames around a frame, up to the page. */
export function addressesAround({ owner }: Frame): string[] {
  return owner ? [owner.frame.url, ...addressesAround(owner.frame)] : [];
}

/** Throws unless the frame may be read. For `read`, the person may be asked. */
export async function demand(tab: Tab, frame: Frame, purpose: 'read' | 'peek' = 'read'): Promise<void> {
  if (tab.boundary.free) return;
  const address = await addressOf(tab, frame);
  if (address === 'about:blank') return;
  const { allow, reason } = await tab.boundary.mayRead(address, purpose);
  if (!allow) throw new Failure('not_readable', reason || `${address} is not allowed`);
}

/** The frame's host if it may not be read without asking. */
export async function closedHost(tab: Tab, frame: Frame): Promise<string | undefined> {
  if (tab.boundary.free) return undefined;
  const address = await addressOf(tab, frame);
  return (await tab.boundary.mayRead(address, 'peek')).allow ? undefined : URL.parse(address)?.hostname || address;
}

/** Whether any frame of the tab may be closed to the task. */
export async function hasClosedFrames(tab: Tab): Promise<boolean> {
  if (tab.boundary.free) return false;
  const all = (await chrome.webNavigation.getAllFrames({ tabId: tab.chromeId })) ?? [];
  const sited = all.filter(({ frameId, url }) => frameId !== 0 && !INHERITING.test(url.replace(/^blob:/, '')));
  const answers = await Promise.all(sited.map(({ url }) => tab.boundary.mayRead(url.replace(/^blob:/, ''), 'peek')));
  return answers.some(({ allow }) => !allow);
}
