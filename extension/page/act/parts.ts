// A row or a card does different things in different places. This tells the part that was named, and the controls to keep clear of.
import { contains, describe, isVisible, parentOf } from '../see';
import { listensFor } from '../see/probe';
import { isSmall, lineage } from '../see/tree';
import { patternFor, proseOf, rangeIn } from './passage';

const ROLES = ['button', 'link', 'checkbox', 'radio', 'switch', 'tab', 'menuitem', 'option', 'treeitem', 'combobox', 'textbox', 'slider'];
const CONTROLS = `a, button, input, select, textarea, label, summary, iframe, [contenteditable], [onclick], ${ROLES.map((role) => `[role=${role}]`).join(', ')}`;
/** What lies inside one of these is its own workings. */
const FIELDS = 'input, select, textarea, label, canvas, [contenteditable], [role=combobox], [role=textbox], [role=checkbox], [role=radio], [role=switch], [role=slider]';
/** These do the same wherever they are pressed. */
const UNIFORM = 'a[href], button, summary, svg *';
const MAX_ELEMENTS = 2000;
const MAX_PIECES = 4;

/** Some of an element's text. */
export interface Part {
  ranges: Range[];
  /** The step named this text and not the whole, so no other place will do. */
  named: boolean;
}

const tidy = (text: string): string => text.replace(/\s+/g, ' ').trim().toLowerCase();

/** The text to aim at: the phrase that the target gave, or else the start of the element's name. */
export function partOf(element: Element, phrase: string): Part | undefined {
  if (element.matches(`${FIELDS}, ${UNIFORM}`) || !isSmall(element, MAX_ELEMENTS)) return undefined;
  const prose = proseOf(element);
  const name = tidy(describe(element).name);
  const isDrawn = (range: Range | undefined): range is Range => !!range && isVisible(holderOf(range));
  if (phrase.trim() && tidy(phrase) !== name) {
    const places = [...prose.text.matchAll(new RegExp(patternFor(phrase.trim(), '\\s*'), 'gi'))];
    const ranges = places.map(({ index, 0: found }) => rangeIn(prose, index, index + found.length)).filter(isDrawn);
    // "Order 1" is also the start of "Order 12".
    const range = ranges.find((one) => tidy(one.commonAncestorContainer.textContent ?? '') === tidy(phrase)) ?? ranges[0];
    if (range) return { ranges: [range], named: true };
  }
  const pieces = prose.pieces.values().filter(({ node }) => /[\p{L}\p{N}]/u.test(node.data) && name.includes(tidy(node.data)));
  const ranges = [...pieces.map(({ node, start }) => rangeIn(prose, start, start + node.length)).filter(isDrawn).take(MAX_PIECES)];
  return ranges.length > 0 ? { ranges, named: false } : undefined;
}

export function holderOf({ commonAncestorContainer: node }: Range): Element {
  return node instanceof Element ? node : (parentOf(node) ?? document.documentElement);
}

/** Whether markup makes it a control. A listener alone may be no more than a tooltip's. */
export const isDeclaredControl = (element: Element): boolean => element.matches(CONTROLS);

/** The control inside the element that would take a press on `hit` for itself. One that shows all of the element's text stands for it. */
export function nestedControl(element: Element, hit: Element): Element | undefined {
  if (element.matches(FIELDS) || !contains(element, hit)) return undefined;
  for (const inner of lineage(hit)) {
    if (inner === element) break;
    if ((isDeclaredControl(inner) || listensFor(inner, 'press')) && inner.textContent.trim() !== element.textContent.trim()) return inner;
  }
  return undefined;
}
