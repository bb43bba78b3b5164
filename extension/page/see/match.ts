/** Finds the elements that a target names, other than by ref. */
import { Refusal } from '../refusal';
import { exactLines, leadToOnePlace } from './exact';
import { wasGuessed, withGuesses } from './guesses';
import { isCovered, openModal } from './layers';
import type { Line } from './line';
import { forget, inherit, nameOfRemoved, remember } from './registry';
import { FIELDS } from './roles';
import { sieve } from './sieve';
import { isVisible, surfaceOf } from './sight';
import { fold, holds } from './text';
import { pageRoot, rootsIn } from './tree';
import { walk } from './walk';
import { type Within, narrow } from './within';

export interface Match {
  /** Lower is better; ranks from different frames compare. Infinity means that nothing matched. */
  rank: number;
  /** More than one means that the target is ambiguous. */
  elements: Element[];
}

const NO_MATCH: Match = { rank: Infinity, elements: [] };
/** Added to the rank of what a modal covers, so that it is matched only when nothing else is. */
const COVERED = 100;
/** More than an ambiguous target's failure lists. */
const MAX_REMEMBERED = 20;
/** Roles that models write for one another. */
const KINDRED = [
  ['textbox', 'searchbox', 'combobox', 'spinbutton', 'input', 'textarea', 'field'],
  ['combobox', 'listbox', 'select'],
  ['checkbox', 'switch'],
  ['button', 'clickable'],
  ['img', 'image'],
  ['dialog', 'alertdialog'],
  ['table', 'grid'],
];

function bySelector(selector: string, within?: Within): Match {
  let elements: Element[];
  try {
    elements = [...document.querySelectorAll(selector)];
  } catch {
    throw new Refusal('invalid_step', `${JSON.stringify(selector)} is not a valid CSS selector. Use a ref or a name from a snapshot.`);
  }
  if (elements.length === 0) elements = [...rootsIn(document).flatMap((root) => root.querySelectorAll(selector))];
  if (within) elements = narrow(elements, (element) => element, within).kept;
  const visible = elements.filter((element) => isVisible(surfaceOf(element)));
  forget(elements);
  if (visible.length > 0) return { rank: 0, elements: visible };
  return elements.length > 0 ? { rank: 1, elements } : NO_MATCH;
}

function unquote(text: string): string {
  try {
    return String(JSON.parse(`"${text}"`));
  } catch {
    return text;
  }
}

/** A label's decoration, such as the mark of a required field, is not part of its name. */
const bare = (text: string): string => fold(text).replace(/^[*\s]+|[*:\s]+$/g, '');

const isField = (line: Line): boolean => line.kind === 'control' && FIELDS.has(line.role);

type Ranked = [rank: number, line: Line];

function rankByName(lines: Line[], name: string, wantsField: boolean): Ranked[] {
  const wanted = bare(name) || fold(name);
  return lines.flatMap((line, index): Ranked[] => {
    const placeholder = isField(line) ? (line.element.getAttribute('placeholder') ?? '') : '';
    const drawn = isField(line) ? '' : (line.value ?? '');
    const texts = [line.name, placeholder, drawn].filter(Boolean).map((text) => bare(text) || fold(text));
    const exact = texts.includes(wanted);
    if (!exact && !texts.some((text) => holds(text, wanted))) return [];
    const looseness = line.guessed ? 3 : line.name === name ? 0 : exact ? 1 : 10;
    const next = lines[index + 1];
    if (!wantsField) return [[(line.kind === 'control' ? 0 : line.kind === 'container' ? 2 : 4) + looseness, line]];
    if (isField(line)) return [[looseness, line]];
    // Many forms put a caption before a field without tying the two together.
    if (line.kind !== 'control' && next && isField(next) && !next.element.matches('[aria-label], [aria-labelledby]')) return [[2 + looseness, next]];
    return [[(line.kind === 'control' ? 20 : 24) + looseness, line]];
  });
}

function rankByRole(lines: Line[], role: string, name: string): Ranked[] {
  const kindred = KINDRED.filter((roles) => roles.includes(role)).flat();
  const fitting = lines.filter((line) => line.role === role || kindred.includes(line.role));
  const ranked = name ? rankByName(fitting, name, false) : fitting.filter((line) => !line.name).map((line): Ranked => [0, line]);
  return ranked.map(([rank, line]) => [rank + (line.role === role ? 0 : 0.5), line]);
}

function rankLoosely(target: string, prefer?: 'field'): Ranked[] {
  const [, role, name] = /^([a-z-]*)\s*["“'](.*)["”']$/s.exec(target.trim()) ?? [];
  const sought = name === undefined ? target : unquote(name);
  const walked = walk(pageRoot(), sieve(sought)).lines;
  // A guess serves as a target only once it has been shown, and only in full.
  const lines = wasGuessed(sought) ? withGuesses(walked).filter((line) => !line.guessed || fold(line.name) === fold(sought)) : walked;
  const ranked = role ? rankByRole(lines, role, unquote(name ?? '')) : [];
  return ranked.length > 0 || !fold(target) ? ranked : rankByName(lines, role === '' && name ? unquote(name) : target.trim(), prefer === 'field');
}

/** `prefer` is 'field' for steps that set a value, where a name means the field before any button or text. */
export function match(target: string, prefer?: 'field', within?: Within): Match {
  if (target.startsWith('css=')) return bySelector(target.slice('css='.length), within);
  let ranked = exactLines(target)?.map((line): Ranked => [0, line]) ?? rankLoosely(target, prefer);
  if (within) {
    const { kept, looseness } = narrow(ranked, ([, line]) => line.element, within);
    ranked = kept.map(([rank, line]) => [rank + looseness, line]);
  }
  const modal = ranked.length > 0 ? openModal() : undefined;
  if (modal) ranked = ranked.map(([rank, line]) => [rank + (isCovered(line, modal) ? COVERED : 0), line]);
  const rank = ranked.reduce((best, [other]) => Math.min(best, other), Infinity);
  const best = ranked.filter(([other]) => other === rank).map(([, line]) => line);
  // A name describes the element as it is now, whatever an earlier snapshot showed.
  remember(best.slice(0, MAX_REMEMBERED));
  const elements = [...new Set(best.map((line) => line.element))];
  return { rank, elements: leadToOnePlace(elements) ? elements.slice(0, 1) : elements };
}

/** If a redraw has replaced the element with that id, gives the id to the one that took its place. */
export function outliveRedraw(id: number): void {
  const name = nameOfRemoved(id);
  if (name === undefined) return;
  // A guessed name may be in no text of the page.
  inherit(withGuesses(walk(pageRoot(), wasGuessed(name) ? { margin: Infinity } : sieve(name)).lines));
}

/** Whether a person could read this text somewhere in the frame. */
export function showsText(text: string): boolean {
  const wanted = fold(text).replaceAll(' ', '');
  const { lines } = walk(pageRoot(), sieve(text));
  return fold(lines.map((line) => line.name + (line.value ?? '')).join('')).replaceAll(' ', '').includes(wanted);
}
