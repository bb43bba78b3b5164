import { Failure, Interrupted } from '../failure';
import type { Frame } from '../frames';
import { addressOf } from '../guard/reading';
import { parseChord } from '../keys';
import type { Found } from '../target';
import { aimAt } from './pointer';
import type { StepRun } from './run';

interface Focus {
  frame: Frame;
  target?: Found;
}

/** The frame that keys go to, and its focused element. */
async function keyboardFocus(run: StepRun): Promise<Focus> {
  const { frames } = run.tab;
  for (let frame = await frames.top(); ; ) {
    const active = await frames.call(frame, 'inspectFocus', run.gathered);
    if (!active) return { frame };
    const child = active.isFrame ? await frames.child(frame, active.id) : undefined;
    if (!child) return { frame, target: run.found(frame, active) };
    frame = child;
  }
}

/** Names where the focus is now, if that is not where it was. */
function movedTo(now: Focus, was: Focus): string | undefined {
  if (now.frame.documentId !== was.frame.documentId) return 'another frame';
  return now.target?.subject.ref === was.target?.subject.ref ? undefined : (now.target?.label ?? 'the page');
}

/** Presses a key that is to be pressed again, and gives the reason if it must not be. */
async function pressAndCheck(run: StepRun, key: string, first: Focus): Promise<Failure | undefined> {
  try {
    await run.tab.input.press(key);
    // Many widgets move their focus or their choice only in the next frame.
    await run.tab.frames.call(first.frame, 'nextFrame');
    const now = await keyboardFocus(run);
    // The step was allowed for one frame, and a key that presses a control for that control alone.
    const presses = ['Enter', ' '].includes(parseChord(key).key.key);
    const moved = movedTo(presses ? now : { ...now, target: first.target }, first);
    return moved ? new Failure('target_changed', `the focus moved to ${moved}; check the page`) : undefined;
  } catch (error) {
    if (error instanceof Interrupted && (error.kind === 'dialog' || error.kind === 'gone')) return error;
    throw error;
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
    const moved = movedTo(now, { frame, target });
    if (moved) throw new Failure('target_changed', `the focus moved to ${moved} before ${key} was pressed; give the step a target`);
  }
  if (key.toLowerCase() !== 'tab') await tab.frames.call(frame, 'forgetTyped');
  const count = step.count || 1;
  const noteFor = (times: string): string => `pressed ${key}${count > 1 ? ` ${times} times` : ''}${target ? ` in ${target.label}` : ''}`;
  const note = noteFor(`${count}`);
  // One gesture, since a step that a pause had parted would be run again from its first press.
  await tab.input.gesture(async () => {
    const first = count > 1 ? await keyboardFocus(run) : undefined;
    for (let pressed = 1; pressed <= count; pressed++) {
      run.claim = pressed < count ? noteFor(`${pressed} of ${count}`) : note;
      const soFar = run.claim;
      if (pressed === count || !first) return tab.input.press(key);
      const hindrance = await pressAndCheck(run, key, first);
      if (hindrance) throw new Failure(hindrance.reason, `${soFar}, and stopped: ${hindrance.message}`);
    }
  });
  await run.settle(frame);
  return note;
}
