/** What a page keeps inside a canvas for those who cannot see it. None of it has a box. */
import type { Line, Place } from './line';
import { isHidden } from './sight';
import { hasWords, tidy } from './text';

/** A plea for a better browser is shorter than this. */
const MAX_PLEA = 120;

/** A row's cells, or a passage as its only cell. */
export interface Passage {
  node: Node;
  cells: string[];
  kind: 'header' | 'row' | 'text';
}

const isShown = (element: Element): boolean => !element.hasAttribute('hidden') && !isHidden(element, getComputedStyle(element));

function textIn(node: Node): string {
  if (node instanceof Text) return node.data;
  return node instanceof Element && isShown(node) ? [...node.childNodes].map(textIn).join('') || (node.ariaLabel ?? '') : '';
}

function* passagesIn(element: Element): Generator<Passage> {
  if (element.matches('tr, [role=row]')) {
    const cells = [...element.children].filter(isShown);
    const header = cells.every((cell) => cell.matches('th, [role=columnheader]'));
    yield { node: element, cells: cells.map((cell) => tidy(textIn(cell))), kind: header ? 'header' : 'row' };
  } else if (element.querySelector('tr, li, p, div, [role], button, h1, h2, h3')) {
    for (const child of element.childNodes) {
      if (child instanceof Element && isShown(child)) yield* passagesIn(child);
      else if (child instanceof Text) yield { node: child, cells: [tidy(child.data)], kind: 'text' };
    }
  } else {
    const node = element instanceof HTMLCanvasElement ? element.firstChild : element;
    yield { node: node ?? element, cells: [tidy([...element.childNodes].map(textIn).join(''))], kind: 'text' };
  }
}

export function fallbackOf(canvas: HTMLCanvasElement): Passage[] {
  const text = tidy(canvas.textContent);
  if (!text || (text.length < MAX_PLEA && /browser|canvas/i.test(text) && !canvas.querySelector('tr, li, [role]'))) return [];
  return [...passagesIn(canvas).filter(({ cells }) => cells.some(hasWords))];
}

export function fallbackLines(canvas: HTMLCanvasElement, place: Place): Line[] {
  return fallbackOf(canvas).map(({ node, cells, kind }) => {
    const role = kind === 'text' ? 'text' : 'row';
    const name = role === 'row' ? cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ') : cells.join('');
    return { anchor: node, element: node instanceof Element ? node : (node.parentElement ?? canvas), kind: role, role, name, ...place, depth: place.depth + 1 };
  });
}
