import type { Protocol } from 'devtools-protocol';
import type { Point } from '../../page/act/geometry';
import { Failure } from '../failure';
import type { Tab } from '../tab';
import type { Found } from '../target';
import { aimAt, aimGuarded, toTop } from './pointer';
import type { StepRun } from './run';

/** Libraries start a drag only once the pointer has moved some pixels. */
const START_DISTANCES_PX = [4, 12, 20];
const GLIDE_MOVES = 5;
const INTERCEPT_WAIT_MS = 1000;

function between(from: Point, to: Point, fraction: number): Point {
  return { x: from.x + (to.x - from.x) * fraction, y: from.y + (to.y - from.y) * fraction };
}

async function middleOf(tab: Tab, { frame, id }: Found): Promise<Point> {
  return toTop(tab, frame, await tab.frames.call(frame, 'middleOf', id));
}

/** Drags with the pointer. If the page starts an HTML5 drag, the browser hands it over and it goes on as drag events. */
export async function drag(run: StepRun): Promise<string> {
  const { tab, step } = run;
  const { input, cdp, frames } = tab;
  const source = await run.find(step.target);
  const goal = await run.find(step.to);
  if (run.tracer) run.tracer.trace.to = await run.tracer.pin(goal);
  await run.announce(source);
  const heading = await aimAt(tab, goal, { lenient: true });
  const start = await aimGuarded(tab, source);
  const note = `dragged ${source.label} to ${goal.label}`;

  let data: Protocol.Input.DragData | undefined;
  const stopListening = cdp.on('Input.dragIntercepted', (event) => (data = event.data));
  await cdp.send('Input.setInterceptDrags', { enabled: true });
  let at = start;
  let held = false;
  try {
    await input.move(start);
    held = true;
    await input.down(start);
    const distance = Math.hypot(heading.x - start.x, heading.y - start.y) || 1;
    for (const pixels of START_DISTANCES_PX) if (!data) await input.move((at = between(start, heading, Math.min(1, pixels / distance))), 'left');
    if (await frames.call(source.frame, 'dragBegan')) await tab.waits.until(INTERCEPT_WAIT_MS, () => data !== undefined);
    const landing = await frames.call(source.frame, 'disarm');
    if (landing.kind !== 'hit') throw new Failure('input_lost', `the press did not land on ${source.label}; take a snapshot and try again`);

    const [from, end] = [at, await middleOf(tab, goal)];
    if (data) await input.drag('dragEnter', from, data);
    // The last move is repeated, for lists that make room only once the pointer has arrived.
    for (let move = 1; move <= GLIDE_MOVES + 1; move++) {
      at = between(from, end, Math.min(1, move / GLIDE_MOVES));
      await (data ? input.drag('dragOver', at, data) : input.move(at, 'left'));
    }
    await frames.call(goal.frame, 'nextFrame');
    run.claim = note;
    held = false;
    await (data ? input.drag('drop', end, data) : input.up(end));
  } finally {
    stopListening();
    if (held) await (data ? input.drag('dragCancel', at, data) : input.up(start)).catch(() => undefined);
    cdp.post('Input.setInterceptDrags', { enabled: false });
  }
  const { dropped, changed } = await run.settle(goal.frame);
  if (data && dropped === false) throw new Failure('input_rejected', `${goal.label} did not accept the drop of ${source.label}; check the page, and drag to the area that takes it`);
  if (!data && changed === false && !tab.activity.stirred && !source.isCanvas) throw new Failure('input_rejected', `${note}, but the page did not change; look for a handle to drag, or another place to drop`);
  return note;
}
