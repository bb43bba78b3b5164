/** Remembers, from one look at the viewport to the next, what changed and what was shown. */
import type { Line } from './line';
import { leadOf, textOf } from './names';
import { idOf, nodeOf, shownContext } from './registry';
import { awayOf, isClipped, sightAround, sightAt, surfaceOf } from './sight';
import { isSmall, parentOf } from './tree';

const LIVE = '[role=alert], [role=status], [role=log], [aria-live=polite], [aria-live=assertive], output';
const MAX_CHANGED = 30;
const MAX_ANNOUNCED = 5;
/** A changed element with more descendants than this is a redrawn section, not a message. */
const MAX_MESSAGE_SIZE = 40;
const MAX_TRACKED = 2000;

export class Changes {
  private readonly changed = new Set<Element>();
  private readonly announced = new Set<string>();
  /** The text of each line that the daemon may still hold, by id. */
  private tracked = new Map<number, string | null>();
  /** Runs from the first look, and ends with the document. */
  private observer: MutationObserver | undefined;

  /** Gives what happened since the last call. */
  take(): { changed: Element[]; announced: string[] } {
    if (!this.observer) {
      this.observer = new MutationObserver((records) => this.note(records));
      const attributeFilter = ['hidden', 'class', 'style'];
      this.observer.observe(document, { subtree: true, childList: true, characterData: true, attributeFilter, attributeOldValue: true });
    }
    this.note(this.observer.takeRecords());
    const small = (element: Element): boolean => element.isConnected && isSmall(element, MAX_MESSAGE_SIZE);
    const taken = { changed: [...this.changed].filter(small), announced: [...this.announced] };
    this.changed.clear();
    this.announced.clear();
    return taken;
  }

  /** Gives the ids of earlier lines that are missing from these although the page still draws them. */
  outside(lines: Line[], modalOpen: boolean): number[] {
    const current = new Map(lines.map((line) => [idOf(line.anchor), line.anchor.nodeValue]));
    const outside: number[] = [];
    for (const [id, text] of this.tracked) {
      const node = current.has(id) || current.size >= MAX_TRACKED ? undefined : nodeOf(id);
      if (!node || node.nodeValue !== text || !isMerelyOutOfView(node, modalOpen)) continue;
      outside.push(id);
      current.set(id, text);
    }
    this.tracked = current;
    return outside;
  }

  private note(records: MutationRecord[]): void {
    const regions = new Set<Element>();
    for (const record of records.slice(-10 * MAX_CHANGED)) {
      for (const node of record.type === 'childList' ? [...record.addedNodes].slice(0, MAX_CHANGED) : [record.target]) {
        const element = node instanceof Element ? node : node.parentElement;
        if (!element) continue;
        if (record.type === 'attributes' && !mayReveal(record, element)) continue;
        if (this.changed.size < MAX_CHANGED) this.changed.add(element);
        const region = element.closest(LIVE) ?? element.querySelector('[role=alert]');
        // A log announces each new entry, not all of them again.
        if (region) regions.add(region.role === 'log' ? element : region);
      }
    }
    for (const region of regions) {
      const said = this.announced.size < MAX_ANNOUNCED && region.checkVisibility({ visibilityProperty: true }) && textOf(region);
      if (said) this.announced.add(said);
    }
  }
}

/** Gives a function that names a line's row, by which the line can be told when it is listed as a change. */
export function contexts(): (line: Line) => string | undefined {
  const leads = new Map<Element, string>();
  return ({ element, item, kind }) => {
    if (kind === 'row' || !item) return kind === 'control' ? shownContext(element) : undefined;
    const lead = leads.get(item) ?? leadOf(item);
    leads.set(item, lead);
    return lead || undefined;
  };
}

/** Whether a change of attribute looks like the showing of something hidden, as most restyling is not. */
function mayReveal({ attributeName, oldValue }: MutationRecord, element: Element): boolean {
  const [before, now] = [oldValue ?? '', element.getAttribute(attributeName ?? '') ?? ''];
  const hiding = /none|hid|invisible/;
  const showing = /error|invalid|show|\bvisible|block/;
  return attributeName === 'hidden' || (hiding.test(before) && !hiding.test(now)) || (!showing.test(before) && showing.test(now));
}

function isMerelyOutOfView(node: Node, modalOpen: boolean): boolean {
  const element = node instanceof Element ? surfaceOf(node) : parentOf(node);
  return element !== null && element.checkVisibility({ visibilityProperty: true, opacityProperty: true }) && (modalOpen || isScrolledAway(element));
}

/** Whether the element lies outside the viewport or its scroller, in a place that scrolling can reach. */
function isScrolledAway(element: Element): boolean {
  const outer = sightAround(element);
  if (!outer) return false;
  const sight = sightAt(element, getComputedStyle(element), outer);
  const box = element.getBoundingClientRect();
  return !isClipped(box, sight) && (awayOf(box, sight) !== 0 || box.height > innerHeight);
}
