/** One frame's part of an extraction. */
import { gaugeSlowdown } from '../../../webui/slowdown';
import { drawnEditorOf, drawnEditors } from './editors';
import { mayHoldMoreLines } from './gaps';
import { harvest, loadMore } from './lists';
import type { Gap } from './markup';
import { markup } from './markup';
import { elementOf } from './registry';
import { isVisible, mainScroller, scrollsItself } from './sight';
import { contains, pageRoot } from './tree';

export interface ExtractRequest {
  /** The id of the element to read in place of the page. */
  root?: number;
  records?: boolean;
  /** How many times to make an endless list grow. */
  loads?: number;
}

export interface FrameExtraction {
  html: string;
  notes: string[];
  /** The element named by `root` is no longer in the page. */
  lost?: boolean;
  pdf?: boolean;
}

/** All the scrolling of one extraction ends within this time. */
const SCROLLING_MS = 15_000;
/** On a busy machine the top frame's time grows, as far as the Hub's bound on the call allows. */
const MOST_GROWTH = 2;

function noteOn(gap: Gap): string {
  switch (gap.kind) {
    case 'cut':
      return 'Text that a box cuts off was left out. A snapshot marks the box as cut off; give it as target to read the rest.';
    case 'lines':
      return 'An editor or list draws only the lines near view, so others may be missing. Scroll it, then extract again.';
    case 'canvas':
      return 'What is painted on a canvas was left out; browser_screenshot shows it.';
    default:
      return `A table has only ${gap.share} in the page. Scroll it or turn its page for the rest.`;
  }
}

/** It scrolls no further once `halted` is aborted. */
export async function extract(request: ExtractRequest, halted: AbortSignal): Promise<FrameExtraction> {
  if (document.contentType === 'application/pdf') return { html: '', notes: [], pdf: true };
  const target = request.root === undefined ? pageRoot() : elementOf(request.root);
  if (!target) return { html: '', notes: [], lost: true };
  const root = drawnEditorOf(target) ?? target;
  const records = request.records ?? false;
  const began = performance.now();
  let growth: number | undefined;
  const mayGoOn = (): boolean => {
    const spent = (performance.now() - began) / SCROLLING_MS;
    return !halted.aborted && (spent < 1 || spent < (growth ??= window === top ? Math.min(MOST_GROWTH, gaugeSlowdown()) : 1));
  };
  const notes: string[] = [];
  const main = scrollsItself(root) ? root : mainScroller();
  if (request.loads) notes.push(...(await loadMore(main, request.loads, mayGoOn)));

  const scrollers = new Set([main]);
  const gaps: [Element, Gap][] = [];
  let html = markup(root, { records, opened: root, onScroller: (element) => scrollers.add(element), onGap: (...gap) => gaps.push(gap) });
  for (const box of drawnEditors().keys()) if (contains(root, box) && isVisible(box) && mayHoldMoreLines(box)) gaps.push([box, { kind: 'lines' }]);
  const replaced = new Map<Element, string>();
  for (const scroller of scrollers) {
    const list = root.contains(scroller) || scroller.contains(root) ? await harvest(scroller, root, records, mayGoOn) : undefined;
    if (!list) continue;
    replaced.set(list.holder, list.html);
    if (!list.complete) notes.push(`A long list was read only as far as item ${list.count}. Scroll it, then extract again.`);
  }
  if (replaced.size > 0) html = markup(root, { records, opened: root, replaced });
  for (const [element, gap] of gaps) {
    const scrolledThrough = (gap.kind === 'rows' || gap.kind === 'lines') && replaced.keys().some((holder) => contains(element, holder));
    if (!scrolledThrough && !(records && gap.kind === 'canvas')) notes.push(noteOn(gap));
  }
  return { html: /^<(tr|tbody|thead)\b/.test(html) ? `<table>${html}</table>` : html, notes };
}
