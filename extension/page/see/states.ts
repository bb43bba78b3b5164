/** What a control holds, and the state that it is in. */
import { classState } from './clues';
import { drawnEditorOf, drawnText } from './editors';
import { textOf } from './names';
import { isEditor } from './roles';
import { cut, tidy } from './text';
import { lineage } from './tree';

/** Of one length, so that not even a password's length leaves the page. */
export const MASK = '••••••••';
const MAX_MESSAGE = 160;

/** A password stays one after a "show password" button has changed its field's type. */
const passwordFields = new WeakSet<Element>();

export function isPassword(element: Element): boolean {
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return false;
  const drawnAsDots = !['', 'none'].includes(getComputedStyle(element).getPropertyValue('-webkit-text-security'));
  if (element.type === 'password' || element.autocomplete.endsWith('-password') || drawnAsDots) passwordFields.add(element);
  return passwordFields.has(element);
}

function inputValue(input: HTMLInputElement): string {
  if (input.type === 'file') return [...(input.files ?? [])].map((file) => file.name).join(', ');
  if (['checkbox', 'radio', 'submit', 'reset', 'button', 'image'].includes(input.type)) return '';
  return isPassword(input) && input.value ? MASK : input.value;
}

/** What a field shows. A password is masked. */
export function valueOf(element: Element): string {
  if (element instanceof HTMLInputElement) return inputValue(element);
  const editor = drawnEditorOf(element);
  if (editor) return drawnText(editor);
  if (element instanceof HTMLTextAreaElement) return isPassword(element) && element.value ? MASK : element.value;
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map((option) => option.label).join(', ');
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) {
    return element.hasAttribute('value') ? `${element.value} of ${element.max}` : '';
  }
  if (element instanceof HTMLElement && isEditor(element)) {
    return element.innerText.replace(/[\u200b\ufeff]/g, '').replace(/\u00a0/g, ' ').replace(/\n{2,}/g, '\n').trim();
  }
  const showsValue = ['combobox', 'textbox', 'searchbox', 'spinbutton'].includes(element.role ?? '');
  return element.ariaValueText ?? element.ariaValueNow ?? (showsValue ? textOf(element, { drawn: true }) : '');
}

export function isDisabled(element: Element): boolean {
  return lineage(element).some(
    (at) => at.ariaDisabled === 'true' || at.hasAttribute('inert') || (at.localName !== 'fieldset' && at.matches(':disabled')),
  );
}

function checkedState(element: Element): string | undefined {
  const native = element instanceof HTMLInputElement && (element.type === 'checkbox' || element.type === 'radio');
  const checked = native ? (element.indeterminate ? 'mixed' : String(element.checked)) : element.ariaChecked;
  if (!checked) return undefined;
  return checked === 'mixed' ? 'partly checked' : checked === 'true' ? 'checked' : 'unchecked';
}

function expandedState(element: Element): string | undefined {
  const details = element.localName === 'summary' ? element.parentElement : null;
  const expanded = details instanceof HTMLDetailsElement ? String(details.open) : element.ariaExpanded;
  if (!expanded) return undefined;
  return expanded === 'true' ? 'expanded' : 'collapsed';
}

function invalidState(element: Element): string | undefined {
  const native = 'validationMessage' in element && element.matches(':user-invalid');
  if (!native && element.ariaInvalid !== 'true') return undefined;
  const explained = element.ariaErrorMessageElements?.map((source) => textOf(source)).join(' ') ?? '';
  const message = native && !isPassword(element) ? String(element.validationMessage) : explained;
  return message ? `invalid: ${cut(tidy(message), MAX_MESSAGE)}` : 'invalid';
}

export function statesOf(element: Element): string[] {
  const current = element.ariaCurrent;
  const declared = [
    checkedState(element),
    expandedState(element),
    element.ariaSelected === 'true' && 'selected',
    element.ariaPressed === 'true' && 'pressed',
    current && current !== 'false' && 'current',
    element.matches(':disabled, [aria-disabled=true]') && 'disabled',
  ];
  const undeclared = !declared.some(Boolean) && !element.matches('input, textarea, select, [aria-selected], [aria-pressed]');
  return [
    ...declared,
    undeclared && classState(element),
    element.matches('[readonly], [aria-readonly=true]') && 'read-only',
    element.matches(':required, [aria-required=true]') && 'required',
    element.ariaBusy === 'true' && 'busy',
    element.getAttribute('draggable') === 'true' && 'draggable',
    isPassword(element) && 'password',
    invalidState(element),
  ].filter((state): state is string => Boolean(state));
}
