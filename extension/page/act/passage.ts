// Finds a stretch of text inside an element, across the nodes that hold it.
import { Refusal } from '../refusal';
import { label } from '../see';
import { childrenOf } from '../see/tree';

/** An element's drawn text, with a line break between blocks, and where each of its nodes starts in it. */
export interface Prose {
  text: string;
  pieces: { node: Text; start: number }[];
}

export function proseOf(root: Element): Prose {
  const prose: Prose = { text: '', pieces: [] };
  const read = (node: Node): void => {
    if (node instanceof Text) {
      prose.pieces.push({ node, start: prose.text.length });
      prose.text += node.data;
    }
    if (!(node instanceof Element)) return;
    const { display } = getComputedStyle(node);
    if (display === 'none') return;
    const edge = node.localName === 'br' || !/^(inline|contents|ruby)/.test(display) ? '\n' : '';
    prose.text += edge;
    childrenOf(node).forEach(read);
    prose.text += edge;
  };
  childrenOf(root).forEach(read);
  return prose;
}

/** The source of a pattern for the text, in which `gap` stands for each run of white space. */
export function patternFor(text: string, gap: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&').replace(/\s+/g, gap);
}

export function rangeIn({ pieces }: Prose, from: number, to: number): Range | undefined {
  const first = pieces.find(({ node, start }) => start + node.length > from);
  const last = pieces.findLast(({ start }) => start < to);
  if (!first || !last) return undefined;
  const range = new Range();
  range.setStart(first.node, Math.max(0, from - first.start));
  range.setEnd(last.node, Math.min(last.node.length, to - last.start));
  return range;
}

/** Where the passage starts and ends in a field's text. If it is not there to the letter, any white space stands for any other. */
export function onlyPlace(field: Element, text: string, passage: string): [from: number, to: number] {
  const search = (source: string): RegExpExecArray[] => [...text.matchAll(new RegExp(`(?=(${source}))`, 'g'))];
  const exact = search(patternFor(passage, '$&'));
  const found = exact.length > 0 ? exact : search(patternFor(passage, '\\s+').replace(/^\\s\+/, '(?<!\\s)$&'));
  const [place] = found;
  if (!place) throw new Refusal('target_missing', `${label(field)} does not show the passage to replace, so nothing was changed; read the field, and quote it exactly`);
  if (found.length > 1) throw new Refusal('target_ambiguous', `${label(field)} holds the passage to replace ${found.length} times, so nothing was changed; quote more of the text around it`);
  return [place.index, place.index + (place[1]?.length ?? 0)];
}
