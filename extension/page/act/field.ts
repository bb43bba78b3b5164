// Readies a field for typing, and reads it back.
import { Refusal } from '../refusal';
import { activeElement, contains, drawnEditorOf, elementOf, idOf, isPassword, isVisible, label, valueOf } from '../see';
import { boxesFrom, roomInBox } from './boxes';
import { liveElement, sameElement } from './inspect';
import { onlyPlace, proseOf, rangeIn } from './passage';
import { screenOf, screenText } from './terminal';
import { eventually, nextFrame, patiently } from '../timing';

const TEXT_TYPES = new Set(['text', 'search', 'email', 'url', 'tel', 'password', 'number']);
const PRESET_TYPES = new Set(['date', 'datetime-local', 'month', 'week', 'time', 'range', 'color']);
const FOCUS_WAIT_MS = 1500;

type TextControl = HTMLInputElement | HTMLTextAreaElement;

/** `preset` fields take a whole value, such as a date. An `opener` turns into a field, or focuses one, when clicked. */
export type FieldKind = 'text' | 'editor' | 'preset' | 'select' | 'slider' | 'opener';

export interface Focused {
  id: number;
  kind: 'text' | 'editor' | 'terminal';
  /** The content before typing, or what a terminal showed. */
  before: string;
  password: boolean;
  /** The caret could not be placed by script, or the editor may keep one of its own. */
  needsEndKey: boolean;
  /** An editor that draws its own text, and of a long one only the lines in view. */
  drawn?: boolean;
  /** -1 if there is no limit. */
  maxLength: number;
  /** If it may be one of a row of boxes, how many characters it takes before the focus can move on. */
  room?: number;
  /** A block inside a larger editor. */
  block?: boolean;
}

function isTextControl(element: Element): element is TextControl {
  return element instanceof HTMLTextAreaElement || (element instanceof HTMLInputElement && TEXT_TYPES.has(element.type));
}

function kindOf(element: Element): FieldKind | undefined {
  if (drawnEditorOf(element)) return 'editor';
  if (isTextControl(element)) return 'text';
  if (element instanceof HTMLInputElement) return PRESET_TYPES.has(element.type) ? 'preset' : undefined;
  if (element instanceof HTMLSelectElement) return 'select';
  if (element.role === 'slider' && !element.querySelector('input[type=range]')) return 'slider';
  return element instanceof HTMLElement && element.isContentEditable ? 'editor' : undefined;
}

/** A slider that draws itself keeps its range input out of sight. */
const isOffered = (field: Element): boolean => kindOf(field) !== undefined && (isVisible(field) || (field.matches('[type=range]') && field.checkVisibility()));

/** The field that a target stands for: itself, a label's control, or the only one inside it. */
export function fieldFor(id: number): { id: number; kind: FieldKind | undefined } {
  const element = sameElement(id);
  const inside = (): Element[] => [...element.querySelectorAll('input, textarea, select, [contenteditable], [role=slider]')].filter(isOffered);
  const fields = kindOf(element) ? [element] : element instanceof HTMLLabelElement && element.control ? [element.control] : inside();
  const field = fields.length === 1 ? fields[0] : undefined;
  if (field) return { id: idOf(field), kind: kindOf(field) };
  // Clicking one of these to see whether a field appears would set off whatever it does.
  const acts = element.matches('a[href], button:not([role=combobox]), input, [role=link], [role=checkbox], [role=menuitem]');
  return { id, kind: acts ? undefined : 'opener' };
}

function contentOf(field: Element): string {
  if (drawnEditorOf(field)) return valueOf(field);
  return isTextControl(field) ? field.value : (field as HTMLElement).innerText.replace(/[\u200b\ufeff]/g, '').replace(/\n+$/, '');
}

function typable(element: Element | null | undefined): element is HTMLElement {
  if (!element) return false;
  return isTextControl(element) ? !element.readOnly : kindOf(element) === 'editor';
}

function placeCaret(field: HTMLElement, append: boolean): Focused {
  const focused = { id: idOf(field), before: contentOf(field), password: false, needsEndKey: false, maxLength: -1 };
  if (screenOf(field)) return { ...focused, kind: 'terminal', before: screenText(field) };
  // Its field holds a scrap of the text at most, so only keys can move its caret.
  if (drawnEditorOf(field)) return { ...focused, kind: 'editor', needsEndKey: append, drawn: true };
  if (!isTextControl(field)) {
    getSelection()?.selectAllChildren(field);
    getSelection()?.collapseToEnd();
    return { ...focused, kind: 'editor', needsEndKey: append, block: field !== activeElement() };
  }
  // Email and number fields have no selection range.
  const needsEndKey = append && field.selectionStart === null;
  if (!append) field.select();
  else if (!needsEndKey) field.setSelectionRange(field.value.length, field.value.length);
  return { ...focused, kind: 'text', password: isPassword(field), needsEndKey, maxLength: field.maxLength, room: roomInBox(field) };
}

/** Focuses a field by script and places the caret. Undefined means that it takes a click. */
export async function focusField(id: number, append: boolean): Promise<Focused | undefined> {
  const field = liveElement(id) as HTMLElement;
  field.focus({ preventScroll: true });
  if (activeElement() !== field || !typable(field)) return undefined;
  const focused = placeCaret(field, append);
  // Editors learn of the caret from selectionchange, which comes later.
  if (focused.kind === 'editor') await nextFrame();
  return focused;
}

/** Places the caret in the field that a click on `id` has focused. */
export async function takeFocused(id: number, append: boolean): Promise<Focused> {
  if (!(await patiently(FOCUS_WAIT_MS, () => document.hasFocus() && typable(activeElement())))) {
    const element = elementOf(id);
    const why = element && isTextControl(element) && element.readOnly ? 'is read-only' : 'was clicked, but no text field took the focus';
    throw new Refusal('target_unfit', `${element ? label(element) : 'the target'} ${why}; choose a field that takes text`);
  }
  const active = activeElement() as HTMLElement;
  const target = elementOf(id);
  // Within one large editor, the target is the block that was meant.
  const focused = placeCaret(target && typable(target) && contains(active, target) ? target : active, append);
  await nextFrame();
  return focused;
}

export function blurActive(): void {
  (activeElement() as HTMLElement | null)?.blur();
}

export function focusOn(id: number): void {
  const element = liveElement(id) as HTMLElement;
  element.focus({ preventScroll: true });
  const active = activeElement();
  if (!active || !(contains(element, active) || (element.isContentEditable && contains(active, element)))) {
    throw new Refusal('target_unfit', `${label(element)} cannot take the keyboard focus; click it, then press the key with no target`);
  }
}

/** Selects a block inside a larger editor, where select-all would take too much. Gives false for a whole editor. */
export function selectBlock(id: number): boolean {
  const field = liveElement(id);
  if (field === activeElement()) return false;
  getSelection()?.selectAllChildren(field);
  return true;
}

/** What stands before and after the passage that was selected. If none could be, the whole text must be typed again. */
export interface Around {
  head: string;
  tail: string;
  selected: boolean;
}

/** Selects the one place where the focused field holds a passage. */
export async function selectPassage(id: number, passage: string): Promise<Around> {
  const field = liveElement(id);
  const prose = isTextControl(field) ? undefined : proseOf(field);
  const text = prose?.text ?? contentOf(field);
  const [from, to] = onlyPlace(field, text, passage);
  const around = { head: text.slice(0, from), tail: text.slice(to) };
  if (isTextControl(field) && field.selectionStart !== null) {
    field.setSelectionRange(from, to);
    return { ...around, selected: true };
  }
  const range = prose && rangeIn(prose, from, to);
  if (!range) return { ...around, selected: false };
  getSelection()?.setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
  await nextFrame();
  return { ...around, selected: true };
}

/** A field's text as `selectPassage` reads it; undefined if the page has removed the field. */
export function passageText(id: number): string | undefined {
  const field = elementOf(id);
  return field && (isTextControl(field) ? field.value : proseOf(field).text);
}

/** Editors build their own structure from a paste, where inserted text would lose its line breaks. */
export function paste(text: string, html?: string): boolean {
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  if (html) clipboardData.setData('text/html', html);
  const handled = !activeElement()?.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true }));
  return handled || (!!html && document.execCommand('insertHTML', false, html));
}

export interface ReadBack {
  /** Undefined if the page has replaced the field and nothing took its place. */
  value?: string;
  /** What it and the fields after it hold, if the focus has left it, as it does in boxes for a one-time code. */
  boxes?: string[];
  /** The text that a row of boxes received, whether or not they still hold it. */
  received?: string;
}

/** Reads a field, giving the page `ms` to arrive at `expected`. */
export async function readBack(id: number, expected: string, ms: number): Promise<ReadBack> {
  const read = (): string | undefined => {
    const active = activeElement();
    const field = elementOf(id) ?? (typable(active) ? active : undefined);
    return field && contentOf(field);
  };
  await eventually(ms, () => read() === expected);
  const [field, active] = [elementOf(id), activeElement()];
  return { value: read(), boxes: field && active !== field ? boxesFrom(field).map(({ value }) => value) : undefined };
}

/** The text around an editor, since a paste can spread over new blocks beside it. */
export function textAround(id: number): string {
  const field = elementOf(id);
  return `${field ? contentOf(field) : ''}\n${document.body.innerText}`;
}
