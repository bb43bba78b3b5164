import type { FailureReason } from '../../bridge/protocol/wire';

/** Thrown in a page when something cannot be done. It reaches the Hub as a Failure. */
export class Refusal extends Error {
  constructor(
    readonly reason: FailureReason,
    message: string,
  ) {
    super(message);
  }
}
