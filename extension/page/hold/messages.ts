// What hold.js and the Hub say to each other.
import type { Decision, Outgoing } from '../../../bridge/protocol/wire';
import type { Press } from '../presses';
import type { Cause } from './causes';

/** The function with which the script calls the Hub, and the key of the symbol under which the Hub calls it. */
export const HOLD_NAME = 'tabhandWrites';

export type Sending = Omit<Outgoing, 'page' | 'untouched' | 'habitual'>;

export interface Arming {
  type: 'arm';
  holds: boolean;
  words: string[];
  /** Names the BroadcastChannel by which a document reaches its workers once the debugger has gone. */
  channel: string;
}

/** What the page began at or after the Unix time `since` is the person's. */
export interface Lifting {
  type: 'lift';
  since: number;
}

export type ToPage = Arming | Lifting | { type: 'answer'; id: string; decision: Decision };

export interface PageAsk {
  type: 'ask';
  id: string;
  sending: Sending;
  /** The timer that sent it, if one did. */
  timer?: Cause;
  /** The page's latest press, by which the Hub knows a write of the person's before it has heard that they took over. */
  press?: Press;
}

/** `gone` is a write that the page gave up on. `late` says whether input may yet lead to one. */
export type FromPage = PageAsk | { type: 'gone'; id: string } | { type: 'late'; late: boolean };
