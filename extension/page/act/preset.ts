// Lists, dates and sliders have no text to insert, and stepping through them by key would show the
// page every value on the way. So the value is set silently, and arrow keys then step away from it or
// onto it, with only the event for the wanted value let through: one trusted change.
import { Refusal } from '../refusal';
import { activeElement, contains, describe, idOf, label, match } from '../see';
import { liveElement } from './inspect';

const LISTED_OPTIONS = 20;
const MUTE_LIFE_MS = 10_000;
const FORMATS: Record<string, string> = {
  date: '2031-03-14',
  'datetime-local': '2031-03-14T09:30',
  month: '2031-03',
  week: '2031-W11',
  time: '09:30',
  color: '#3366ff',
};

const tidy = (text: string): string => text.replace(/\s+/g, ' ').trim().toLowerCase();

/** The name that tells an option from those of the same text in other groups. */
function fullName(option: HTMLOptionElement): string {
  const group = option.closest('optgroup')?.label;
  return group ? `${group} > ${option.label}` : option.label;
}

/** The shortest name that chooses this option and no other. */
function ownName(select: HTMLSelectElement, option: HTMLOptionElement): string {
  const chooses = (name: string): boolean => optionsNamed(select, name).every(({ value }) => value === option.value);
  return [option.label, fullName(option)].find(chooses) ?? option.value;
}

function optionsNamed(select: HTMLSelectElement, wanted: string): HTMLOptionElement[] {
  const options = [...select.options];
  const tests: ((option: HTMLOptionElement) => boolean)[] = [
    (option) => option.label === wanted,
    (option) => option.value === wanted,
    (option) => tidy(option.label) === tidy(wanted),
    (option) => tidy(fullName(option)) === tidy(wanted),
    (option) => wanted !== '' && tidy(option.label).includes(tidy(wanted)),
  ];
  const found = tests.map((test) => options.filter(test)).find((hits) => hits.length > 0) ?? [];
  // Lists repeat their popular entries at the top.
  return found.every(({ value }) => value === found[0]?.value) ? found.slice(0, 1) : found;
}

function optionNamed(select: HTMLSelectElement, wanted: string): HTMLOptionElement {
  const found = optionsNamed(select, wanted);
  const [option] = found;
  if (option && found.length === 1) {
    if (option.matches(':disabled')) throw new Refusal('target_disabled', `option ${JSON.stringify(option.label)} is disabled; choose another`);
    return option;
  }
  const choices = option ? found : [...select.options];
  const names = choices.slice(0, LISTED_OPTIONS).map((one) => JSON.stringify(ownName(select, one))).join(', ');
  const more = choices.length > LISTED_OPTIONS ? ` and ${choices.length - LISTED_OPTIONS} more` : '';
  throw new Refusal(option ? 'target_ambiguous' : 'target_missing', `${label(select)} has ${option ? 'several options like' : 'no option'} ${JSON.stringify(wanted)}; choose from ${names}${more}`);
}

interface Plan {
  field: HTMLInputElement | HTMLSelectElement;
  /** The value as a person would read it. */
  shown: string;
  holds: () => boolean;
  set: () => void;
  /** Sets the starting point, and gives the keys that lead from it to the value. */
  approach: () => string[];
}

function planSelect(field: HTMLSelectElement, wanted: string): Plan {
  const several = field.multiple && optionsNamed(field, wanted).length === 0;
  const chosen = (several ? wanted.split(',') : [wanted]).map((one) => optionNamed(field, several ? one.trim() : one));
  const options = [...field.options];
  return {
    field,
    shown: chosen.map((option) => (optionsNamed(field, option.label).length > 1 ? fullName(option) : option.label)).join(', '),
    holds: () => field.selectedOptions.length === chosen.length && chosen.every(({ value }) => [...field.selectedOptions].some((one) => one.value === value)),
    set: () => {
      field.selectedIndex = -1;
      for (const option of chosen) option.selected = true;
    },
    approach: () => {
      const index = chosen[0]?.index ?? 0;
      // On macOS an arrow key opens the list instead of moving in it.
      if (field.multiple || options.length < 2 || navigator.userAgent.includes('Macintosh')) return [];
      field.selectedIndex = index > 0 ? index - 1 : 1;
      return [index > 0 ? 'ArrowDown' : 'ArrowUp'];
    },
  };
}

function planInput(field: HTMLInputElement, wanted: string): Plan {
  if (field.readOnly) throw new Refusal('target_disabled', `${label(field)} is read-only; use the control that sets it`);
  const trial = field.cloneNode() as HTMLInputElement;
  trial.value = wanted.trim();
  const { value } = trial;
  if (field.type === 'range' && Number(value) !== Number(wanted)) {
    throw new Refusal('input_rejected', `${label(field)} cannot be ${JSON.stringify(wanted)}; the nearest value is ${value}`);
  }
  if (field.type === 'color' ? value !== tidy(wanted) : wanted !== '' && value === '') {
    throw new Refusal('input_rejected', `${label(field)} does not take ${JSON.stringify(wanted)}; write it like ${FORMATS[field.type]}`);
  }
  const set = (): void => void (field.value = value);
  const approach = (): string[] => {
    if (field.type === 'color' || value === '') return [];
    set();
    return field.type === 'range' && Number(value) === Number(field.max || 100) ? ['ArrowDown', 'ArrowUp'] : ['ArrowUp', 'ArrowDown'];
  };
  return { field, shown: value, holds: () => field.value === value, set, approach };
}

export class Presets {
  private pending: { plan: Plan; heard: boolean; muting: AbortController } | undefined;
  private offeredBefore = new Set<Element>();

  /** Gives the keys to press before `finish`. */
  readonly begin = (id: number, wanted: string): string[] => {
    const field = liveElement(id);
    const plan = field instanceof HTMLSelectElement ? planSelect(field, wanted) : planInput(field as HTMLInputElement, wanted);
    const pending = { plan, heard: plan.holds(), muting: new AbortController() };
    this.pending = pending;
    plan.field.focus({ preventScroll: true });
    if (pending.heard || activeElement() !== field || !document.hasFocus()) return [];
    let passing = false;
    const mute = (event: Event): void => {
      if (event.target !== field) return;
      // The page may rewrite the value on input; the change that follows belongs with it.
      if (event.type === 'input') passing = plan.holds();
      if (passing) pending.heard = true;
      else event.stopImmediatePropagation();
    };
    const signal = AbortSignal.any([pending.muting.signal, AbortSignal.timeout(MUTE_LIFE_MS)]);
    for (const type of ['input', 'change']) field.getRootNode().addEventListener(type, mute, { capture: true, signal });
    return plan.approach();
  };

  /** Falls back on scripted events if the keys did not do it, and gives the value as shown. */
  readonly finish = (): string => {
    if (!this.pending) throw new Refusal('target_changed', 'the page changed while the value was being set; take a snapshot');
    const { plan, heard, muting } = this.pending;
    this.pending = undefined;
    muting.abort();
    if (!heard) {
      plan.set();
      plan.field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
      plan.field.dispatchEvent(new Event('change', { bubbles: true }));
    }
    if (plan.field.isConnected && !plan.holds()) {
      throw new Refusal('input_rejected', `${label(plan.field)} was set to ${JSON.stringify(plan.shown)}, but the page changed it to ${JSON.stringify(plan.field.value)}; check the page`);
    }
    return plan.shown;
  };

  /** The entry of a custom list. Before the list is `opened`, it notes the look-alikes elsewhere on the page. */
  readonly customOption = (id: number, wanted: string, opened: boolean): number | undefined => {
    const list = liveElement(id);
    const entries = ['option', 'menuitem', 'menuitemradio', 'menuitemcheckbox', 'treeitem', 'radio'].flatMap((role) => match(`${role} ${JSON.stringify(wanted)}`).elements);
    const found = [...new Set([...entries, ...match(wanted).elements])].filter((one) => one !== list && !one.closest('select'));
    if (!opened) this.offeredBefore = new Set(found);
    const owned = [list, ...(list.ariaControlsElements ?? [])];
    const fitting = found.filter((one) => !this.offeredBefore.has(one) || (entries.includes(one) && owned.some((owner) => contains(owner, one))));
    const exact = fitting.filter((one) => tidy(describe(one).name) === tidy(wanted));
    // The same text in two groups is two entries.
    if (new Set(exact.flatMap((one) => one.closest('[role=group]') ?? [])).size > 1) return undefined;
    const option = exact[0] ?? (fitting.length === 1 ? fitting[0] : undefined);
    return option && idOf(option);
  };
}
