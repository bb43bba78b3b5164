// Stops a form or a link that may write, and starts it again as it was once the holder allows it.
import { contentOfForm } from './body';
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
  /** The address of the navigation that is being started again. */
  let allowed: string | undefined;
  /** Only the latest of two navigations would have happened, as after a double click. */
  const waiting = new Map<string, () => void>();

  /** The page may change or remove its form while this waits, so a copy is sent. */
  const holdForm = (form: HTMLFormElement, submitter: Element | null | undefined, action: string, target: string, data: FormData): void => {
    const copy = document.createElement('form');
    const attributes = { action, target, method: 'post', ...Object.fromEntries(['enctype', 'accept-charset', 'rel'].map((name) => [name, setting(form, submitter, name)])) };
    for (const [name, value] of Object.entries(attributes)) if (value) copy.setAttribute(name, value);
    copy.append(...[...data].map(([name, value]) => inputFor(name, value)));
    const send = (): void => {
      // Out of reach of the page's styles and listeners.
      const host = Object.assign(document.createElement('div'), { hidden: true });
      host.attachShadow({ mode: 'closed' }).append(copy);
      document.documentElement.append(host);
      allowed = action;
      submit.call(copy);
      host.remove();
    };
    if (target !== '_blank') waiting.get(target)?.();
    waiting.set(target, holder.judge({ method: 'POST', url: action, via: 'navigation', ...contentOfForm(data) }, { send, refuse: () => undefined }));
  };

  /** A form for another frame or tab raises no navigate event here. */
  const holdsTargeted = (form: HTMLFormElement, submitter?: HTMLElement | null): boolean => {
    const target = setting(form, submitter, 'target') || document.querySelector('base[target]')?.getAttribute('target') || '_self';
    const action = URL.parse(setting(form, submitter, 'action') || document.URL, document.baseURI)?.href ?? '';
    if (target === '_self' || setting(form, submitter, 'method').toLowerCase() !== 'post' || !form.isConnected || !holder.concerns('POST', action, 'navigation')) return false;
    holdForm(form, submitter, action, target, new FormData(form, submitter));
    return true;
  };
  wrap(HTMLFormElement.prototype, 'submit', (call, form) => (holdsTargeted(form) ? undefined : call()));
  const afterThePage = (event: SubmitEvent): void => {
    if (event.isTrusted && !event.defaultPrevented && holdsTargeted(event.target as HTMLFormElement, event.submitter)) event.preventDefault();
  };
  const goLast = (): void => {
    removeEventListener('submit', afterThePage);
    addEventListener('submit', afterThePage);
  };
  addEventListener('submit', goLast, true);

  navigation.addEventListener('navigate', (event) => {
    const { destination: { url, sameDocument }, formData, sourceElement, navigationType } = event;
    const wasAllowed = url === allowed;
    allowed = undefined;
    // What cannot be started again just as it was is left to the debugger.
    const repeatable = event.cancelable && event.downloadRequest === null && ['push', 'replace'].includes(navigationType) && (sourceElement ? sourceElement.ownerDocument === document : !formData);
    if (wasAllowed || sameDocument || !repeatable || !holder.concerns(formData ? 'POST' : 'GET', url, 'navigation')) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (formData) {
      const button = sourceElement instanceof HTMLFormElement ? undefined : (sourceElement as HTMLButtonElement);
      return holdForm(button?.form ?? (sourceElement as HTMLFormElement), button, url, '_self', formData);
    }
    const send = (): void => location[navigationType === 'replace' ? 'replace' : 'assign']((allowed = url));
    waiting.get('_self')?.();
    waiting.set('_self', holder.judge({ method: 'GET', url, via: 'navigation' }, { send, refuse: () => undefined }));
  });
}
