/** Gathers a snapshot or an extraction from a tab, stitching its frames together. */
import type { Extraction, Look, Page, WireNode } from '../../bridge/protocol/wire';
import { FRAME_SLOT } from '../page/see/slot';
import type { FrameNode, SnapshotRequest } from '../page/see/snapshot';
import { Failure, tolerate } from './failure';
import type { Frame } from './frames';
import { closedHost, demand } from './guard/reading';
import type { Handle } from './refs';
import type { Tab } from './tab';
import { resolveTarget } from './target';

/** A child frame that takes longer is shown as unreadable. */
const CHILD_SNAPSHOT_MS = 2000;
/** Long enough for an extraction's scrolling. */
const EXTRACT_MS = 50_000;
const MAX_FRAME_DEPTH = 8;
/** Keeps a report well inside the hub's frame limit. */
const MAX_HTML_CHARS = 12_000_000;

export async function look(tab: Tab, wanted: Look): Promise<{ page?: Page; extraction?: Extraction }> {
  const { frame, id: root } = wanted.target ? await resolveTarget(tab, wanted.target) : { frame: await tab.frames.top(), id: undefined };
  if (!wanted.target) await demand(tab, frame);
  if (wanted.kind === 'extract') return { extraction: await extractFrame(tab, frame, wanted, root, 0) };
  const after = wanted.after ? wanted.after.split('/').map(Number) : [];
  return { page: await snapshotFrame(tab, frame, { root, find: wanted.find, whole: wanted.whole, changes: wanted.changes }, after, 0) };
}

/** Reads one element in order. */
export const regionOf = (tab: Tab, { frame, id }: Handle): Promise<Page> => snapshotFrame(tab, frame, { root: id }, [], 0);

/** Reads the frame in an iframe element, or gives its host if the task may not. A frame that is the look's target is asked for. */
function inChild<T extends object>(tab: Tab, { frame, id }: Handle, isTarget: boolean, ms: number, read: (child: Frame) => Promise<T>): Promise<T | string | undefined> {
  const attempt = async (): Promise<T | string | undefined> => {
    const child = await tab.frames.child(frame, id);
    if (child && isTarget) await demand(tab, child);
    return child && ((await closedHost(tab, child)) ?? read(child));
  };
  return tab.waits.within(ms, attempt).catch(tolerate('gone', 'unscriptable', 'timeout'));
}

/** A node's key is its id, after those of the iframe elements around it: "12/5". `after` is such a key. */
async function snapshotFrame(tab: Tab, frame: Frame, request: SnapshotRequest, after: number[], depth: number): Promise<Page> {
  const { nodes: own, lost, resume, outside, ...facts } = await tab.frames.call(frame, 'snapshot', { ...request, after: after[0] });
  if (lost) throw new Failure('target_missing', 'that part of the page is no longer there; take a new snapshot');
  const page: Page = { ...facts, nodes: [], resume: resume?.toString(), outside: outside?.map(String) };
  const placed = own.map((node) => ({ node, wire: toWire(tab, frame, node) }));
  const readChild = async ({ node }: { node: FrameNode }): Promise<Page | string | undefined> => {
    if (node.role !== 'iframe' || depth >= MAX_FRAME_DEPTH) return undefined;
    const rest = node.id === after[0] ? after.slice(1) : [];
    const whole = request.whole === true || request.root !== undefined;
    return inChild(tab, { frame, id: node.id }, node.id === request.root, CHILD_SNAPSHOT_MS, (child) => snapshotFrame(tab, child, { ...request, root: undefined, whole, band: node.band }, rest, depth + 1));
  };
  const children = await Promise.all(placed.map(readChild));

  let resumeSettled = false;
  for (const [index, { node, wire }] of placed.entries()) {
    const read = children[index];
    const child = typeof read === 'string' ? undefined : read;
    if (typeof read === 'string') Object.assign(wire, { ref: tab.refs.refFor(frame, node.id), states: [`from ${read}`, 'not read: to ask for that site, take a snapshot with this target'] });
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

async function extractFrame(tab: Tab, frame: Frame, wanted: Look, root: number | undefined, depth: number): Promise<Extraction> {
  const request = { root, records: wanted.records, loads: depth === 0 ? wanted.loads : 0 };
  const { html, notes, lost, pdf } = await tab.frames.callWithin(EXTRACT_MS, frame, 'extract', request);
  if (lost) throw new Failure('target_missing', 'that part of the page is no longer there; take a new snapshot');
  if (pdf && depth === 0) return { pdf };
  const contents = new Map<string, string>();
  const readChild = async ([slot, id]: RegExpExecArray): Promise<void> => {
    const read = (child: Frame): Promise<Extraction> => extractFrame(tab, child, wanted, undefined, depth + 1);
    const child = depth < MAX_FRAME_DEPTH ? await inChild(tab, { frame, id: Number(id) }, Number(id) === root, EXTRACT_MS / 2, read) : undefined;
    if (typeof child === 'string') return void notes.push(`A frame from ${child} was left out; to ask for that site, give ${tab.refs.refFor(frame, Number(id))} as target.`);
    contents.set(slot, child?.html ?? '');
    notes.push(...(child ? (child.notes ?? []) : ['A frame could not be read.']));
  };
  await Promise.all([...html.matchAll(FRAME_SLOT)].map(readChild));
  const whole = html.replace(FRAME_SLOT, (slot) => contents.get(slot) ?? '');
  if (whole.length <= MAX_HTML_CHARS) return { html: whole, notes: [...new Set(notes)] };
  const start = whole.slice(0, MAX_HTML_CHARS).toWellFormed();
  return { html: start, notes: [...notes, 'The page is too large to read whole, and its end is missing. Give a part as target.'] };
}
