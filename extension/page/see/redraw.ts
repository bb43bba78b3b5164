/** Tells which new element a redraw put in the place of one that was shown. Old elements keep their text when they leave the page. */
import type { Line } from './line';
import { ITEMS, roleOf } from './roles';
import { tidy } from './text';

/** A line that was shown with a ref. */
export interface Held extends Pick<Line, 'element' | 'role' | 'name' | 'item'> {
  /** The page's address at the time. */
  address: string;
}

const textIn = (element: Element): string =>
  JSON.stringify([element.localName, tidy(element.textContent), ...[...element.querySelectorAll<HTMLInputElement>('input:not([type=checkbox], [type=radio], [type=hidden])')].map((field) => field.value)]);

/** Gives a function that numbers elements by their text, so that a long one is read and compared once. */
function numberedTexts(): (element: Element) => number {
  const numbers = new Map<Element | string, number>();
  return (element) => {
    const key = numbers.has(element) ? element : textIn(element);
    const number = numbers.get(key) ?? numbers.size;
    numbers.set(key, number).set(element, number);
    return number;
  };
}

function ancestry(element: Element): Element[] {
  const chain: Element[] = [];
  for (let at: Element | null = element; at; at = at.parentElement) chain.push(at);
  return chain;
}

const linkOf = (element: Element): string => (element.matches('a[href]:not([href=""], [href^="#"], [href^="javascript:" i])') ? (element.getAttribute('href') ?? '') : '');

/**
 * How many levels up an old element's row is: all that it does not share with a namesake, or else its list
 * item. One in no row may act on anything that was redrawn with it, so all of that must read the same.
 */
function rowLevel(chain: Element[], namesakesIn: Map<Element, number>): number {
  const shared = chain.findIndex((at) => (namesakesIn.get(at) ?? 0) > 1);
  if (shared > 0) return shared - 1;
  const own = chain[0]?.textContent.trim();
  const item = chain.findIndex((at) => ITEMS.has(roleOf(at)) && at.textContent.trim() !== own);
  return item >= 0 ? item : chain.length - 1;
}

/** Pairs old elements with new ones, all of one role and name. A row that has a twin, before or after, is left unpaired. */
function pairNamesakes(old: Held[], fresh: Line[], textOf: (element: Element) => number): [Held, Line][] {
  const chains = new Map(old.map((held) => [held, ancestry(held.element)]));
  const namesakesIn = new Map<Element, number>();
  for (const at of [...chains.values()].flat()) namesakesIn.set(at, (namesakesIn.get(at) ?? 0) + 1);
  const levels = Map.groupBy(old, (held) => (linkOf(held.element) && old.length === 1 ? 0 : rowLevel(chains.get(held) ?? [], namesakesIn)));
  return [...levels].flatMap(([level, group]) => {
    // If the row itself stayed and only a part of it was redrawn, the new element must be in that very row.
    const stayed = new Map(group.flatMap(({ item }, index) => (item?.isConnected ? [[item, index] as const] : [])));
    const signature = ({ element, item }: Held | Line): string => {
      const row = ancestry(element)[level];
      return row ? `${item && stayed.get(item)} ${linkOf(element)} ${textOf(row)}` : '';
    };
    const after = Map.groupBy(fresh, signature);
    return [...Map.groupBy(group, signature)].flatMap(([key, [held, twin]]): [Held, Line][] => {
      const [line, another] = after.get(key) ?? [];
      const sameView = held?.address === location.href || (held && linkOf(held.element));
      return held && line && !twin && !another && sameView && !held.element.isConnected ? [[held, line]] : [];
    });
  });
}

/** Pairs the held elements that have left the page with the lines that stand for the same control in the same row. */
export function successors(held: Held[], fresh: Line[]): [Held, Line][] {
  const kindOf = ({ role, name }: Held | Line): string => `${role} ${name}`;
  const textOf = numberedTexts();
  const before = Map.groupBy(held, kindOf);
  return [...Map.groupBy(fresh, kindOf)].flatMap(([kind, lines]) => {
    const old = before.get(kind) ?? [];
    return old.some(({ element }) => !element.isConnected) ? pairNamesakes(old, lines, textOf) : [];
  });
}
