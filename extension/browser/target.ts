import type { Step } from '../../bridge/protocol/wire';
import type { Matches } from '../page/act/find';
import type { Inspected } from '../page/act/inspect';
import { Failure, interruptedBy, tolerate } from './failure';
import type { Frame } from './frames';
import { closedHost, demand } from './guard/reading';
import type { Handle } from './refs';
import type { Tab } from './tab';

const REF = /^(?:\[|@|ref=)?(e\d+)(?:\].*)?$/s;
/** A child frame that takes longer is left out of a search. */
const CHILD_DEADLINE_MS = 2000;

/** A step's target, resolved and checked. */
export type Found = Handle & Inspected;

/** A target that is not on the page, as opposed to one that is ambiguous or malformed. */
export class Missing extends Failure {
  constructor(message: string) {
    super('target_missing', message);
  }
}

export class Ambiguous extends Failure {
  constructor(message: string) {
    super('target_ambiguous', message);
  }
}

export function refIn(target: string): string | undefined {
  return REF.exec(target.trim())?.[1];
}

/** A target with its row or section, for a note. */
export const placed = ({ target = '', in: within }: Pick<Step, 'target' | 'in'>): string => (within ? `${target} in ${JSON.stringify(within)}` : target);

async function matchesOf(tab: Tab, target: string, prefer?: 'field', within?: string): Promise<{ frame: Frame; value: Matches }[]> {
  const ref = within && refIn(within);
  if (!ref) return inEveryFrame(tab, (frame) => tab.frames.call(frame, 'matchTarget', target, prefer, within));
  const { frame, id } = await resolveRef(tab, ref);
  return [{ frame, value: await tab.frames.call(frame, 'matchTarget', target, prefer, id) }];
}

/** Finds the one element that a target names, in any of the tab's visible frames. `within` is its row or section. */
export async function resolveTarget(tab: Tab, target: string, prefer?: 'field', within?: string): Promise<Handle> {
  const ref = refIn(target);
  if (ref) return resolveRef(tab, ref);

  const found = await matchesOf(tab, target, prefer, within);
  const hits = found.filter(({ value }) => value.count > 0);
  const rank = Math.min(...hits.map(({ value }) => value.rank));
  const best = hits.filter(({ value }) => value.rank === rank);
  const count = best.reduce((sum, { value }) => sum + value.count, 0);
  const first = best[0]?.value.candidates[0];
  if (!best[0] || !first) throw new Missing(`nothing visible matches ${placed({ target, in: within })}; take a snapshot, or search with find`);
  if (count === 1) return { frame: best[0].frame, id: first.id };
  const lines = best.flatMap(({ frame, value }) => listed(tab, frame, value));
  const more = count > lines.length ? `; and ${count - lines.length} more` : '';
  throw new Ambiguous(`${placed({ target, in: within })} matches ${count} elements; use the ref of one: ${lines.join('; ')}${more}`);
}

function listed(tab: Tab, frame: Frame, { candidates }: Matches): string[] {
  return candidates.map(({ id, role, name, context }) => {
    return `[${tab.refs.refFor(frame, id)}] ${role} ${JSON.stringify(name)}${context ? ` (${context})` : ''}`;
  });
}

async function resolveRef(tab: Tab, ref: string): Promise<Handle> {
  const handle = tab.refs.get(ref);
  const frame = handle && (await tab.frames.refresh(handle.frame));
  if (frame) await demand(tab, frame);
  if (handle && frame) return { frame, id: handle.id };
  const issued = Number(ref.slice(1)) < tab.refs.next;
  throw new Missing(`${ref} ${issued ? 'belongs to a page that this tab does not show now' : 'is not a ref of this task'}; take a snapshot`);
}

/** Says what keeps `it` from counting as gone, if anything: `otherwise` if it remains, or that a frame gave no answer. */
export async function whyNotGone(tab: Tab, it: string, remains: () => Promise<boolean>, otherwise: string): Promise<string> {
  const { unheard } = tab.frames;
  if (await remains()) return `${it} ${otherwise}`;
  return tab.frames.unheard > unheard ? `${it} may remain in a frame that did not answer` : '';
}

/** Runs `visit` in the top frame and in every visible frame below it that answers and may be read. */
export async function inEveryFrame<T>(tab: Tab, visit: (frame: Frame) => Promise<T>): Promise<{ frame: Frame; value: T }[]> {
  const [top, all] = await Promise.all([tab.frames.top(), chrome.webNavigation.getAllFrames({ tabId: tab.frames.tabId })]);
  const leaveOut = (error: unknown): undefined => {
    if (interruptedBy(error, 'timeout')) tab.frames.unheard++;
    tolerate('gone', 'unscriptable', 'timeout')(error);
  };
  const descend = async (frame: Frame): Promise<{ frame: Frame; value: T }[]> => {
    const expected = all?.filter(({ parentDocumentId }) => parentDocumentId === frame.documentId).length ?? 0;
    const [value, ids] = await Promise.all([visit(frame), expected ? tab.frames.call(frame, 'visibleFrames', expected) : []]);
    const below = ids.map(async (id) => {
      const child = await tab.frames.child(frame, id);
      const found = child && (await tab.waits.within(CHILD_DEADLINE_MS, async () => ((await closedHost(tab, child)) ? [] : descend(child))).catch(leaveOut));
      return found ?? [];
    });
    return [{ frame, value }, ...(await Promise.all(below)).flat()];
  };
  await demand(tab, top);
  return descend(top);
}
