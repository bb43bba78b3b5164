/** Content that the page has but does not draw. A reader who is not told takes the part for the whole. */
import { listensFor } from './probe';
import { isHidden, isViewport } from './sight';
import { hasWords } from './text';
import { childrenOf } from './tree';

/** A smaller box is folded away or holds an icon, and is not read at all. */
const MIN_WIDTH = 40;
const MIN_HEIGHT = 14;
/** Boxes as wide as this hold slides or columns. Narrower ones push their label aside for a picture. */
const MIN_STRIP_WIDTH = 200;
/** A box that draws what the wheel turns to is at least this tall, and holds this many texts. */
const MIN_WINDOW_HEIGHT = 100;
const MIN_WINDOW_TEXTS = 5;
/** An empty block this tall stands for lines that an editor has not drawn. */
const MIN_SPACER_HEIGHT = 200;
/** Bounds the search of one box. */
const MAX_VISITS = 300;

const HIDES = /^(hidden|clip)$/;
const ruler = new Range();

function boxOf(node: Node): DOMRect {
  if (node instanceof Element) return node.getBoundingClientRect();
  ruler.selectNodeContents(node);
  return ruler.getBoundingClientRect();
}

/** Whether a box that does not scroll hides text below it or, as a carousel does, to its right. */
export function cutsOff(element: Element, style: CSSStyleDeclaration, box: DOMRect): boolean {
  if (style.overflow === 'visible' || box.width < MIN_WIDTH || box.height < MIN_HEIGHT || isViewport(element)) return false;
  const below = HIDES.test(style.overflowY) && element.scrollHeight > element.clientHeight + 1;
  const beside = HIDES.test(style.overflowX) && box.width >= MIN_STRIP_WIDTH && element.scrollWidth > element.clientWidth + 1;
  if (!below && !beside) return false;
  let visits = 0;
  const hidesText = (parent: Element, parentStyle: CSSStyleDeclaration): boolean =>
    childrenOf(parent).reverse().some((child) => {
      if (child instanceof Text ? !hasWords(child.data) : !(child instanceof Element)) return false;
      if (++visits > MAX_VISITS) return false;
      const { top, left, bottom, right, height } = boxOf(child);
      const outside = (below && top >= box.bottom - 1) || (beside && left >= box.right - 1);
      if (!(child instanceof Element)) return outside && height > 0 && parentStyle.visibility === 'visible';
      const own = getComputedStyle(child);
      // Drawers and tooltips wait outside until they are called, and an inner box answers for itself.
      if (isHidden(child, own) || own.position === 'fixed' || (own.position === 'absolute' && outside)) return false;
      if (own.overflow !== 'visible' && (height <= 1 || (bottom <= box.bottom + 1 && right <= box.right + 1))) return false;
      return hidesText(child, own);
    });
  return hidesText(element, style);
}

/** Whether text fills the box to its bottom edge, so that more may follow. */
function isFull(element: Element, box: DOMRect): boolean {
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  let count = 0;
  let reachesBottom = false;
  texts.currentNode = element;
  for (let text = texts.lastChild(); text && count < MAX_VISITS; text = texts.previousNode()) {
    const { bottom, height } = boxOf(text);
    if (height === 0 || !/\S/.test(text.nodeValue ?? '')) continue;
    count += 1;
    reachesBottom ||= bottom + 3 * height > box.bottom;
    if (reachesBottom && count >= MIN_WINDOW_TEXTS) return true;
  }
  return false;
}

/** Whether an editor that draws its own text may hold more lines than it has drawn. One that grows with its text holds none. */
export function mayHoldMoreLines(editor: Element): boolean {
  const box = editor.getBoundingClientRect();
  if (box.height < MIN_WINDOW_HEIGHT) return false;
  // A terminal's scroll bar belongs to an empty box that lies under its screen.
  const bars = [editor.previousElementSibling, editor.nextElementSibling].filter((bar): bar is Element => bar?.textContent === '');
  const parts = [editor, ...bars, ...editor.querySelectorAll('div').values().take(MAX_VISITS)];
  const overflows = (part: Element): boolean => part.clientHeight > box.height / 2 && part.scrollHeight > 1.25 * box.height;
  return parts.some(overflows) || (parts.some((part) => listensFor(part, 'wheel')) && isFull(editor, box));
}

/** Whether a box with nothing to scroll follows the wheel all the same, by drawing other text. */
export function redrawsOnWheel(element: Element, style: CSSStyleDeclaration, box: DOMRect): boolean {
  if (style.overflow === 'visible' || box.height < MIN_WINDOW_HEIGHT || !HIDES.test(style.overflowY) || isViewport(element)) return false;
  // A script that draws its own scroll bar listens even while all of the content fits, which then lies in the flow.
  const placed = element.firstElementChild !== null && getComputedStyle(element.firstElementChild).position === 'absolute';
  return placed && listensFor(element, 'wheel') && isFull(element, box);
}

/** Whether an editable area has put spacers in place of lines that are far from view. */
export function hasUndrawnLines(editor: Element): boolean {
  return editor.querySelectorAll(':scope > div:empty').values().some((spacer) => spacer.clientHeight >= MIN_SPACER_HEIGHT);
}

const ROWS = 'tr, [role=row]';

/** How many of its declared rows or columns a table has in the page, such as "12 of 500 rows", if that is not all. */
export function drawnShare(table: Element, of: 'rows' | 'columns'): string | undefined {
  const declared = Number(table.getAttribute(of === 'rows' ? 'aria-rowcount' : 'aria-colcount'));
  if (!declared) return undefined;
  // A row with pinned columns is drawn in several pieces, which share an index.
  const index = of === 'rows' ? 'aria-rowindex' : 'aria-colindex';
  const indexes = new Set(table.querySelectorAll(`[${index}]`).values().map((part) => part.getAttribute(index)));
  const rows = [...table.querySelectorAll(ROWS)];
  const drawn = indexes.size || (of === 'rows' ? rows.length : (rows.at(-1)?.childElementCount ?? 0));
  if (drawn === 0) return undefined;
  if (declared < 0) return `${drawn} of an unknown number of ${of}`;
  return drawn < declared ? `${drawn} of ${declared} ${of}` : undefined;
}
