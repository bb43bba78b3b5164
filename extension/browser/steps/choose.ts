import { Failure, tolerate } from '../failure';
import type { Found } from '../target';
import { afterOpening, aimAt, clickOn } from './pointer';
import type { StepRun } from './run';
import { slide } from './slide';

const OPTION_WAIT_MS = 1500;

/** Sets a native list, date or slider, and gives the note. */
export async function preset(run: StepRun, field: Found, value: string): Promise<string> {
  const { tab } = run;
  const { frame, id } = field;
  // Only the Hub can follow a point up through the frames around it.
  if (frame.owner && (await tab.frames.call(frame, 'isShown', id))) await aimAt(tab, field);
  const noteFor = (shown: string): string => `set ${field.label} to ${JSON.stringify(shown)}`;
  // One gesture, because the field holds a neighbouring value until the last key.
  await run.aimAndAct(async (aimed) => {
    const keys = await tab.frames.call(frame, 'aimAndPreset', id, value, aimed);
    if (keys === 'aimed') return keys;
    run.claim = noteFor(value);
    for (const key of keys) await tab.input.press(key);
    return undefined;
  });
  return noteFor((await tab.frames.call(frame, 'finishPreset').catch(tolerate('gone'))) ?? value);
}

async function awaitOption(run: StepRun, list: Found, value: string, ms: number): Promise<number | undefined> {
  for (const left = run.tab.boundary.deadlines.countdown(ms); ; await run.nextChange()) {
    const id = await run.tab.frames.call(list.frame, 'customOption', list.id, value, true);
    if (id !== undefined || (await left()) <= 0) return id;
  }
}

/** Opens a list that the page draws itself, filters it if it is typed into, and clicks the entry. */
async function chooseCustom(run: StepRun, list: Found, value: string, typable: boolean): Promise<string> {
  const { frames, input } = run.tab;
  let id = await frames.call(list.frame, 'customOption', list.id, value, false);
  if (id === undefined) {
    await clickOn(run, list);
    id = await afterOpening(list, async () => {
      await run.settle(list.frame, 0);
      return awaitOption(run, list, value, typable ? 0 : OPTION_WAIT_MS);
    });
  }
  if (id === undefined && typable) {
    await frames.call(list.frame, 'takeFocused', list.id, false);
    await input.type([...value]);
    await run.settle(list.frame, 0);
    id = await awaitOption(run, list, value, OPTION_WAIT_MS);
  }
  if (id === undefined) throw new Failure('target_missing', `clicked ${list.label}, but no single entry matches ${JSON.stringify(value)}; click the one you want`);
  const option = run.found(list.frame, await frames.call(list.frame, 'inspect', id));
  const note = `chose ${option.label} in ${list.label}`;
  await clickOn(run, option, note, { phrase: '' });
  await run.settle(list.frame);
  await frames.call(list.frame, 'acceptNewName', list.id).catch(tolerate('gone', 'unscriptable'));
  return note;
}

export async function select(run: StepRun): Promise<string> {
  const value = run.step.value ?? '';
  const { target, id, kind } = await run.findField(run.step.target);
  if (!kind && target.effect.leaves) throw new Failure('target_unfit', `${target.label} is no list: it follows a link or submits a form, so it was not clicked; choose the list, or use a click step`);
  await run.announce(target);
  if (kind !== 'select' && kind !== 'preset' && kind !== 'slider') return chooseCustom(run, kind === 'text' ? { ...target, id } : target, value, kind === 'text');
  const note = await (kind === 'slider' ? slide : preset)(run, { ...target, id }, value);
  run.confirm(note);
  await run.settleLightly(target.frame);
  return note;
}
