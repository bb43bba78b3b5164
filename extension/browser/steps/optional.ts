import type { Step } from '../../../bridge/protocol/wire';
import { Failure } from '../failure';
import { placed } from '../target';

/** Ends an optional step whose target is absent. The batch goes on. */
export class Skipped extends Error {
  constructor(step: Step) {
    super(`skipped ${step.do}: ${placed(step)} is not there`);
  }
}

/** A target that is ambiguous, covered or changed is there, and fails even an optional step. */
export const isAbsence = (error: unknown): boolean => error instanceof Failure && error.reason === 'target_missing';
