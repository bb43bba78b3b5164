import { opensPage, sendsInput } from '../../bridge/protocol/verbs';
import type { Action } from '../../bridge/protocol/wire';
import { Failure } from '../browser/failure';
import { perform } from '../browser/steps';
import { type Cut, INTERRUPTED_UNSENT } from '../browser/steps/cut';
import { failed, paused, unknown } from '../browser/steps/end';
import type { Permit } from '../browser/steps/run';
import type { Tabs } from '../browser/tabs';

const MEANT_FOR_LOST_PAGE = 'not run, because the page that it was meant for is lost; look at the page as it is now, then decide again';
const UNSENT = paused('disconnected', INTERRUPTED_UNSENT);

/** Performs a step, unless its page has been lost, and gives an ending that holds through a crash or a lost connection. */
export async function performGuarded(tabs: Tabs, action: Action, last: boolean, permit: Permit, cut: Cut, turn: AbortSignal): ReturnType<typeof perform> {
  const { step } = action;
  const isOrphan = (): boolean => tabs.setback === 'lost' && !opensPage(step);
  const permission = { given: false };
  const guardedPermit: Permit = async (announcement, portray) => {
    if (isOrphan()) throw new Failure('page_lost', MEANT_FOR_LOST_PAGE);
    const verdict = await permit(announcement, portray);
    permission.given = true;
    if (opensPage(step)) tabs.setback = undefined;
    if (tabs.current && sendsInput(step)) tabs.current.provenance.edited = tabs.current.writes.touched = true;
    return verdict;
  };
  const { end, messages } = await perform(tabs, action, last, guardedPermit, cut);
  if (!permission.given && turn.aborted) return { end: UNSENT, messages };
  if (!permission.given && end.ending !== 'paused' && isOrphan()) return { end: failed('page_lost', MEANT_FOR_LOST_PAGE), messages };
  // The input arrived, but the page may have died before it sent anything on.
  if (end.ending === 'done' && !end.skipped && sendsInput(step) && tabs.current?.crashed) return { end: unknown('page_crashed', `${end.note}, with unknown effect: the page crashed`), messages };
  return { end, messages };
}
