/** Writes what a person could see as plain HTML, for the daemon to turn into Markdown or records. */
import { fallbackOf } from './canvas';
import { cutsOff, drawnShare, hasUndrawnLines, redrawsOnWheel } from './gaps';
import { nameOf } from './names';
import { idOf } from './registry';
import { isEditor } from './roles';
import type { Sight } from './sight';
import { drawnChildren, isClipped, isHidden, scrollsItself, sightAround, sightAt, sightWithin, textBox } from './sight';
import { frameSlot } from './slot';
import { valueOf } from './states';

const KEPT = new Set(
  ('a article b blockquote br caption code dd del dl dt em h1 h2 h3 h4 h5 h6 hr i li ol p pre s strong table tbody td ' +
    'tfoot th thead tr ul nav header footer aside main button').split(' '),
);
const TAGS_OF_ROLES = new Map(
  Object.entries({
    table: 'table', grid: 'table', treegrid: 'table', row: 'tr', cell: 'td', gridcell: 'td', rowheader: 'td',
    columnheader: 'th', navigation: 'nav', main: 'main', complementary: 'aside', banner: 'header', contentinfo: 'footer',
  }),
);
const UNREAD = new Set(['video', 'audio', 'object', 'embed']);
const MAX_NESTING = 400;
/** A smaller canvas is an ornament. */
const MIN_CANVAS_PX = 100;

const escape = (text: string): string => text.replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
const attribute = (name: string, value?: string | null): string => (value ? ` ${name}="${escape(value)}"` : '');

/** A way in which the page holds more than it draws. */
export type Gap = { kind: 'cut' | 'lines' | 'canvas' } | { kind: 'rows' | 'columns'; share: string };

export interface MarkupOptions {
  /** Keep class names and ids. */
  records: boolean;
  /** The element that was asked for, of which even what it cuts off is read. */
  opened?: Element;
  /** Content to write in place of these elements' children. */
  replaced?: ReadonlyMap<Element, string>;
  /** Called for each element that scrolls by itself. */
  onScroller?: (element: Element) => void;
  /** Called for each element that holds more than it draws. */
  onGap?: (element: Element, gap: Gap) => void;
}

/** Where the parser that reads this markup would move or drop a stray tag. */
type TablePart = 'outside' | 'between cells';

export function markup(root: Element, options: MarkupOptions, sight = sightAround(root)): string {
  const out: string[] = [];
  const insideTable = root.parentElement?.closest('table, [role=table], [role=grid], [role=treegrid]') && !root.parentElement.closest('td, th, [role$=cell]');
  if (sight) write(root, sight, insideTable ? 'between cells' : 'outside', 0);
  return out.join('').toWellFormed();

  function write(element: Element, outer: Sight, part: TablePart, nesting: number): void {
    const style = getComputedStyle(element);
    if (nesting > MAX_NESTING || UNREAD.has(element.localName) || isHidden(element, style)) return;
    const box = element.getBoundingClientRect();
    const own = sightAt(element, style, outer);
    const leaf = leafMarkup(element);
    if (leaf !== undefined) {
      if (box.width > 1 && box.height > 1 && style.visibility === 'visible' && !isClipped(box, own)) {
        out.push(leaf);
        if (!leaf && element.localName === 'canvas' && Math.min(box.width, box.height) >= MIN_CANVAS_PX) options.onGap?.(element, { kind: 'canvas' });
      }
      return;
    }
    const scrolls = scrollsItself(element, style);
    if (scrolls) options.onScroller?.(element);
    const shown = style.visibility === 'visible' && !isClipped(box, own);
    const cuts = shown && !scrolls && cutsOff(element, style, box);
    const within = sightWithin(element, style, box, own, scrolls || (cuts && element === options.opened));
    const tag = tagOf(element, style, part);
    if (cuts && element !== options.opened) options.onGap?.(element, { kind: 'cut' });
    if (shown && options.onGap) for (const gap of undrawnParts(element, style, box, tag, scrolls)) options.onGap(element, gap);
    const inner = tag === 'table' ? 'between cells' : ['td', 'th', 'caption'].includes(tag) ? 'outside' : part;
    const apart = style.display.startsWith('inline-') || element.localName === 'button' ? ' ' : '';
    if (isPower(element) && box.width > 1 && style.visibility === 'visible') out.push('^');
    const start = out.push(tag ? `${apart}<${tag}${attributesOf(element, tag, options)}>` : '');
    const replacement = options.replaced?.get(element);
    if (replacement !== undefined) out.push(replacement);
    for (const child of replacement === undefined ? drawnChildren(element, style) : []) {
      if (child instanceof Element) write(child, within, inner, nesting + 1);
      else if (child instanceof Text && (!/\S/.test(child.data) || textBox(child, style, within))) {
        const keepsBreaks = style.whiteSpaceCollapse !== 'collapse' && !element.closest('pre');
        out.push(keepsBreaks ? escape(child.data).replaceAll('\n', '<br>') : escape(child.data));
      }
    }
    if (tag === 'a' && out.length === start && box.width > 1 && !isClipped(box, own)) out.push(escape(nameOf(element, 'link')));
    if (tag && tag !== 'br' && tag !== 'hr') out.push(`</${tag}>${apart}`);
  }
}

function undrawnParts(element: Element, style: CSSStyleDeclaration, box: DOMRect, tag: string, scrolls: boolean): Gap[] {
  if (tag !== 'table') return (!scrolls && redrawsOnWheel(element, style, box)) || (isEditor(element) && hasUndrawnLines(element)) ? [{ kind: 'lines' }] : [];
  return (['rows', 'columns'] as const).flatMap((kind) => {
    const share = drawnShare(element, kind);
    return share ? [{ kind, share }] : [];
  });
}

function canvasMarkup(canvas: HTMLCanvasElement): string {
  const passages = fallbackOf(canvas).map(({ kind, cells }) => {
    const tag = { header: 'th', row: 'td', text: 'p' }[kind];
    const html = cells.map((cell) => `<${tag}>${escape(cell)}</${tag}>`).join('');
    return kind === 'text' ? html : `<table><tr>${html}</tr></table>`;
  });
  return passages.join('').replaceAll('</table><table>', '');
}

/** Whether an element is a raised figure after a number, which it must not join: 10⁶ is not 106. */
function isPower(element: Element): boolean {
  return element.localName === 'sup' && /^[\d+−–-]/.test(element.textContent) && /\d/.test(element.previousSibling?.textContent?.at(-1) ?? '');
}

/** The markup of an element whose children are not read, or undefined for any other. */
function leafMarkup(element: Element): string | undefined {
  if (element instanceof HTMLImageElement) {
    const source = /^https?:/.test(element.currentSrc) ? element.currentSrc : '';
    return element.alt ? (source ? `<img${attribute('alt', element.alt)}${attribute('src', source)}>` : escape(element.alt)) : '';
  }
  if (element instanceof HTMLCanvasElement) return canvasMarkup(element);
  if (element.localName === 'iframe' || element.localName === 'frame') return frameSlot(idOf(element));
  if (element instanceof HTMLInputElement && (element.type === 'checkbox' || element.type === 'radio')) {
    return element.checked ? ' ☑ ' : ' ';
  }
  if (element.matches('input, select, textarea')) return ` ${escape(valueOf(element)).replaceAll('\n', '<br>')} `;
  return undefined;
}

/** The tag to write, or '' for none. */
function tagOf(element: Element, style: CSSStyleDeclaration, part: TablePart): string {
  const role = element.getAttribute('role') ?? '';
  const layout = role === 'presentation' && element.localName === 'table';
  const tag = TAGS_OF_ROLES.get(role) ?? (KEPT.has(element.localName) && !layout ? element.localName : '');
  const tablePart = /^(tr|td|th|thead|tbody|tfoot|caption)$/.test(tag);
  if (part === 'between cells') return tablePart ? tag : '';
  if (role === 'heading') return `h${Math.min(6, Number(element.ariaLevel) || 2)}`;
  if (tag && !tablePart) return tag;
  return /^(inline|contents|ruby)/.test(style.display) && !isEditor(element) ? 'span' : 'div';
}

function attributesOf(element: Element, tag: string, options: MarkupOptions): string {
  const classes = options.records ? attribute('class', element.getAttribute('class')) + attribute('id', element.getAttribute('id')) : '';
  if (element instanceof HTMLAnchorElement) {
    return classes + attribute('href', /^(https?|mailto|tel):/.test(element.href) ? element.href : '');
  }
  if (element instanceof HTMLTableCellElement && tag !== 'div') {
    return attribute('colspan', element.getAttribute('colspan')) + attribute('rowspan', element.getAttribute('rowspan'));
  }
  return classes + (tag === 'ol' ? attribute('start', element.getAttribute('start')) : '');
}
