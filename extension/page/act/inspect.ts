import type { Argument, Subject } from '../../../bridge/protocol/wire';
import { type Effect, effectOf } from '../guard/effect';
import { type Gathered, valuesAround } from '../guard/values';
import { Refusal } from '../refusal';
import { activeElement, describe, driftOf, elementAt, elementOf, idOf, isDisabled, isVisible, label, outliveRedraw, parentOf, surfaceOf } from '../see';
import { type Point, frameBox, intoFrame } from './geometry';
import { patiently } from '../timing';

const ENABLE_WAIT_MS = 1000;
const CONTROLS = 'a[href], area[href], button, input, select, textarea, summary, [role], [tabindex], [contenteditable]';

export interface Inspected {
  id: number;
  subject: Subject;
  /** Its role and name, for notes. */
  label: string;
  /** Set if it is an iframe, whose content is the real subject. */
  isFrame: boolean;
  /** A canvas changes without a mutation. */
  isCanvas: boolean;
  /** An input of type password. The subject also counts fields that only look like one. */
  isPasswordInput: boolean;
  effect: Effect;
  /** What the fields around it hold, if that was asked for. */
  values?: Argument[];
}

export function liveElement(id: number): Element {
  const element = elementOf(id);
  if (!element) throw new Refusal('target_missing', 'that element is no longer in the page; take a snapshot');
  return element;
}

/** The element, provided that it is still the thing that was shown. */
export function sameElement(id: number): Element {
  const element = liveElement(id);
  const drift = driftOf(element);
  if (drift) throw new Refusal('target_changed', `the element changed since it was shown: ${drift}; choose the target again`);
  return element;
}

export async function enabledElement(id: number): Promise<Element> {
  const element = sameElement(id);
  if (!isDisabled(element)) return element;
  if (await patiently(ENABLE_WAIT_MS, () => !isDisabled(element))) return sameElement(id);
  throw new Refusal('target_disabled', `${label(element)} is disabled; do what enables it first`);
}

function inspected(element: Element, gathered?: Gathered): Inspected {
  const { role, name, password } = describe(element);
  const subject = { role, name, password: password || undefined };
  const kinds = { isFrame: element.matches('iframe, frame'), isCanvas: element.localName === 'canvas', isPasswordInput: element.matches('input[type=password]') };
  const effect = effectOf(element);
  // A link that leads to another page takes no fields along.
  const values = gathered && !(effect.leaves && element.closest('[href]')) ? valuesAround(element, gathered) : undefined;
  return { id: idOf(element), subject, label: label(element), effect, values, ...kinds };
}

export function inspect(id: number, gathered?: Gathered): Inspected {
  outliveRedraw(id);
  return inspected(sameElement(id), gathered);
}

/** Undefined if nothing but the page itself has the focus. */
export function inspectFocus(gathered?: Gathered): Inspected | undefined {
  const active = activeElement();
  return active && (active !== document.body || document.body.isContentEditable) ? inspected(active, gathered) : undefined;
}

export function controlAround(element: Element): Element | undefined {
  for (let at: Element | null | undefined = element; at; at = parentOf(at)) {
    if (at.matches(CONTROLS)) return at;
  }
  return undefined;
}

/** What lies at a point of the viewport and, for an iframe, where that is inside it. */
export function inspectPoint(point: Point, gathered?: Gathered): Inspected & { inner: Point } {
  const hit = elementAt(point.x, point.y);
  if (!hit) throw new Refusal('invalid_step', 'that point is outside the page; take a screenshot and use its coordinates');
  if (!hit.matches('iframe, frame')) return { ...inspected(controlAround(hit) ?? hit, gathered), inner: point };
  return { ...inspected(hit), inner: intoFrame(frameBox(hit), point) };
}

export function isShown(id: number): boolean {
  outliveRedraw(id);
  const element = elementOf(id);
  return element !== undefined && isVisible(surfaceOf(element));
}

/** Whether a checkbox, radio button or switch is on, or partly on; undefined if the element is none of them. */
export function checkedState(id: number): boolean | 'mixed' | undefined {
  const element = liveElement(id);
  const toggles = 'input[type=checkbox], input[type=radio], [aria-checked], [aria-pressed]';
  const inside = element.querySelectorAll(toggles);
  const control = element instanceof HTMLLabelElement ? element.control : inside.length === 1 ? inside[0] : undefined;
  const toggle = element.matches(toggles) ? element : control;
  if (!toggle?.matches(toggles)) return undefined;
  if (toggle instanceof HTMLInputElement) return toggle.indeterminate && toggle.type === 'checkbox' ? 'mixed' : toggle.checked;
  const state = toggle.ariaChecked ?? toggle.ariaPressed;
  return state === 'mixed' ? state : state === 'true';
}

export function becomesChecked(id: number, wanted: boolean, ms: number): Promise<boolean> {
  // A list may drop the row that was ticked.
  return patiently(ms, () => !elementOf(id) || checkedState(id) === wanted);
}
