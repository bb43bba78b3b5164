import { VERBS } from '../../../bridge/protocol/wire';
import { interruptedBy } from '../failure';
import { Withheld } from '../input';
import type { Tabs } from '../tabs';
import { type StepEnd, failed, paused } from './end';
import type { StepRun } from './run';

/** A step that can be run again after the pause. */
export const NOT_RUN = paused('stopped', 'not done: the task was paused first');

/** The note of a step that ended while it waited for permission. */
export const INTERRUPTED_UNSENT = 'not done: the task was interrupted before any input was sent';

/**
 * A pause's hold on one order. No further gesture begins. A step whose input is out is left to see what
 * came of it, so that its outcome is as sure as any other.
 */
export class Cut {
  private readonly control = new AbortController();
  private run: StepRun | undefined;
  private allowed = false;
  private entriesBefore = 0;

  constructor(private readonly tabs: Tabs) {}

  get signal(): AbortSignal {
    return this.control.signal;
  }

  get made(): boolean {
    return this.signal.aborted;
  }

  /** A step has permission to act, and has not ended. */
  get acting(): boolean {
    return this.allowed;
  }

  /** Whether the order, once cut, can do nothing more to the page. */
  get certain(): boolean {
    const { run } = this;
    if (!run || !this.allowed) return true;
    if (run.claim === undefined || !run.tab.input.still) return false;
    return run.confirmed || !VERBS[run.step.do].scripted || (run.tab.activity.stirred && run.tab.activity.navigating);
  }

  make(): void {
    this.control.abort();
    if (!this.run || !this.allowed) return;
    this.run.tab.input.withheld = true;
    if (this.run.step.do === 'wait') this.tabs.halt();
  }

  follow(run: StepRun): void {
    this.run = run;
    this.entriesBefore = run.tab.input.entries;
  }

  /** The step has permission to act. */
  allow(): void {
    this.allowed = true;
  }

  stepEnded(): void {
    if (this.run) this.run.tab.input.withheld = false;
    this.run = undefined;
    this.allowed = false;
  }

  /** How the step ends, if it is the cut that ended it. */
  endFor(error: unknown): StepEnd | undefined {
    if (!this.made) return undefined;
    const { run } = this;
    if (!run || !this.allowed) return NOT_RUN;
    const unsent = error instanceof Withheld || (run.claim === undefined && interruptedBy(error, 'stopped', 'detached'));
    if (!unsent) return undefined;
    // Any other step that stops short of its last gesture starts from a clean slate when it is run again.
    if (!run.adds) return NOT_RUN;
    if (run.claim !== undefined) return failed('stopped', 'the text was added, but the task was paused before Enter; press Enter if it is still wanted');
    if (run.tab.input.entries === this.entriesBefore) return NOT_RUN;
    return failed('stopped', 'the task was paused while the text was being added; read the field, and add only what is missing');
  }
}
