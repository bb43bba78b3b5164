import type { AimOptions } from '../../page/act/aim';
import type { Point } from '../../page/act/geometry';
import { Failure, interruptedBy, tolerate } from '../failure';
import type { Frame } from '../frames';
import type { Button } from '../input';
import type { Tab } from '../tab';
import { type Found, refIn } from '../target';
import type { StepRun } from './run';

/** A press that the guard swallowed reached nothing, so it can safely be aimed again. */
const PRESS_ATTEMPTS = 3;
const FRAME_ARRIVAL_MS = 4000;
const TOGGLES = ['checkbox', 'radio', 'switch'];
const MAX_CLICKS = 3;
const CHECK_WAIT_MS = 1000;

/** Carries a point of a frame up into the top frame's viewport. */
export async function toTop(tab: Tab, frame: Frame, point: Point): Promise<Point> {
  for (let owner = frame.owner; owner; owner = owner.frame.owner) point = await tab.frames.call(owner.frame, 'aimThrough', owner.id, point);
  return point;
}

/** Runs the checks before input, and gives a point that hits the target. */
export async function aimAt(tab: Tab, { frame, id }: Found, options: AimOptions & { guarded?: boolean } = {}): Promise<Point> {
  return toTop(tab, frame, await tab.frames.call(frame, 'aim', id, options));
}

/** Aims with the press guard armed. The browser learns late where frames lie, so in one the pointer must be seen to arrive. */
export async function aimGuarded(tab: Tab, target: Found, options: AimOptions = {}): Promise<Point> {
  for (let attempt = 1, left = tab.boundary.deadlines.countdown(FRAME_ARRIVAL_MS); ; attempt++) {
    const point = await aimAt(tab, target, { careful: attempt > 1, ...options, guarded: true });
    if (!target.frame.owner) return point;
    await tab.input.move(point);
    if (await tab.frames.call(target.frame, 'pointerArrived')) return point;
    if (attempt > PRESS_ATTEMPTS && (await left()) <= 0) throw new Failure('input_lost', `the pointer does not reach ${target.label} in its frame; take a screenshot to see why`);
  }
}

interface Clicking extends Pick<AimOptions, 'phrase'> {
  button?: Button;
  count?: number;
}

/** The words by which a target names its element; none for a ref or a selector. */
function phraseIn(target: string): string {
  if (refIn(target) || target.startsWith('css=')) return '';
  const quoted = /^(?:exact=)?[a-z-]*\s*["“'](.*?)["”'](?: in ".*")?$/s.exec(target.trim())?.[1];
  return quoted?.replace(/\\(["\\])/g, '$1') ?? target;
}

/** Clicks an element and proves that the click landed on it. `claim` is the step's note if this click is its work. */
export async function clickOn(run: StepRun, target: Found, claim?: string, { button = 'left', count = 1, phrase }: Clicking = {}): Promise<void> {
  const { tab } = run;
  for (let attempt = 1; ; attempt++) {
    const point = await aimGuarded(tab, target, { careful: attempt > 1, phrase });
    const { clicked } = run;
    run.claim = claim;
    run.clicked = true;
    const cut = await tab.input.click(point, button, count).catch((error: unknown) => {
      if (interruptedBy(error, 'detached')) return error;
      throw error;
    });
    // A document that has gone was replaced by the click.
    const landing = await tab.frames.call(target.frame, 'disarm').catch(tolerate('gone', 'unscriptable'));
    if (cut) {
      // Another extension's frame can end the debugger in mid-click. The guard knows how far the click got.
      if (landing?.kind !== 'unheard' && !(landing?.kind === 'hit' && landing.released)) throw cut;
      await tab.wake();
      if (landing.kind === 'unheard' && attempt < PRESS_ATTEMPTS) continue;
    }
    if (!landing || landing.kind === 'hit') return;
    if (landing.kind === 'unheard') throw new Failure('input_lost', `a click was sent to ${target.label}, but the page showed no sign of getting it; check the page before trying again`);
    if (landing.kind === 'slipped') throw new Failure('input_lost', `${target.label} moved away between press and release, so it may have got no click; check the page, then click it again`);
    run.claim = undefined;
    run.clicked = clicked;
    if (attempt === PRESS_ATTEMPTS) throw new Failure('target_covered', `${target.label} was not clicked: ${landing.cover} kept coming under the pointer; close or use that first`);
  }
}

/** Runs what follows a click that was only meant to open something. If that fails, the note still owns up to the click. */
export async function afterOpening<T>(opener: Found, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof Failure) || interruptedBy(error, 'stopped', 'timeout', 'detached')) throw error;
    throw new Failure(error.reason, `clicked ${opener.label}, but ${error.message}`);
  }
}

/** Where in the viewport the step's x and y lie, which are pixels of the latest screenshot. */
export async function pointInView({ tab, step }: StepRun, mayScroll: boolean): Promise<Point> {
  const [x, y] = [step.x ?? 0, step.y ?? 0];
  const area = tab.lastPicture;
  return area ? tab.frames.call(await tab.frames.top(), 'revealPoint', { x: area.x + x / area.scale, y: area.y + y / area.scale }, mayScroll) : { x, y };
}

/** What lies at a point of the viewport. `inner` is that point in the target's own frame. */
interface Spot {
  target: Found;
  point: Point;
  inner: Point;
}

export async function foundAt(run: StepRun, point: Point): Promise<Spot> {
  const { tab } = run;
  let frame = await tab.frames.top();
  for (let inner = point; ; ) {
    const hit = await tab.frames.call(frame, 'inspectPoint', inner, run.gathered);
    const child = hit.isFrame ? await tab.frames.child(frame, hit.id) : undefined;
    if (!child) return { target: run.found(frame, hit), point, inner };
    [frame, inner] = [child, hit.inner];
  }
}

export async function announceCoordinates(run: StepRun): Promise<Spot & { where: string }> {
  const asked = await foundAt(run, await pointInView(run, true));
  await run.announce(asked.target);
  const { target, point, inner } = await foundAt(run, await pointInView(run, true));
  if (target.subject.ref !== asked.target.subject.ref) throw new Failure('target_changed', `${target.label} has taken the place of ${asked.target.label}; take a new screenshot`);
  await run.tab.frames.call(target.frame, 'watch', target.id);
  return { target, point, inner, where: `${target.label} at ${run.step.x},${run.step.y}` };
}

function buttonOf(name = 'left'): Button {
  if (name === 'left' || name === 'middle' || name === 'right') return name;
  throw new Failure('invalid_step', `${JSON.stringify(name)} is not a mouse button; use left, middle or right`);
}

export async function click(run: StepRun): Promise<string> {
  const { step, tab } = run;
  const button = buttonOf(step.button);
  const count = step.count || 1;
  if (count < 1 || count > MAX_CLICKS) throw new Failure('invalid_step', `count must be 1, 2 or 3; use several steps for more clicks`);
  const verb = `${['', 'double-', 'triple-'][count - 1]}${button === 'left' ? '' : `${button}-`}clicked`;
  const choosers = tab.choosers;
  let frame: Frame;
  let note: string;
  let toggle: { id: number; was: boolean } | undefined;
  if (step.target) {
    const target = await run.find(step.target);
    await run.announce(target);
    [frame, note] = [target.frame, `${verb} ${target.label}`];
    if (TOGGLES.includes(target.subject.role) && button === 'left' && count === 1) {
      const was = await tab.frames.call(frame, 'checkedState', target.id);
      if (typeof was === 'boolean' && !(was && target.subject.role === 'radio')) toggle = { id: target.id, was };
    }
    await clickOn(run, target, note, { button, count, phrase: phraseIn(step.target) });
  } else {
    const { target, point, where } = await announceCoordinates(run);
    [frame, note] = [target.frame, `${verb} ${where}`];
    run.claim = note;
    await tab.input.click(point, button, count);
  }
  const { changed } = await run.settle(frame);
  if (toggle && changed === false && !tab.activity.stirred && !(await tab.frames.call(frame, 'becomesChecked', toggle.id, !toggle.was, 0))) {
    throw new Failure('input_rejected', `${note}, but it is still ${toggle.was ? 'checked' : 'unchecked'} and nothing else changed; the page refuses it`);
  }
  return tab.choosers > choosers ? `${note}; it asks for a file, so use an upload step on it` : note;
}

export async function hover(run: StepRun): Promise<string> {
  const { step, tab } = run;
  if (!step.target) {
    const { target, point, where } = await announceCoordinates(run);
    await tab.input.move(point);
    await run.settle(target.frame);
    return `hovered over ${where}`;
  }
  const target = await run.find(step.target);
  await run.announce(target);
  const point = await aimAt(tab, target, { lenient: true, phrase: phraseIn(step.target) || undefined });
  // Menus that wait for intent want to see the pointer move within them.
  await tab.input.move({ x: point.x - 1, y: point.y });
  await tab.input.move(point);
  run.confirm(`hovered over ${target.label}`);
  await run.settle(target.frame);
  return `hovered over ${target.label}`;
}

export async function check(run: StepRun): Promise<string> {
  const { frames } = run.tab;
  const wanted = run.step.checked ?? true;
  const word = wanted ? 'checked' : 'unchecked';
  const target = await run.find(run.step.target, 'field');
  await run.announce(target);
  const state = await frames.call(target.frame, 'checkedState', target.id);
  if (state === undefined) throw new Failure('target_unfit', `${target.label} shows no checked state; use a click step`);
  if (state === wanted) return `${target.label} was already ${word}`;
  if (!wanted && target.subject.role === 'radio') throw new Failure('target_unfit', `${target.label} cannot be unchecked; check another of its group`);
  await clickOn(run, target, `${word} ${target.label}`);
  await run.settleLightly(target.frame);
  const took = await frames.call(target.frame, 'becomesChecked', target.id, wanted, CHECK_WAIT_MS).catch(tolerate('gone'));
  const advice = state === 'mixed' ? 'it was partly checked, so repeat the step' : 'see what the page says';
  if (took === false) throw new Failure('input_rejected', `clicked ${target.label}, but it is not ${word}; ${advice}`);
  return `${word} ${target.label}`;
}
