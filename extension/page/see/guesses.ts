/** Names the controls that have no name. A guess is marked as one, and a skill's exact target never rests on it. */
import { guessName, rawClue } from './clues';
import type { Line } from './line';
import { FIELDS } from './roles';
import { fold } from './text';
import { contains, lineage } from './tree';

/** Roles whose label is often only set beside them. */
const CAPTIONED = new Set(['switch', 'checkbox', 'radio', 'slider']);
/** How many ancestors up, and how many lines to each side, a caption is looked for. */
const REACH = 3;
const MAX_CAPTION = 80;

const given = new Set<string>();

/** Whether some control of this document has been shown under that guess. */
export const wasGuessed = (name: string): boolean => given.has(fold(name));

/** The texts in the smallest box that holds the control and some text, unless a rival for them is in it too. */
function textsBeside(lines: Line[], index: number, control: Line): Line[] {
  const near = [...lines.slice(Math.max(0, index - REACH - 1), index), ...lines.slice(index + 1, index + REACH + 2)];
  const isShape = control.element instanceof SVGElement;
  for (const box of lineage(control.element).drop(1).take(isShape ? 1 : REACH)) {
    const inside = near.filter((line) => contains(box, line.element));
    const isRival = (line: Line): boolean => line.kind === 'control' && (isShape || FIELDS.has(line.role));
    if (box === document.body || inside.length > REACH || inside.some(isRival)) break;
    const texts = inside.filter((line) => line.kind === 'text' && !line.labels);
    if (texts.length > 0) return texts;
  }
  return [];
}

export function withGuesses(lines: Line[]): Line[] {
  const absorbed = new Set<Line>();
  for (const [index, line] of lines.entries()) {
    if (line.kind !== 'control' || line.name) continue;
    const [caption, more] = CAPTIONED.has(line.role) || line.element instanceof SVGElement ? textsBeside(lines, index, line) : [];
    const captioned = caption !== undefined && caption.name.length <= MAX_CAPTION && !line.element.matches('svg');
    // The icons in a field are not its name.
    const isField = FIELDS.has(line.role) && (!CAPTIONED.has(line.role) || line.element instanceof HTMLInputElement);
    const name = captioned ? caption.name : isField ? '' : guessName(line.element);
    if (captioned && !more && !caption.offered && !caption.level) absorbed.add(caption);
    // A link's address says more than its icon does.
    const clue = !name || line.role === 'link' ? rawClue(line.element).filter((text) => !name || /^href=(?!#$|javascript:)/.test(text)) : [];
    line.states = [...(line.states ?? []), ...(name ? ['guessed'] : []), ...clue];
    if (!name) continue;
    Object.assign(line, { name, guessed: true, borrowed: true });
    given.add(fold(name));
  }
  return absorbed.size > 0 ? lines.filter((line) => !absorbed.has(line)) : lines;
}
