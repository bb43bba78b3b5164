// Reads a slider that is made of ARIA attributes.
import { Refusal } from '../refusal';
import { label } from '../see';
import { patiently } from '../timing';
import { liveElement } from './inspect';

const MOVE_WAIT_MS = 250;

export interface SliderState {
  now: number;
  /** Undefined if the page does not say. */
  min?: number;
  max?: number;
}

const numberIn = (text: string | null): number | undefined => (text?.trim() && Number.isFinite(Number(text)) ? Number(text) : undefined);

/** With `from`, the slider is first given a moment to leave that value. */
export async function sliderState(id: number, from?: number): Promise<SliderState> {
  const slider = liveElement(id);
  if (from !== undefined) await patiently(MOVE_WAIT_MS, () => numberIn(slider.ariaValueNow) !== from);
  const now = numberIn(slider.ariaValueNow);
  if (now === undefined) throw new Refusal('target_unfit', `${label(slider)} does not tell its value; drag it with dx, or press arrow keys in it`);
  return { now, min: numberIn(slider.ariaValueMin), max: numberIn(slider.ariaValueMax) };
}
