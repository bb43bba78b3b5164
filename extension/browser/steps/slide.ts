import { Failure } from '../failure';
import type { Found } from '../target';
import { aimAt, clickOn } from './pointer';
import type { StepRun } from './run';

const ARROWS = ['ArrowRight', 'ArrowLeft', 'ArrowUp', 'ArrowDown'];
const OPPOSITES: Record<string, string> = { ArrowRight: 'ArrowLeft', ArrowLeft: 'ArrowRight', ArrowUp: 'ArrowDown', ArrowDown: 'ArrowUp' };
/** Page keys are tried for a way of more steps than this. */
const LONG_WAY = 20;
const MAX_PRESSES = 400;
/** Steps such as 0.1 do not add up exactly. */
const ROUNDING = 1e-9;

/** Moves an ARIA slider to a value with its keys, learning from each press what the key does. Gives the note. */
export async function slide(run: StepRun, slider: Found, value: string): Promise<string> {
  const { tab } = run;
  const { frame, id, label } = slider;
  const wanted = value.trim() === '' ? NaN : Number(value.replace(/%\s*$/, ''));
  const { min = -Infinity, max = Infinity, now: first } = await tab.frames.call(frame, 'sliderState', id);
  if (!(wanted >= min && wanted <= max)) {
    throw new Failure('input_rejected', `${label} cannot be ${JSON.stringify(value)}; give a number${Number.isFinite(max - min) ? ` from ${min} to ${max}` : ''}`);
  }
  // Only a click moves the browser's focus into a cross-site frame for certain.
  await (frame.owner ? clickOn(run, slider) : aimAt(tab, slider));
  await tab.frames.call(frame, 'focusOn', id);

  let now = frame.owner ? (await tab.frames.call(frame, 'sliderState', id)).now : first;
  let presses = 0;
  const way = (): number => (Math.abs(wanted - now) < ROUNDING ? 0 : wanted - now);
  /** Gives how far the key moved the slider. */
  const press = async (key: string): Promise<number> => {
    const from = now;
    presses++;
    await tab.input.press(key);
    run.claim = `moved ${label} towards ${wanted}`;
    ({ now } = await tab.frames.call(frame, 'sliderState', id, from));
    return now - from;
  };
  /** Presses a key for as long as that brings the slider nearer. */
  const repeat = async (key: string, stride: number): Promise<void> => {
    while (stride !== 0 && way() / stride > 0.5 && presses < MAX_PRESSES) stride = await press(key);
  };

  let [key, stride] = ['', 0];
  // A slider may run upwards or from right to left, and at its end one key of a pair does nothing.
  for (const arrow of way() > 0 ? ARROWS : ARROWS.map((one) => OPPOSITES[one] ?? one)) {
    if (stride === 0 && way() !== 0) [key, stride] = [arrow, await press(arrow)];
  }
  if (stride !== 0 && Math.abs(way() / stride) > LONG_WAY) {
    const page = way() > 0 ? 'PageUp' : 'PageDown';
    await repeat(page, await press(page));
  }
  await (way() * stride > 0 ? repeat(key, stride) : repeat(OPPOSITES[key] ?? key, -stride));
  if (way() === 0) return `set ${label} to ${wanted}`;
  if (stride === 0) throw new Failure('input_rejected', `${label} does not follow the arrow keys, and is still at ${now}; drag it with dx`);
  const why = presses < MAX_PRESSES ? 'its keys take it no nearer; give a value that it can have' : 'the way is too long for one step; repeat the step, or drag it with dx';
  throw new Failure('input_rejected', `moved ${label} to ${now}, not ${wanted}: ${why}`);
}
