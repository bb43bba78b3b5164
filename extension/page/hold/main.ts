// The entry point of hold.js, which runs in the page's own world of each document and worker of a task's tab.
import { Holder } from './holder';
import { HOLD_NAME, type ToPage } from './messages';
import { holdNavigations } from './navigations';
import { holdBeacons, holdFetch, holdXhr } from './requests';
import { holdSockets } from './sockets';

/** The Hub wraps the script in a function that takes this. */
declare const message: ToPage;

const key = Symbol.for(HOLD_NAME);
const hear = Reflect.get(globalThis, key) as ((message: ToPage) => void) | undefined;
if (hear) hear(message);
else if (message.type === 'arm') {
  const holder = new Holder(message);
  Reflect.defineProperty(globalThis, key, { value: (next: ToPage) => holder.hear(next) });
  for (const hold of [holdFetch, holdXhr, holdBeacons, holdSockets]) hold(holder);
  if ('navigation' in globalThis) holdNavigations(holder);
}
