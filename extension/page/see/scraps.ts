import type { Line } from './line';

/** A row with more texts than this gets refs for only two of them. */
const MAX_OFFERED = 3;

/**
 * Takes the refs off the scraps of a row that is clicked as a whole, such as a mail's date and size. Its
 * first and its longest text keep theirs, and any can still be named. A row of choices, such as a
 * calendar's week, is all figures or all words, and keeps every ref.
 */
export function withFewRefs(row: Element, lines: Line[]): void {
  const texts = lines.filter((line) => line.kind === 'text' && line.offered);
  const withFigures = texts.filter(({ name }) => /\d/.test(name)).length;
  const isListed = [row.previousElementSibling, row.nextElementSibling].some((other) => other?.localName === row.localName && other.classList[0] === row.classList[0]);
  const hasPhrase = texts.some(({ name }) => /\p{L}{2}.* .*\p{L}{2}/u.test(name));
  if (texts.length <= MAX_OFFERED || !isListed || !hasPhrase || withFigures === 0 || withFigures === texts.length) return;
  const longest = texts.reduce((best, line) => (line.name.length > best.name.length ? line : best));
  for (const line of texts.slice(1)) line.offered = line === longest || line.states !== undefined;
}
