/** Gathers a snapshot or an extraction from a tab, stitching its frames together. */
import type { Extraction, Look, Page, WireNode } from '../../bridge/protocol/wire';
import { FRAME_SLOT } from '../page/see/slot';
import type { FrameNode, SnapshotRequest } from '../page/see/snapshot';
import { Failure, tolerate } from './failure';
import { type Frame, FrameBudget, MAX_FRAMES } from './frames';
import { closedHost, demand } from './guard/reading';
import type { Handle } from './refs';
import type { Tab } from './tab';
import { resolveTarget } from './target';

/** A child frame that takes longer is shown as unreadable. */
const CHILD_SNAPSHOT_MS = 2000;
/** Long enough for an extraction's scrolling. */
const EXTRACT_MS = 50_000;
const MAX_FRAME_DEPTH = 8;
/** An extraction gives the refs of this many of the frames past the limit. */
const MAX_NAMED_FRAMES = 20;
/** Keeps a report well inside the hub's frame limit. */
const MAX_HTML_CHARS = 12_000_000;

/** One look's way through a tab's frames. */
interface Descent {
  tab: Tab;
  budget: FrameBudget;
  depth: number;
  /** The refs of the frames that an extraction left out for the limit. */
  unread: string[];
}

/** What came of an iframe element. One that is empty or did not answer has none of these. */
interface Inside<T> {
  content?: T;
  /** The frame's host, which the task may not read. */
  closed?: string;
  pastLimit?: boolean;
}

const descentInto = (tab: Tab): Descent => ({ tab, budget: new FrameBudget(), depth: 0, unread: [] });

export async function look(tab: Tab, wanted: Look): Promise<{ page?: Page; extraction?: Extraction }> {
  const { frame, id: root } = wanted.target ? await resolveTarget(tab, wanted.target) : { frame: await tab.frames.top(), id: undefined };
  if (!wanted.target) await demand(tab, frame);
  const descent = descentInto(tab);
  if (wanted.kind === 'extract') return { extraction: await extractFrame(descent, frame, wanted, root) };
  const after = wanted.after ? wanted.after.split('/').map(Number) : [];
  return { page: await snapshotFrame(descent, frame, { root, find: wanted.find, whole: wanted.whole, changes: wanted.changes }, after) };
}

/** Reads one element in order. */
export const regionOf = (tab: Tab, { frame, id }: Handle): Promise<Page> => snapshotFrame(descentInto(tab), frame, { root: id }, []);

/** Reads the frames in the iframe elements `ids`. The one that is the look's `target` is asked for. */
async function inChildren<T>(descent: Descent, parent: Frame, ids: number[], target: number | undefined, ms: number, read: (below: Descent, child: Frame, id: number) => Promise<T>): Promise<Map<number, Inside<T>>> {
  const { tab, budget, depth } = descent;
  if (depth >= MAX_FRAME_DEPTH) return new Map();
  const unreadable = tolerate('gone', 'unscriptable', 'timeout');
  const taken = budget.take(ids);
  const insides = new Map<number, Inside<T>>(ids.slice(taken.length).map((id) => [id, { pastLimit: true }]));
  const attempt = async (id: number, child: Frame): Promise<Inside<T>> => {
    if (id === target) await demand(tab, child);
    const closed = await closedHost(tab, child);
    return closed ? { closed } : { content: await read({ ...descent, depth: depth + 1 }, child, id) };
  };
  const children = (await tab.frames.children(parent, taken).catch(unreadable)) ?? [];
  await Promise.all([...children].map(async ([id, child]) => insides.set(id, (await tab.frames.within(ms, () => attempt(id, child)).catch(unreadable)) ?? {})));
  return insides;
}

/** A node's key is its id, after those of the iframe elements around it: "12/5". `after` is such a key. */
async function snapshotFrame(descent: Descent, frame: Frame, request: SnapshotRequest, after: number[]): Promise<Page> {
  const { tab } = descent;
  const { nodes: own, lost, resume, outside, ...facts } = await tab.frames.call(frame, 'snapshot', { ...request, after: after[0] });
  if (lost) throw new Failure('target_missing', 'that part of the page is no longer there; take a new snapshot');
  const page: Page = { ...facts, nodes: [], resume: resume?.toString(), outside: outside?.map(String) };
  const placed = own.map((node) => ({ node, wire: toWire(tab, frame, node) }));
  const bands = new Map(own.filter(({ role }) => role === 'iframe').map(({ id, band }) => [id, band]));
  const whole = request.whole === true || request.root !== undefined;
  const insides = await inChildren(descent, frame, [...bands.keys()], request.root, CHILD_SNAPSHOT_MS, (below, child, id) => {
    return snapshotFrame(below, child, { ...request, root: undefined, whole, band: bands.get(id) }, id === after[0] ? after.slice(1) : []);
  });

  let resumeSettled = false;
  for (const { node, wire } of placed) {
    const { content: child, closed, pastLimit } = insides.get(node.id) ?? {};
    if (closed) Object.assign(wire, { ref: tab.refs.refFor(frame, node.id), states: [`from ${closed}`, 'not read: to ask for that site, take a snapshot with this target'] });
    else if (pastLimit) Object.assign(wire, { ref: tab.refs.refFor(frame, node.id), states: [`not read: past ${MAX_FRAMES} frames; give it as target`] });
    else if (wire.role === 'iframe' && !child) wire.states = ['could not be read'];
    if (!child || child.nodes.length > 0 || !request.find) page.nodes.push(wire);
    if (child) absorb(page, wire, child);
    if (child?.more && !resumeSettled) {
      Object.assign(page, { more: true, resume: child.resume ? `${wire.key}/${child.resume}` : wire.key });
      // What is read in order must have no hole in it.
      if (request.whole || request.find || request.root !== undefined) break;
    }
    resumeSettled ||= child?.more === true || (page.more === true && wire.key === page.resume);
  }
  return page;
}

function toWire(tab: Tab, frame: Frame, { id, elementId, ...node }: FrameNode): WireNode {
  delete node.band;
  return { ...node, key: String(id), ref: elementId === undefined ? undefined : tab.refs.refFor(frame, elementId) };
}

/** Adds a child frame's content to the page, below the line of its iframe. */
function absorb(page: Page, iframe: WireNode, child: Page): void {
  for (const node of child.nodes) {
    const depth = (iframe.depth ?? 0) + 1 + (node.depth ?? 0);
    page.nodes.push({ ...node, key: `${iframe.key}/${node.key}`, depth, away: (iframe.away ?? 0) + (node.away ?? 0) });
  }
  page.outside = [...(page.outside ?? []), ...(child.outside ?? []).map((key) => `${iframe.key}/${key}`)];
  page.announced = [...(page.announced ?? []), ...(child.announced ?? [])];
  page.matches = (page.matches ?? 0) + (child.matches ?? 0);
  page.earlier ||= child.earlier;
}

async function extractFrame(descent: Descent, frame: Frame, wanted: Look, root: number | undefined): Promise<Extraction> {
  const { tab, depth } = descent;
  const request = { root, records: wanted.records, loads: depth === 0 ? wanted.loads : 0 };
  const { html, notes, lost, pdf } = await tab.frames.callWithin(EXTRACT_MS, frame, 'extract', request);
  if (lost) throw new Failure('target_missing', 'that part of the page is no longer there; take a new snapshot');
  if (pdf && depth === 0) return { pdf };
  const ids = [...html.matchAll(FRAME_SLOT)].map(([, id]) => Number(id));
  const insides = await inChildren(descent, frame, ids, root, EXTRACT_MS / 2, (below, child) => extractFrame(below, child, wanted, undefined));
  for (const id of ids) {
    const { content, closed, pastLimit } = insides.get(id) ?? {};
    if (closed) notes.push(`A frame from ${closed} was left out; to ask for that site, give ${tab.refs.refFor(frame, id)} as target.`);
    else if (pastLimit) descent.unread.push(tab.refs.refFor(frame, id));
    else notes.push(...(content ? (content.notes ?? []) : ['A frame could not be read.']));
  }
  if (depth === 0 && descent.unread.length > 0) notes.push(unreadNote(descent.unread));
  const whole = html.replace(FRAME_SLOT, (_, id) => insides.get(Number(id))?.content?.html ?? '');
  if (whole.length <= MAX_HTML_CHARS) return { html: whole, notes: [...new Set(notes)] };
  const start = whole.slice(0, MAX_HTML_CHARS).toWellFormed();
  return { html: start, notes: [...notes, 'The page is too large to read whole, and its end is missing. Give a part as target.'] };
}

function unreadNote(refs: string[]): string {
  const more = refs.length > MAX_NAMED_FRAMES ? ` and ${refs.length - MAX_NAMED_FRAMES} more, which a snapshot with find lists` : '';
  return `Frames past the first ${MAX_FRAMES} were not read: ${refs.slice(0, MAX_NAMED_FRAMES).join(', ')}${more}. Give one as target, or a part of the page.`;
}
