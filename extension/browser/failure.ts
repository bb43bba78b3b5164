import type { FailureReason } from '../../bridge/protocol/wire';

/** A step or look that could not be done. Code reads the reason, and a model the message: what was seen, and what to do next. */
export class Failure extends Error {
  constructor(
    readonly reason: FailureReason,
    message: string,
  ) {
    super(message);
  }
}

/** What cut a wait short. `gone` is a document that navigated away; `unscriptable` one that extensions may not read. */
export type Cause = 'dialog' | 'crashed' | 'closed' | 'detached' | 'timeout' | 'gone' | 'unscriptable' | 'stopped';

const REASONS: Record<Cause, FailureReason> = {
  dialog: 'dialog_open',
  crashed: 'page_crashed',
  closed: 'tab_closed',
  detached: 'detached',
  timeout: 'page_timeout',
  gone: 'page_replaced',
  unscriptable: 'unscriptable',
  stopped: 'stopped',
};

const ADVICE: Record<Cause, string> = {
  dialog: 'a dialog blocks the page; answer it with a dialog step',
  crashed: 'the page crashed; check its state before repeating anything',
  closed: 'the tab was closed; navigate or switch to another tab',
  detached: 'the browser ended control of the tab; take a snapshot to check its state',
  timeout: 'the page did not respond; take a snapshot, or reload it',
  gone: 'the page changed to a new document; take a snapshot',
  unscriptable: 'the browser lets no extension read this page; navigate to another',
  stopped: 'the task was stopped',
};

/** A wait on the browser that ended without its answer. */
export class Interrupted extends Failure {
  constructor(
    readonly kind: Cause,
    message = ADVICE[kind],
  ) {
    super(REASONS[kind], message);
  }
}

export function interruptedBy(error: unknown, ...kinds: Cause[]): error is Interrupted {
  return error instanceof Interrupted && kinds.includes(error.kind);
}

/** A catch handler that swallows only the given interruptions. */
export function tolerate(...kinds: Cause[]): (error: unknown) => undefined {
  return (error) => {
    if (interruptedBy(error, ...kinds)) return undefined;
    throw error;
  };
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
