// What input on an element would set off, for the daemon to judge.
import { describe, elementAt, isVisible } from '../see';
import { ancestorsOf } from '../act/geometry';

const BUTTONS = 'button, input:is([type=submit], [type=image], [type=button]), [role=button]';
const PRESSABLES = `${BUTTONS}, a[href], area[href], [role=link], [role=menuitem]`;
const OPENERS = '[aria-haspopup]:not([aria-haspopup=false]), [aria-expanded=false]';
const FIELDS = 'input, select, textarea, [contenteditable]';
/** How far from a field with no form its button may be, in ancestors, and among how many others. */
const COMPOSER_REACH = 4;
const COMPOSER_BUTTONS = 6;

export interface Effect {
  /** The label of another element that a click would press. */
  onClick?: string;
  /** The label of the button that Enter would press. */
  onEnter?: string;
  /** The address of its link or form. */
  leadsTo?: string;
  /** A click follows a link or submits a form, here or in a new tab. */
  leaves?: 'here' | 'beside';
  /** A click opens a menu, a panel or another page, and so is not yet the command that it names. */
  opens: boolean;
  /** A line break typed into it counts as Enter. */
  oneLine: boolean;
}

export function formOf(element: Element): HTMLFormElement | null {
  return 'form' in element && element.form instanceof HTMLFormElement ? element.form : element.closest('form');
}

function pressedByClick(element: Element): Element | undefined {
  const around = [element, ...ancestorsOf(element)];
  const pressed = around.map((one) => (one instanceof HTMLLabelElement ? (one.control ?? one) : one)).find((one) => one.matches(PRESSABLES));
  if (pressed || !element.querySelector(PRESSABLES)) return pressed;
  // A click on a wrapper lands in its middle.
  const inside = element.querySelectorAll(PRESSABLES);
  const { x, y, width, height } = element.getBoundingClientRect();
  const middle = elementAt(x + width / 2, y + height / 2)?.closest(PRESSABLES);
  return inside.length === 1 ? inside[0] : middle && element.contains(middle) ? middle : undefined;
}

function submits(control: Element): boolean {
  return (control instanceof HTMLButtonElement || control instanceof HTMLInputElement) && ['submit', 'image'].includes(control.type);
}

function pressedByEnter(field: Element): Element | undefined {
  const form = formOf(field);
  // A form's own properties are hidden by fields of the same name.
  const controls = form ? [...Reflect.get<HTMLFormElement, 'elements'>(HTMLFormElement.prototype, 'elements', form), ...form.querySelectorAll('input[type=image]')] : [];
  const byDefault = controls.find(submits);
  if (byDefault) return byDefault;
  // Chat boxes and many forms send by script, and put their button last.
  for (const around of ancestorsOf(field).take(COMPOSER_REACH)) {
    const buttons = around === document.body ? [] : [...around.querySelectorAll(BUTTONS)];
    if (buttons.length > 0) return buttons.length <= COMPOSER_BUTTONS ? buttons.findLast((button) => isVisible(button)) : undefined;
  }
  return undefined;
}

function addressOf(element: Element): string | undefined {
  const form = formOf(element);
  const address = element.getAttribute('href') ?? element.getAttribute('formaction') ?? (form && (form.getAttribute('action') ?? ''));
  return address === null ? undefined : URL.parse(address, document.baseURI)?.href;
}

function leavingBy(pressed: Element | undefined): Effect['leaves'] {
  if (!pressed || pressed.matches('[aria-haspopup], [aria-expanded], [role=combobox]')) return undefined;
  const form = submits(pressed) ? formOf(pressed) : null;
  if (!form && !pressed.matches('[href]:not([href=""], [href^="#"], [href^="javascript:"])')) return undefined;
  const target = form ? (pressed.getAttribute('formtarget') ?? form.getAttribute('target')) : pressed.getAttribute('target');
  return target?.toLowerCase() === '_blank' ? 'beside' : 'here';
}

export function effectOf(element: Element): Effect {
  const clicked = pressedByClick(element);
  const entered = !element.matches(PRESSABLES) && element.matches(FIELDS) ? pressedByEnter(element) : clicked;
  const labelOf = (other: Element | undefined): string | undefined => (other && other !== element ? describe(other).name : undefined);
  const leadsTo = addressOf(clicked ?? entered ?? element);
  const leaves = leavingBy(clicked);
  const opens = clicked?.matches(`${OPENERS}${leaves ? ', a[href]' : ''}`) ?? false;
  return { onClick: labelOf(clicked), onEnter: labelOf(entered), leadsTo, leaves, opens, oneLine: element.localName === 'input' };
}
