// Follows input through the page's timers, since a step's write can come seconds after the step.
import { INPUT_EVENT } from '../act/probe';
import type { Press } from '../presses';

/** What the page starts this soon after input is that input's doing. */
const REACTION_MS = 1000;
/** Input can lead to a write by ways that cannot be followed, such as a database's callback. */
const GRACE_MS = 300;
/** How long after input a timer that it set is waited for, and how long one that repeats. */
const LATEST_MS = 12_000;
const LATEST_REPEAT_MS = 6000;
/** A timer that beats faster than this is a clock or an animation. */
const SHORTEST_BEAT_MS = 250;
/** Libraries send a request this many promise callbacks after they were called, at most. */
const MICROTASKS = 30;

/** Why a timer runs: the page's own reasons, or the input at a Unix time. */
export interface Cause {
  input?: number;
  repeats: boolean;
  beats: boolean;
  /** The timer's delay. */
  ms?: number;
}

export class Causes {
  /** The timer whose callback is running. */
  timer: Cause | undefined;
  press: Press | undefined;
  /** When the latest input came, whoever gave it. */
  inputAt = -Infinity;

  private reactsUntil = 0;
  /** The timers that may yet lead to a write, and until when each counts. */
  private readonly due = new Map<unknown, number>();
  private readonly later = setTimeout.bind(globalThis);
  private readonly timeout = AbortSignal.timeout.bind(AbortSignal);
  private reviewing = false;
  private late = false;

  /** `onLate` hears when a write becomes possible with no more input, and when that is over. */
  constructor(
    private readonly onLate: (late: boolean) => void,
    private readonly onPress: (press: Press) => void,
  ) {
    const signs = 'document' in globalThis ? ['pointerdown', 'keydown', 'click', 'drop', INPUT_EVENT] : ['message'];
    for (const sign of signs) addEventListener(sign, (event) => this.noteInput(event), { capture: true, passive: true });
    // A frame of the same origin shares the activation of the one that got the input.
    if ('document' in globalThis) addEventListener('message', (event) => event.source !== window && navigator.userActivation.isActive && this.carryOn(Date.now()), true);
    for (const name of ['setTimeout', 'setInterval'] as const) this.followSetting(name);
    for (const name of ['clearTimeout', 'clearInterval'] as const) {
      globalThis[name] = new Proxy(globalThis[name], { apply: (clear, self, args: [unknown]) => (this.settle(args[0]), Reflect.apply(clear, self, args) as void) });
    }
  }

  /** When the input came that the running code follows from, if any did. */
  get input(): number | undefined {
    return this.timer ? this.timer.input : Date.now() < this.reactsUntil ? this.inputAt : undefined;
  }

  /** Lays what the page does next, such as trying a refused write again, to an earlier input. */
  blame(input: number): void {
    this.run({ input, repeats: true, beats: false }, () => undefined);
  }

  /** Says that a write may come, until the returned function is called. */
  expect(): () => void {
    const key = {};
    this.await(key, Date.now() + LATEST_MS);
    return () => this.settle(key);
  }

  /** Carries the present input over a request, if there is one. The returned function is called when that is answered. */
  overRequest(): (() => void) | undefined {
    const { input } = this;
    if (input === undefined || Date.now() > input + LATEST_REPEAT_MS) return undefined;
    const key = {};
    this.await(key, input + LATEST_REPEAT_MS);
    return () => {
      if (this.due.has(key)) this.carryOn(input);
      this.settle(key);
    };
  }

  /** Says again how things stand, to a Hub that may not have heard. */
  recap(): void {
    this.press = undefined;
    if (this.late) this.onLate(true);
  }

  private carryOn(input: number): void {
    if (this.reactsUntil === Infinity) return;
    this.inputAt = Math.max(this.inputAt, input);
    this.reactsUntil = Date.now() + REACTION_MS;
    this.await('input', Date.now() + GRACE_MS);
  }

  private noteInput(event: Event): void {
    if (!event.isTrusted && event.type !== INPUT_EVENT) return;
    if (event.type === 'pointerdown' || event.type === 'keydown') {
      const [before, age, after] = [Date.now(), performance.now() - event.timeStamp, Date.now()];
      const key = event instanceof KeyboardEvent ? event : undefined;
      if (!key || !['Control', 'Alt', 'Meta', 'Shift'].includes(key.key)) this.onPress((this.press = { what: key ? key.keyCode : 'pointer', from: before - age, to: after - age }));
    }
    this.inputAt = Date.now();
    if (this.reactsUntil === Infinity) return;
    // The handlers can take any time, as when they show a dialog.
    this.reactsUntil = Infinity;
    this.await('input', Date.now() + LATEST_MS);
    this.later(() => {
      this.reactsUntil = Date.now() + REACTION_MS;
      this.await('input', Date.now() + GRACE_MS);
    });
  }

  private followSetting(name: 'setTimeout' | 'setInterval'): void {
    const set = (native: typeof setTimeout, self: unknown, [callback, ms, ...rest]: unknown[]): unknown => {
      if (typeof callback !== 'function') return Reflect.apply(native, self, [callback, ms, ...rest]);
      const delay = Number(ms) || 0;
      const repeats = name === 'setInterval' || this.timer !== undefined;
      const { input } = this;
      const cause = { input, repeats, ms: delay, beats: input === undefined && repeats && (delay >= SHORTEST_BEAT_MS || this.timer?.beats === true) };
      const followed = (...args: unknown[]): void => {
        if (name === 'setTimeout') this.settle(id);
        this.run(cause, () => void Reflect.apply(callback, globalThis, args));
      };
      const id: unknown = Reflect.apply(native, self, [followed, ms, ...rest]);
      const handled = this.reactsUntil === Infinity && !this.timer ? Date.now() : input;
      // One timer that sets a longer one is how a page offers to undo.
      const until = (handled ?? -Infinity) + (name === 'setInterval' || this.timer?.repeats ? LATEST_REPEAT_MS : LATEST_MS);
      if (Date.now() + delay <= until) this.await(id, until);
      return id;
    };
    Reflect.set(globalThis, name, new Proxy(globalThis[name], { apply: set }));
  }

  private run(cause: Cause, work: () => void): void {
    this.timer = cause;
    let left = MICROTASKS;
    const tick = (): void => {
      if (this.timer !== cause) return;
      if (left-- > 0) queueMicrotask(tick);
      else this.timer = undefined;
    };
    queueMicrotask(tick);
    work();
  }

  private await(key: unknown, until: number): void {
    this.due.set(key, until);
    this.review();
  }

  private settle(key: unknown): void {
    if (this.due.delete(key)) this.review();
  }

  /** It looks a moment later, since a timer that has fired often sets the next. */
  private review(): void {
    if (this.due.size > 0 && !this.late) this.onLate((this.late = true));
    if (this.reviewing) return;
    this.reviewing = true;
    const look = (): void => {
      for (const [key, until] of this.due) if (until <= Date.now()) this.due.delete(key);
      if (this.due.size > 0) return this.unseenLater(look);
      this.reviewing = false;
      if (this.late) this.onLate((this.late = false));
    };
    this.unseenLater(look);
  }

  /** Not by `setTimeout`, which a step would take for the page's reaction and wait for. */
  private unseenLater(work: () => void): void {
    this.timeout(GRACE_MS / 3).addEventListener('abort', work);
  }
}
