import { hasUndrawnLines } from './gaps';
import type { Labels } from './names';
import { nameOf, textOf } from './names';
import { PRESSABLES, isEditor } from './roles';
import type { Band } from './sight';
import { statesOf, valueOf } from './states';
import { fold, hasWords } from './text';

/** One line of a snapshot, still tied to the DOM. */
export interface Line {
  /** The node that the line stands for: its element, or the first node of its text. */
  anchor: Node;
  /** What a step aimed at this line acts on. */
  element: Element;
  kind: 'control' | 'container' | 'frame' | 'row' | 'text' | 'picture';
  role: string;
  name: string;
  value?: string;
  states?: string[];
  level?: number;
  depth: number;
  away: number;
  /** The row, list item or card that the line belongs to. */
  item?: Element;
  /** The control that this text labels. */
  labels?: Element;
  /** Gives a ref to a line of a kind that has none by default. */
  offered?: boolean;
  /** The role or name is that of a hidden field, for which this element stands. */
  borrowed?: boolean;
  /** The control has no name, and this one is a guess. */
  guessed?: boolean;
  gap?: boolean;
  /** For a frame, the part of it that is in view. */
  band?: Band;
}

export type Place = Pick<Line, 'depth' | 'away' | 'item'>;

export const PARTLY_DRAWN = 'only the lines near view are drawn: scroll it for more';
export const CUT_OFF = 'cut off: give it as target to read the rest';

export function hasRef(line: Line): boolean {
  return line.offered === true || line.kind === 'control' || line.kind === 'container';
}

export function controlLine(element: Element, role: string, place: Place, labels: Labels): Line {
  const name = nameOf(element, role, labels);
  let value = valueOf(element);
  if (!value && PRESSABLES.has(role) && element.matches('[aria-label], [aria-labelledby]')) {
    // The words that a person sees matter too when screen readers are told others.
    const drawn = textOf(element, { drawn: true });
    if (hasWords(drawn) && !fold(name).includes(fold(drawn))) value = drawn;
  }
  const states = statesOf(element);
  if (role === 'textbox' && isEditor(element) && hasUndrawnLines(element)) states.push(PARTLY_DRAWN);
  return { anchor: element, element, kind: 'control', role, name, value, states, ...place };
}
