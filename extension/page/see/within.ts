/** Narrows a target's matches to those of one row or section, which is a step's `in`. */
import { leadOf, nameOf, textOf } from './names';
import { elementOf } from './registry';
import { ITEMS, isControl, roleOf } from './roles';
import { fold, holds } from './text';
import { contains, isSmall, lineage } from './tree';

/** Words of the row or section, or the id of an element that is it or stands in it. */
export type Within = string | number;

const HEADINGS = 'h1, h2, h3, h4, h5, h6, [role=heading]';
/** A larger element lays out a page; it is no card. */
const MAX_CARD_SIZE = 150;
/** A heading's wrapper with more in it is a section of its own. */
const MAX_HEAD_SIZE = 8;
/** How far back a section's heading is looked for, at each level. */
const MAX_SIBLINGS = 200;
/** One step of looseness. It orders the matches of different frames, and is less than any difference between names. */
const STEP = 0.1;

const levelOf = (heading: Element): number => Number(heading.ariaLevel ?? heading.localName[1]) || 2;
const shapeOf = (element: Element): string => [...element.children].map((child) => child.localName).join();

function areAlike(one: Element, other: Element | null): boolean {
  if (other?.localName !== one.localName) return false;
  return one.classList.length > 0 ? one.classList[0] === other.classList[0] : other.classList.length === 0 && shapeOf(one) === shapeOf(other);
}

/** The element's own row or card. The words around that belong to other rows. */
function rowOf(element: Element): Element | undefined {
  const around = [...lineage(element)];
  const item = around.find((at) => ITEMS.has(roleOf(at)) && (at === element || leadOf(at, element)));
  const cards = around.slice(1, item && around.indexOf(item)).filter((at) => isSmall(at, MAX_CARD_SIZE) && leadOf(at, element));
  if (item && roleOf(item) !== 'article') return item;
  const repeated = cards.find((at) => areAlike(at, at.previousElementSibling) || areAlike(at, at.nextElementSibling));
  return repeated ?? item ?? cards.slice(0, 1).find((at) => at.querySelectorAll(HEADINGS).length <= 1);
}

function wordsOf(row: Element, element: Element): string[] {
  const drawn = row instanceof HTMLElement ? row.innerText : row.textContent;
  const typed = [...row.querySelectorAll<HTMLInputElement>('input[type=text], input:not([type])')].map((field) => field.value);
  return [leadOf(row, element), ...drawn.split(/[\n\t]/), drawn, ...typed];
}

/** The heading that a sibling is, or wraps as the head of a section. */
function headingIn(sibling: Element, beside: Element): Element | null {
  if (sibling.matches(HEADINGS)) return sibling;
  const isHead = !areAlike(beside, sibling) && !beside.querySelector(HEADINGS) && !sibling.matches('section, article, li, tr, fieldset, form');
  const heading = isHead ? sibling.querySelector(HEADINGS) : null;
  return heading && isSmall(sibling, MAX_HEAD_SIZE) && leadOf(sibling) === leadOf(heading) ? heading : null;
}

/** The names of the regions around the element, and the headings that it stands under. */
function sectionsOf(element: Element): string[] {
  const names: string[] = [];
  let level = Infinity;
  for (const at of lineage(element)) {
    if (at !== element) names.push(nameOf(at, 'region'));
    let sibling = at.previousElementSibling;
    for (let passed = 0; sibling && passed < MAX_SIBLINGS; passed++, sibling = sibling.previousElementSibling) {
      const heading = headingIn(sibling, at);
      if (!heading || levelOf(heading) >= level || !heading.checkVisibility()) continue;
      level = levelOf(heading);
      names.push(textOf(heading));
    }
  }
  return names;
}

/** 0 if the words are the whole of a cell or a title, 1 if they are part of one, and otherwise Infinity. */
function fitOf(element: Element, words: string): number {
  const row = rowOf(element);
  const texts = [...(row ? wordsOf(row, element) : []), ...sectionsOf(element)].map(fold);
  return texts.includes(words) ? 0 : texts.some((text) => holds(text, words)) ? 1 : Infinity;
}

/** Keeps the matches that fit best, so that "Ann" is not the row of "Ann Lee" while Ann has one. */
export function narrow<T>(matches: T[], elementIn: (match: T) => Element, within: Within): { kept: T[]; looseness: number } {
  if (typeof within === 'number') {
    const given = elementOf(within);
    const inside = (region?: Element): T[] => matches.filter((match) => region !== undefined && contains(region, elementIn(match)));
    // A row often has no ref but that of its link or its checkbox.
    return { kept: inside(given && isControl(given, roleOf(given)) ? rowOf(given) : given), looseness: 0 };
  }
  // A model may write a section as the snapshot does: region "Billing".
  const words = fold(/^[a-z-]* ?"(.+)"$/s.exec(within)?.[1] ?? within);
  const fits = matches.map((match) => fitOf(elementIn(match), words));
  const best = fits.reduce((least, fit) => Math.min(least, fit), 1);
  return { kept: matches.filter((_, index) => fits[index] === best), looseness: best * STEP };
}
