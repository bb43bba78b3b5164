import type { Action, Verb } from '../../../bridge/protocol/wire';
import { Failure, Interrupted, interruptedBy, messageOf } from '../failure';
import { NO_ANSWER } from '../guard/permissions';
import type { Tabs } from '../tabs';
import { select } from './choose';
import type { Cut, Ending } from './cut';
import { drag } from './drag';
import { press, type } from './keyboard';
import { answerDialog, manageTabs, navigate, reload, traverse } from './navigation';
import { check, click, hover } from './pointer';
import { type Message, type Permit, StepRun } from './run';
import { scroll } from './scroll';
import { NAVIGATING } from './trace';
import { upload } from './upload';
import { wait } from './wait';

/** Each verb resolves its target, announces itself, acts, waits for the page and gives its note. */
const VERBS: Record<Verb, (run: StepRun) => Promise<string>> = {
  ...{ navigate, reload, click, hover, type, select, check, press, scroll, drag, upload, wait },
  back: (run) => traverse(run, 'back'),
  forward: (run) => traverse(run, 'forward'),
  dialog: answerDialog,
  tab: manageTabs,
};

/** These give a page no input. A reload is not among them, since it may send a form again. */
const INPUTLESS: Verb[] = ['navigate', 'back', 'forward', 'tab', 'wait', 'hover', 'scroll'];

/** Carries out one action in the task's current tab. It never throws. */
export async function perform(tabs: Tabs, action: Action, last: boolean, permit: Permit, cut: Cut): Promise<{ ending: Ending; messages: Message[] }> {
  let run: StepRun | undefined;
  let ending: Ending;
  let entriesBefore = 0;
  try {
    // A tab that cannot be controlled must still be possible to leave.
    const leaving = action.step.do === 'tab' && !tabs.current?.cancelledByPerson ? tabs.current : undefined;
    run = new StepRun(tabs, leaving ?? (await tabs.ready()), action, last, permit);
    entriesBefore = run.tab.input.entries;
    cut.follow(run);
    ending = { ok: true, note: await VERBS[action.step.do](run) };
  } catch (error) {
    ending = cut.endingFor(error) ?? (await endingFor(error, run));
  }
  const refusal = run?.end();
  // A crash may cut a chain of redirects anywhere, so the site may or may not have acted.
  const cutByCrash = refusal === NO_ANSWER;
  if (refusal) ending = { ok: false, unknown: cutByCrash || undefined, note: `${attempted(run)} was blocked: ${refusal}` };
  cut.stepEnded();
  if (run) {
    tabs.aftermath.note(run, NAVIGATING.includes(run.step.do));
    // A fault in the recording must not cost the step its outcome.
    if (ending.ok && !cut.made) await run.tracer?.end().catch(() => undefined);
    const sent = !ending.ok && !ending.unknown && !ending.paused && sentInput(run, entriesBefore);
    ending = { ...ending, sent: sent || undefined, barred: run.barred || (Boolean(refusal) && !cutByCrash) || undefined, trace: run.tracer?.trace };
  }
  return { ending, messages: run?.messages ?? [] };
}

/** Whether the page got input that it would get a second time if the step were run again. */
function sentInput(run: StepRun, entriesBefore: number): boolean {
  const { step } = run;
  if (INPUTLESS.includes(step.do)) return false;
  return run.claim !== undefined || run.clicked || (step.append === true && run.tab.input.entries > entriesBefore);
}

function attempted(run: StepRun | undefined): string {
  return run?.claim === undefined || NAVIGATING.includes(run.step.do) ? 'the page' : `${run.claim}, but the page that it led to`;
}

/** The browser's PDF viewer is another extension's frame, so its arrival ends the debugger. */
async function arrivedAtPdf({ activity, frames }: StepRun['tab']): Promise<boolean> {
  const top = await frames.top().catch(() => undefined);
  if (!top || !activity.stirred || top.url.replace(/#.*/, '') !== activity.incoming.url) return false;
  return frames.call(top, 'showsPdf').catch(() => false);
}

async function endingFor(error: unknown, run: StepRun | undefined): Promise<Ending> {
  if (error instanceof Failure && !(error instanceof Interrupted)) return { ok: false, note: error.message };
  if (run && interruptedBy(error, 'timeout')) await run.tab.endIfHung();
  // The debugger's end is reported just before the tab's.
  if (run && interruptedBy(error, 'detached')) await chrome.tabs.get(run.tab.chromeId).catch(() => run.tabs.removed(run.tab.chromeId));
  const cause = error instanceof Interrupted ? error.message : `the extension hit a fault (${messageOf(error)}); take a snapshot to check the page`;
  if (run?.claim === undefined) return { ok: false, note: cause };
  if (run.tab.dialog?.kind === 'beforeunload') return { ok: true, note: `${run.step.do} is held up: the page asks before it is left` };
  if (run.confirmed || run.tab.closed || interruptedBy(error, 'dialog', 'gone')) return { ok: true, note: run.claim };
  if (interruptedBy(error, 'detached') && (await arrivedAtPdf(run.tab))) return { ok: true, note: run.claim };
  return { ok: false, unknown: true, note: `${run.claim}, with unknown effect: ${cause}` };
}
