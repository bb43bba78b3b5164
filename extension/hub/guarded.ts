import type { Action, Step, Verb } from '../../bridge/protocol/wire';
import { Failure } from '../browser/failure';
import { perform } from '../browser/steps';
import { type Cut, INTERRUPTED_UNSENT, type Ending } from '../browser/steps/cut';
import type { Permit } from '../browser/steps/run';
import type { Tabs } from '../browser/tabs';

/** These put nothing into a page, and submit nothing from it. */
const INERT: Verb[] = ['navigate', 'back', 'forward', 'reload', 'tab', 'wait', 'scroll', 'hover'];

const MEANT_FOR_LOST_PAGE = 'not run, because the page that it was meant for is lost; look at the page as it is now, then decide again';
const UNSENT: Ending = { ok: false, paused: true, note: INTERRUPTED_UNSENT };

const opensPage = (step: Step): boolean => step.do === 'navigate' || Boolean(step.open);

/** Performs a step, unless its page has been lost, and gives an ending that holds through a crash or a lost connection. */
export async function performGuarded(tabs: Tabs, action: Action, last: boolean, permit: Permit, cut: Cut, turn: AbortSignal): ReturnType<typeof perform> {
  const { step } = action;
  const inert = INERT.includes(step.do);
  const isOrphan = (): boolean => tabs.setback === 'lost' && !opensPage(step);
  const leave = { given: false };
  const guardedPermit: Permit = async (announcement, portray) => {
    if (isOrphan()) throw new Failure(MEANT_FOR_LOST_PAGE);
    const verdict = await permit(announcement, portray);
    leave.given = true;
    if (opensPage(step)) tabs.setback = undefined;
    if (tabs.current && !inert) tabs.current.provenance.edited = true;
    return verdict;
  };
  const { ending, messages } = await perform(tabs, action, last, guardedPermit, cut);
  if (!leave.given && turn.aborted) return { ending: UNSENT, messages };
  if (!leave.given && !ending.paused && isOrphan()) return { ending: { ok: false, note: MEANT_FOR_LOST_PAGE }, messages };
  // The input arrived, but the page may have died before it sent anything on.
  if (ending.ok && !inert && tabs.current?.crashed) return { ending: { ok: false, unknown: true, note: `${ending.note}, with unknown effect: the page crashed` }, messages };
  return { ending, messages };
}
