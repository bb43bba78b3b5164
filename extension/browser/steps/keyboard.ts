import type { Focused } from '../../page/act/field';
import { Failure, interruptedBy, tolerate } from '../failure';
import type { Frame } from '../frames';
import { addressOf } from '../guard/reading';
import { Withheld } from '../input';
import { parseChord } from '../keys';
import type { Found } from '../target';
import { preset } from './choose';
import { aimAt, clickOn } from './pointer';
import { compareTyped, missingLine } from './readback';
import type { StepRun } from './run';

/** Longer text is inserted whole, but for its last character. */
const MAX_KEYED_CHARACTERS = 120;
/** How long a page gets to put the typed text into its field. */
const READ_BACK_WAIT_MS = 50;
const PASTE_WAIT_MS = 300;
const FILL_ATTEMPTS = 3;
/** Suggestions come after a pause in typing. */
const SUGGESTION_GRACE_MS = 600;

const SECRET = /\{\{\s*secret\s*:/i;

/** A focused field and, if it is known already, whether scripts listen for its keys. */
type Ready = Focused & { listened?: boolean };

async function focus(run: StepRun, field: Found, opener: boolean): Promise<Ready> {
  const { tab } = run;
  const append = run.step.append ?? false;
  // Only a click moves the browser's focus into a cross-site frame for certain.
  if (!opener && !field.frame.owner) {
    const focused = await run.aimAndAct<Ready | undefined>((aimed) => tab.frames.call(field.frame, 'aimAndFocus', field.id, append, aimed));
    if (focused) return focused;
  }
  // Otherwise a click that focuses nothing would leave the text to whichever field had the focus.
  if (opener) await tab.frames.call(field.frame, 'blurActive');
  await clickOn(run, field);
  return tab.frames.call(field.frame, 'takeFocused', field.id, append);
}

/** The first use of a segmenter takes longer than typing a word, and ASCII needs none. */
function charactersOf(text: string): string[] {
  return /^\p{ASCII}*$/u.test(text) ? text.split('') : [...new Intl.Segmenter().segment(text)].map(({ segment }) => segment);
}

/** Puts the text in, and says whether the page could be listening to its keys. */
async function enter(run: StepRun, field: Found, focused: Ready, text: string): Promise<boolean> {
  const { tab, action, step } = run;
  const editor = focused.kind === 'editor';
  if (focused.needsEndKey && editor) await tab.input.selectAll();
  if (focused.needsEndKey) await tab.input.press(editor ? 'ArrowRight' : 'End');
  // An editor may hold more than its DOM shows, and some take select-all in an empty block to mean every block.
  if (editor && !step.append && (focused.before || focused.drawn)) {
    if (!(await tab.frames.call(field.frame, 'selectBlock', focused.id))) await tab.input.selectAll();
    await tab.frames.call(field.frame, 'nextFrame');
  }
  if (text === '') {
    if (!step.append && focused.before) await tab.input.press('Backspace');
    return false;
  }
  if (editor && (action.html || text.includes('\n'))) {
    if (!(await tab.frames.call(field.frame, 'paste', text, action.html))) await tab.input.insert(text);
    return false;
  }
  if (!editor && !(focused.listened ?? (await tab.frames.call(field.frame, 'listensForKeys', focused.id)))) {
    await tab.input.insert(text);
    return false;
  }
  // Keys would set off an editor's shortcuts and bracket pairing.
  const characters = charactersOf(text);
  const keyed = editor ? Number(/[\p{L}\p{N}]$/u.test(text)) : characters.length > MAX_KEYED_CHARACTERS ? 1 : characters.length;
  const bulk = characters.splice(0, characters.length - keyed).join('');
  if (bulk) await tab.input.insert(bulk);
  await tab.input.type(characters);
  return true;
}

/** Reads the field back. Gives what to add to the note, or fails if the text did not go in. */
async function verify(run: StepRun, field: Found, focused: Focused, text: string): Promise<string> {
  const { frames, boundary } = run.tab;
  const { html } = run.action;
  const pasted = focused.kind === 'editor' && !focused.drawn && (html || text.includes('\n'));
  const expected = run.step.append && !focused.drawn ? focused.before + text : text;
  for (const left = boundary.deadlines.countdown(pasted ? PASTE_WAIT_MS : READ_BACK_WAIT_MS); ; ) {
    if (pasted) {
      await frames.call(field.frame, 'calm');
      const missing = missingLine(await frames.call(field.frame, 'textAround', focused.id), text, html);
      if (missing === undefined) return '';
      if ((await left()) <= 0) throw new Failure('input_rejected', `pasted into ${field.label}, but the page does not show ${missing}; check the editor`);
    } else {
      const read = await frames.call(field.frame, 'readBack', focused.id, expected, READ_BACK_WAIT_MS);
      const { taken, remark } = compareTyped({ ...read, expected, replaced: run.step.append ? '' : focused.before, hidden: focused.password, maxLength: focused.maxLength, partial: focused.drawn });
      if (taken) return remark && `; ${remark}`;
      if ((await left()) <= 0) throw new Failure('input_rejected', `typed into ${field.label}, but ${remark}; check what the field accepts`);
    }
  }
}

/** Types into a text field or an editor, and gives the note. */
async function fill(run: StepRun, field: Found, text: string, opener = false): Promise<{ note: string; keyed: boolean }> {
  const attempt = async (): Promise<{ note: string; keyed: boolean }> => {
    const focused = await focus(run, field, opener);
    const keyed = await enter(run, field, focused, text);
    // A code field may submit itself on its last character.
    const remark = await verify(run, field, focused, text).catch(tolerate('gone'));
    return { note: `${text === '' ? 'cleared' : 'typed into'} ${field.label}${remark ?? ''}`, keyed };
  };
  for (let tries = 1; ; tries++) {
    try {
      return await attempt();
    } catch (error) {
      // A password manager's frame, shown when a field gains focus, ends the debugger. Replacing text is safe to redo.
      if (!interruptedBy(error, 'detached') || run.step.append || opener || tries === FILL_ATTEMPTS) throw error;
      await run.tab.wake().catch(tolerate('detached'));
    }
  }
}

/** Types a secret into the very field that the daemon was told of. No key carries it, since keys follow the focus. */
async function fillSecret(run: StepRun, field: Found, secret: string): Promise<{ note: string; keyed: boolean }> {
  const { frames, input } = run.tab;
  const focused = await focus(run, field, false);
  if (focused.needsEndKey) await input.press('End');
  if (input.withheld) throw new Withheld();
  await frames.call(field.frame, 'typeSecret', field.id, secret, field.subject.password ?? false).catch(tolerate('gone'));
  // Some forms enable their button only on a key.
  if (focused.listened ?? true) await input.press('End').catch(tolerate('detached'));
  await run.tab.wake();
  return { note: `typed into ${field.label}`, keyed: false };
}

export async function type(run: StepRun): Promise<string> {
  const { tab, step } = run;
  const text = (step.text ?? '').replace(/\r\n?/g, '\n');
  const { target, id, kind } = await run.findField(step.target);
  if (!kind) throw new Failure('target_unfit', `${target.label} takes no text; click it if it opens a field, then type into that`);
  const field = id === target.id ? target : run.found(target.frame, await tab.frames.call(target.frame, 'inspect', id, run.gathered));
  if (!run.action.literal && SECRET.test(text)) {
    if (kind !== 'text') throw new Failure('target_unfit', `${field.label} is not a plain text field, so it takes no secret; if it opens one, click it and type into that`);
    field.subject.password = field.isPasswordInput || undefined;
  }
  const { secret } = await run.announce(field);
  const whole = kind === 'preset' || kind === 'select';
  const { note, keyed } = secret ? await fillSecret(run, field, secret) : whole ? { note: await preset(run, field, text), keyed: false } : await fill(run, field, text, kind === 'opener');
  if (step.submit) {
    await Promise.all([tab.frames.call(field.frame, 'watch', field.id), tab.frames.call(field.frame, 'forgetTyped')]);
    run.claim = `${note} and pressed Enter`;
    await tab.input.press('Enter');
    await run.settle(field.frame);
    return run.claim;
  }
  run.confirm(note);
  if (run.last && keyed && ['combobox', 'searchbox'].includes(field.subject.role)) {
    await tab.frames.call(field.frame, 'ignoreChanges').catch(tolerate('gone'));
    await run.settle(field.frame, SUGGESTION_GRACE_MS);
  } else await run.settleLightly(field.frame);
  return note;
}

/** The frame that keys go to, and its focused element. */
async function keyboardFocus(run: StepRun): Promise<{ frame: Frame; target?: Found }> {
  const { frames } = run.tab;
  for (let frame = await frames.top(); ; ) {
    const active = await frames.call(frame, 'inspectFocus', run.gathered);
    if (!active) return { frame };
    const child = active.isFrame ? await frames.child(frame, active.id) : undefined;
    if (!child) return { frame, target: run.found(frame, active) };
    frame = child;
  }
}

export async function press(run: StepRun): Promise<string> {
  const { tab, step } = run;
  const key = step.key ?? '';
  parseChord(key);
  const named = step.target ? await run.find(step.target) : undefined;
  const { frame, target } = named ? { frame: named.frame, target: named } : await keyboardFocus(run);
  await run.announce(target, { url: await addressOf(tab, frame) });
  if (target && step.target) {
    await aimAt(tab, target);
    await tab.frames.call(frame, 'focusOn', target.id);
  } else {
    const [now] = await Promise.all([keyboardFocus(run), tab.frames.call(frame, 'watch', target?.id)]);
    const moved = now.frame.documentId !== frame.documentId || now.target?.subject.ref !== target?.subject.ref;
    if (moved) throw new Failure('target_changed', `the focus moved to ${now.frame.documentId === frame.documentId ? (now.target?.label ?? 'the page') : 'another frame'} before ${key} was pressed; give the step a target`);
  }
  if (key.toLowerCase() !== 'tab') await tab.frames.call(frame, 'forgetTyped');
  run.claim = `pressed ${key}${target ? ` in ${target.label}` : ''}`;
  await tab.input.press(key);
  await run.settle(frame);
  return run.claim;
}
