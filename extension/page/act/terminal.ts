// A terminal takes keys through an unseen field that keeps nothing, and passes each on to a program.
import { patiently } from '../timing';
import { ancestorsOf } from './geometry';
import { liveElement } from './inspect';

/** How many ancestors up the screen is looked for. */
const REACH = 4;
const UNSEEN_PX = 12;
const LEAST_SCREEN_PX = 100;
/** A code editor's minimap is a canvas too, but a small part of it. */
const CANVAS_SHARE = 0.6;
const ECHO_WAIT_MS = 300;

function areaOf(element: Element): number {
  const { width, height } = element.getBoundingClientRect();
  return width * height;
}

function isUnseen(field: Element): boolean {
  return field.getBoundingClientRect().width <= UNSEEN_PX || !field.checkVisibility({ opacityProperty: true });
}

const isPainted = (screen: Element): boolean => [...screen.querySelectorAll('canvas')].some((canvas) => areaOf(canvas) >= CANVAS_SHARE * areaOf(screen));

/** The terminal's screen, if the field catches keys for one, or for anything else that paints its text. */
export function screenOf(field: Element): HTMLElement | undefined {
  if (!field.matches('textarea, input[type=text], input:not([type])') || !isUnseen(field)) return undefined;
  const around = ancestorsOf(field).take(REACH).toArray();
  const screen = around.find((box) => box.clientWidth >= LEAST_SCREEN_PX && box.clientHeight > UNSEEN_PX);
  if (!(screen instanceof HTMLElement) || screen === document.body) return undefined;
  const words = [field, ...around.slice(0, around.indexOf(screen) + 1)].map((one) => `${one.id} ${one.className} ${one.ariaLabel}`).join(' ');
  return /terminal|xterm|\b(term|tty)\b/i.test(words) || isPainted(screen) ? screen : undefined;
}

/** What a terminal shows, without the white space that wrapping adds. */
export function screenText(field: Element): string {
  return screenOf(field)?.innerText.replace(/\s+/g, '') ?? '';
}

/** Whether the screen comes to show the text; undefined if its text is painted, and cannot be read. */
export async function echoes(id: number, text: string, before: string): Promise<boolean | undefined> {
  const field = liveElement(id);
  const screen = screenOf(field);
  if (!screen || isPainted(screen)) return undefined;
  const line = text.trim().replace(/^.*\n/s, '').replace(/\s+/g, '');
  return patiently(ECHO_WAIT_MS, () => line === '' || (screenText(field) !== before && screenText(field).includes(line)));
}
