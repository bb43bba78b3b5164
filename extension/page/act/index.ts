import { guardCalls } from '../guard';
import type { Gathered } from '../guard/values';
import { Ring } from '../marker';
import { elementOf, pinOf, showsText, signs } from '../see';
import { type AimOptions, aim, aimThrough, middleOf } from './aim';
import { blurActive, fieldFor, focusField, focusOn, paste, readBack, selectBlock, takeFocused, textAround } from './field';
import { isFileInput, upload } from './files';
import { matchTarget, visibleFrames } from './find';
import { ForeignFrames } from './foreign';
import type { Point } from './geometry';
import { PressGuard } from './guard';
import { Hails, hailParent } from './hail';
import { becomesChecked, checkedState, inspect, inspectFocus, inspectPoint, isShown, liveElement } from './inspect';
import { listensForKeys } from './keys';
import { Presets } from './preset';
import { frameBoxOf, reveal, revealPoint, scroll, viewportMiddle } from './scroll';
import { nextFrame, tookFrames } from '../timing';
import { Watcher } from './watch';

/** The in-page half of acting. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- the inferred type is the API
export function actCalls() {
  const hails = new Hails();
  const foreign = new ForeignFrames();
  const guard = new PressGuard();
  const watcher = new Watcher();
  const presets = new Presets();
  const ring = new Ring();

  /** The last call before input: checks the element, finds its point and starts watching. */
  const takeAim = async (id: number, options: AimOptions & { guarded?: boolean } = {}): Promise<Point> => {
    const point = await aim(id, { ...options, careful: options.careful || watcher.stirring });
    watcher.start(elementOf(id));
    if (options.guarded) guard.arm(id, point);
    return point;
  };

  return {
    ...guardCalls(),
    ...{ hailParent, expectHails: hails.expect, hailFrom: hails.from, visibleFrames },
    ...{ removeForeignFrames: foreign.remove, unmuteFocus: foreign.unmuteFocus },
    ...{ matchTarget, inspect, inspectFocus, inspectPoint, isShown, showsText, checkedState, becomesChecked },
    ...{ signs, pin: (id: number) => pinOf(liveElement(id)) },
    ...{ aim: takeAim, aimThrough, middleOf, pointerArrived: guard.pointerArrived, dragBegan: guard.dragBegan, disarm: guard.disarm },
    ...{ takeFocused, blurActive, focusOn, selectBlock, paste, listensForKeys, textAround },
    ...{ finishPreset: presets.finish, customOption: presets.customOption },
    ...{ scroll, reveal, revealPoint, viewportMiddle, frameBoxOf, isFileInput, upload },
    ...{ nextFrame, nextChange: watcher.nextChange, calm: watcher.calm, quiet: watcher.quiet, reaction: watcher.reaction },

    watch: (near?: number) => watcher.start(near === undefined ? undefined : elementOf(near)),

    showsPdf: () => document.contentType === 'application/pdf',
    ...{ showMarker: ring.show, hideMarker: ring.hide },
    standDown: () => {
      guard.standDown();
      watcher.stop();
      ring.hide();
    },

    ignoreChanges: () => watcher.ignoreChanges(),
    forgetTyped: () => watcher.typed.forget(),

    readBack: async (...args: Parameters<typeof readBack>) => {
      const read = await readBack(...args);
      const field = elementOf(args[0]);
      if (field) watcher.typed.remember(field);
      return read;
    },

    // A round trip costs more than the work in it, so the calls of every typing step travel together.
    // An aim that had to wait ends its call, since the step may have been cut off meanwhile.
    inspectField: (id: number, gathered?: Gathered) => ({ ...inspect(id, gathered), field: fieldFor(id) }),
    aimAndFocus: async (id: number, append: boolean, aimed: boolean) => {
      if (!aimed && (await tookFrames(() => takeAim(id)))) return 'aimed' as const;
      const focused = await focusField(id, append);
      return focused && { ...focused, listened: focused.kind === 'editor' || listensForKeys(focused.id) };
    },
    aimAndPreset: async (id: number, value: string, aimed: boolean) => {
      // A list that a widget draws for itself hides the real one, which still takes the value.
      if (!isShown(id)) watcher.start(elementOf(id));
      else if (!aimed && (await tookFrames(() => takeAim(id)))) return 'aimed' as const;
      return presets.begin(id, value);
    },
  };
}
