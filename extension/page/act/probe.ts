// A page's timers can be seen only from its own world. `stepProbe` runs there, and is asked by DOM events.

const PREFIX = 'tabhand-step-';

export const ASIDE_EVENT = `${PREFIX}aside`;
export const INPUT_EVENT = `${PREFIX}input`;

/** Its source is sent to the page's world, so it may use nothing from outside itself. */
function install(prefix: string): void {
  const LONGEST_TIMER_MS = 1000;
  /** Frameworks run their effects a moment after the event. */
  const REACTION_MS = 50;
  const [later, cancel] = [setTimeout, clearTimeout];
  const { Reflect: { apply }, CustomEvent: Signal, performance } = window;
  const fromStart = !document.documentElement;
  const pending = new Map<unknown, number>();
  let until = 0;
  /** The input's own handlers are still running, however long they take. */
  let handling = false;
  const reacting = (): boolean => handling || performance.now() < until;
  const aside = (detail: string): boolean => dispatchEvent(new Signal(`${prefix}aside`, { detail }));
  const answer = (question: string, holds: (detail: number) => unknown): void => {
    addEventListener(prefix + question, (event) => holds((event as CustomEvent<number>).detail) && event.preventDefault(), true);
  };
  answer('whole', () => fromStart);
  answer('begin', () => pending.clear());
  // A watch tells of each input just after this listener has heard it, and only steps are watched.
  let byPerson = false;
  for (const type of ['pointerdown', 'keydown']) addEventListener(type, ({ isTrusted }) => (byPerson ||= isTrusted), true);
  const personAsked = (): boolean => byPerson || (frameElement !== null && !parent.dispatchEvent(new Signal(`${prefix}person`, { cancelable: true })));
  answer('person', personAsked);
  answer('input', () => {
    byPerson = false;
    until = performance.now() + REACTION_MS;
    later(() => (handling = false));
    handling = true;
  });
  answer('timers', (longest) => [...pending.values()].some((delay) => delay <= longest));
  addEventListener('error', ({ message }) => reacting() && message && aside(`The page's script failed: ${message}`));

  window.setTimeout = new Proxy(later, {
    apply(target, self, args: [unknown, number?]) {
      const id: unknown = apply(target, self, args);
      const delay = Number(args[1]) || 0;
      if (reacting() && delay <= LONGEST_TIMER_MS) {
        pending.set(id, delay);
        later(() => pending.delete(id), delay);
      }
      return id;
    },
  });
  window.clearTimeout = new Proxy(cancel, {
    apply(target, self, args: [unknown]) {
      pending.delete(args[0]);
      apply(target, self, args);
    },
  });
  // The print dialog would open on the person's screen and freeze the page until they closed it.
  window.print = new Proxy(print, {
    apply: (target, self, args) => void (personAsked() ? apply(target, self, args) : aside('The page asked to print, which only the person can do.')),
  });
}

export const stepProbe = `(${install.toString()})(${JSON.stringify(PREFIX)})`;

function ask(question: string, detail = 0): boolean {
  return !dispatchEvent(new CustomEvent(PREFIX + question, { cancelable: true, detail }));
}

/** Whether the probes have been in this document since before its first script. */
export function probedFromStart(): boolean {
  return ask('whole');
}

export function forgetTimers(): void {
  ask('begin');
}

/** Makes the probe note the timers that the page sets in the next moment. */
export function noteInput(): void {
  ask('input');
}

/** Whether a timer of at most `longestMs`, set in reaction to input, has yet to fire. */
export function timersPending(longestMs: number): boolean {
  return ask('timers', longestMs);
}
