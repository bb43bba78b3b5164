import type { Direction } from '../../page/act/scroll';
import { Failure } from '../failure';
import { aimAt } from './pointer';
import type { StepRun } from './run';

const WHEEL_PX = 500;
const WHEEL: Record<Direction, [number, number]> = { up: [0, -1], top: [0, -1], down: [0, 1], bottom: [0, 1], left: [-1, 0], right: [1, 0] };

function isDirection(word: string): word is Direction {
  return Object.hasOwn(WHEEL, word);
}

export async function scroll(run: StepRun): Promise<string> {
  const { tab, step } = run;
  const direction = step.direction?.toLowerCase() || (step.target ? undefined : 'down');
  if (direction !== undefined && !isDirection(direction)) throw new Failure('invalid_step', `${JSON.stringify(direction)} is not a direction; use ${Object.keys(WHEEL).join(', ')}`);
  const target = step.target ? await run.find(step.target) : undefined;
  await run.announce(target);
  const inner = target?.subject.role === 'iframe' && direction ? await tab.frames.child(target.frame, target.id) : undefined;
  const frame = inner ?? target?.frame ?? (await tab.frames.top());
  const id = inner ? undefined : target?.id;
  const what = target?.label ?? 'the page';
  await tab.frames.call(frame, 'watch', id);
  if (!direction) {
    if (target) await tab.frames.call(frame, 'reveal', target.id);
    await run.settle(frame, 0);
    return `scrolled ${what} into view`;
  }

  const scrolled = await tab.frames.call(frame, 'scroll', id, direction);
  if (scrolled) {
    // Endless lists fetch more once their end is in view.
    await run.settle(frame, scrolled.percent === 100 ? undefined : 0);
    return scrolled.moved ? `scrolled ${what} ${direction}, to ${scrolled.percent}%` : `${what} is already at its end in that direction`;
  }
  // Maps, grids and slide decks have no scroll bar, and follow the wheel themselves.
  const point = target ? await aimAt(tab, target, { lenient: true }) : await tab.frames.call(frame, 'viewportMiddle');
  const [across, down] = WHEEL[direction];
  await tab.input.wheel(point, across * WHEEL_PX, down * WHEEL_PX);
  await run.settle(frame, 0);
  return `${what} has no scroll bar; turned the wheel ${direction} over it`;
}
