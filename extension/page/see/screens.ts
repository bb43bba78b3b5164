/** The lines of an editor or a terminal that draws its own text. */
import { drawnLines, isTerminal } from './editors';
import { mayHoldMoreLines } from './gaps';
import type { Line, Place } from './line';
import { PARTLY_DRAWN, controlLine } from './line';
import type { Labels } from './names';

/** `field` catches the keys, and `box` is what is drawn. */
export function screenLines(field: Element, box: Element, place: Place, labels: Labels): Line[] {
  const line = controlLine(field, 'textbox', place, labels);
  if (!line.value && box.querySelector('canvas')) line.states?.push('painted on a canvas: read it with browser_screenshot');
  else if (mayHoldMoreLines(box)) line.states?.push(PARTLY_DRAWN);
  if (!isTerminal(field, box)) return [line];
  const rows = drawnLines(box).filter(({ text }) => text.trim());
  const output = rows.map(({ first, text }): Line => {
    // A row outlasts the texts in it, which are replaced at each key.
    const row = first.parentElement?.closest('div');
    const own = row && row !== box && row.textContent.trim().length <= text.length ? row : undefined;
    return { anchor: own ?? first, element: own ?? box, kind: 'text', role: 'text', name: text.trimEnd(), ...place, depth: place.depth + 1 };
  });
  return [{ ...line, value: undefined }, ...output];
}
