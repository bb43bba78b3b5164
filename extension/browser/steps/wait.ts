import { Failure, tolerate } from '../failure';
import type { Tab } from '../tab';
import { Ambiguous, Missing, whyNotGone, inEveryFrame, placed, refIn, resolveTarget } from '../target';
import { expect } from './expect';
import { Skipped } from './optional';
import type { StepRun } from './run';

const DEFAULT_WAIT_SECONDS = 15;
const MAX_WAIT_SECONDS = 300;
/** A target with a selector, or with a role and a name. */
const TARGET_SYNTAX = /^(css=|exact=|[a-z]+ ".*"$)/;

export async function showsText(tab: Tab, text: string): Promise<boolean> {
  const frames = await inEveryFrame(tab, (frame) => tab.frames.call(frame, 'showsText', text));
  return frames.some(({ value }) => value);
}

async function showsTarget(tab: Tab, target: string, within?: string): Promise<boolean> {
  try {
    const { frame, id } = await resolveTarget(tab, target, undefined, within);
    return await tab.frames.call(frame, 'isShown', id);
  } catch (error) {
    if (error instanceof Missing || error instanceof Ambiguous) return error instanceof Ambiguous;
    throw error;
  }
}

export async function wait(run: StepRun): Promise<string> {
  if (run.action.expect) return expect(run, run.action.expect);
  const { tab } = run;
  const { deadlines } = tab.boundary;
  const { text, target, gone } = run.step;
  const seconds = Math.min(run.step.seconds || DEFAULT_WAIT_SECONDS, MAX_WAIT_SECONDS);
  await run.announce();
  // What the page requests meanwhile is its own doing.
  tab.activity.endStep();
  if (!text && !target && !gone) {
    await tab.waits.pause(seconds * 1000);
    return `waited ${seconds} s`;
  }
  const remains = (it: string): Promise<boolean> => (refIn(it) || TARGET_SYNTAX.test(it) ? showsTarget(tab, it) : showsText(tab, it));
  const absent = `${placed(run.step)} did not appear`;
  const unmet = async (): Promise<string> => {
    if (text && !(await showsText(tab, text))) return `${JSON.stringify(text)} did not appear`;
    if (target && !(await showsTarget(tab, target, run.step.in))) return absent;
    return gone ? whyNotGone(tab, JSON.stringify(gone), () => remains(gone), 'did not go') : '';
  };
  for (const deadline = deadlines.now() + seconds * 1000; ; await run.nextChange()) {
    const problem = await unmet().catch(tolerate('gone', 'unscriptable'));
    if (problem === '') break;
    if (deadlines.now() >= deadline && run.step.optional && problem === absent) throw new Skipped(run.step);
    if (deadlines.now() >= deadline) throw new Failure('unmet', `${problem ?? 'the page could not be read'} within ${seconds} s; check the page, or wait again with more seconds`);
  }
  await run.settle(undefined);
  return text || target ? `${target ?? JSON.stringify(text)} is shown` : `${JSON.stringify(gone)} is gone`;
}
