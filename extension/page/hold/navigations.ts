// Stops a form or a link that may write, and starts it again as it was once the holder allows it.
import { type Content, contentOfForm } from './body';
import type { Holder } from './holder';
import { wrap } from './wrap';

/** An attribute of a form, which its button can override. A field of the same name would hide the property. */
function setting(form: HTMLFormElement, submitter: Element | null | undefined, name: string): string {
  return submitter?.getAttribute(`form${name}`) ?? Element.prototype.getAttribute.call(form, name) ?? '';
}

function inputFor(name: string, value: FormDataEntryValue): HTMLInputElement {
  const input = Object.assign(document.createElement('input'), { name, type: typeof value === 'string' ? 'hidden' : 'file' });
  if (typeof value === 'string') input.value = value;
  else if (value.name) {
    const files = new DataTransfer();
    files.items.add(value);
    input.files = files.files;
  }
  return input;
}

export function holdNavigations(holder: Holder): void {
  const submit = Reflect.get(HTMLFormElement.prototype, 'submit');
  /** The address of the link that is being followed again. */
  let allowed: string | undefined;
  /** Gives up the navigation that waits for each target. Only the latest of two would have happened, as after a double click. */
  const waiting = new Map<string, () => void>();

  const hold = (method: string, url: string, target: string, start: () => void, content?: Content): void => {
    if (target !== '_blank') waiting.get(target)?.();
    const send = (): void => {
      // An app that routes in the page takes the navigation over, and then nothing leaves.
      if (target === '_self') navigation.addEventListener('currententrychange', () => giveUp(), { once: true });
      start();
    };
    const giveUp = holder.judge({ method, url, via: 'navigation', ...content }, { send, refuse: () => undefined });
    waiting.set(target, giveUp);
  };

  /** The page may reset or remove its form once it has submitted it, so a copy is sent. */
  const holdsForm = (form: HTMLFormElement, submitter?: HTMLElement | null): boolean => {
    const target = setting(form, submitter, 'target') || document.querySelector('base[target]')?.getAttribute('target') || '_self';
    const action = URL.parse(setting(form, submitter, 'action') || document.URL, document.baseURI)?.href ?? '';
    if (setting(form, submitter, 'method').toLowerCase() !== 'post' || !form.isConnected || !holder.concerns('POST', action, 'navigation')) return false;
    const [data, copy] = [new FormData(form, submitter), document.createElement('form')];
    const attributes = { action, target, method: 'post', ...Object.fromEntries(['enctype', 'accept-charset', 'rel'].map((name) => [name, setting(form, submitter, name)])) };
    for (const [name, value] of Object.entries(attributes)) if (value) copy.setAttribute(name, value);
    const fields = document.createDocumentFragment();
    for (const [name, value] of data) fields.append(inputFor(name, value));
    copy.append(fields);
    const start = (): void => {
      // Out of reach of the page's styles and listeners.
      const host = Object.assign(document.createElement('div'), { hidden: true });
      host.attachShadow({ mode: 'closed' }).append(copy);
      document.documentElement.append(host);
      submit.call(copy);
      host.remove();
    };
    hold('POST', action, target, start, contentOfForm(data));
    return true;
  };
  wrap(HTMLFormElement.prototype, 'submit', (call, form) => (holdsForm(form) ? undefined : call()));

  // Neither makes a request that could be kept waiting behind the page's writes.
  for (const name of ['back', 'forward', 'go']) wrap(History.prototype, name, (call) => holder.afterWrites(call));
  wrap(window, 'close', (call) => holder.afterWrites(call));

  const afterThePage = (event: Event): void => {
    const isLast = event.cancelBubble || event.currentTarget === window;
    if (isLast && event.isTrusted && !event.defaultPrevented && holdsForm(event.target as HTMLFormElement, (event as SubmitEvent).submitter)) event.preventDefault();
  };
  const goLast = (event: Event): void => {
    for (const stop of event.composedPath()) {
      EventTarget.prototype.removeEventListener.call(stop, 'submit', afterThePage);
      EventTarget.prototype.addEventListener.call(stop, 'submit', afterThePage);
    }
  };
  addEventListener('submit', goLast, true);

  navigation.addEventListener('navigate', (event) => {
    const { destination: { url, sameDocument }, navigationType } = event;
    const wasAllowed = url === allowed;
    allowed = undefined;
    // What cannot be started again just as it was is left to the debugger. The event's formData is read from the form too late.
    const repeatable = event.cancelable && event.downloadRequest === null && !event.formData && ['push', 'replace'].includes(navigationType);
    const source = event.sourceElement;
    if (wasAllowed || sameDocument || !repeatable || (source && !source.matches('a, area')) || !holder.concerns('GET', url, 'navigation')) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    hold('GET', url, '_self', () => location[navigationType === 'replace' ? 'replace' : 'assign']((allowed = url)));
  });
}
