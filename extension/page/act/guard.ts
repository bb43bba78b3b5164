// The page can change between the hit test and the press. The guard sees the press first, and
// swallows it if it would land on anything but its target. It also proves that the press arrived.
import { Refusal } from '../refusal';
import { contains, elementAt } from '../see';
import { nameCover, reaches } from './aim';
import { type Point, placeOf } from './geometry';
import { liveElement } from './inspect';
import { eventually, patiently } from '../timing';

const PRESS_EVENTS = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu'] as const;
/** A guard whose step was cut off must not go on swallowing the person's clicks. */
const GUARD_LIFE_MS = 10_000;
const MOVE_WAIT_MS = 100;
const PRESS_WAIT_MS = 2000;
const WEB_SCHEMES = /^(https?|javascript|blob|data|about|):$/;
const QUOTED_LENGTH = 80;

export type Landing =
  | { kind: 'hit'; released: boolean }
  /** No press reached this frame. */
  | { kind: 'unheard' }
  /** The target moved from under the pointer between press and release, so it got no click. */
  | { kind: 'slipped' }
  /** The press would have hit `cover`; the page saw nothing of it. */
  | { kind: 'swallowed'; cover: string };

export class PressGuard {
  private listening = new AbortController();
  private landing: Landing = { kind: 'unheard' };
  private hovered = false;
  private dragStart: DragEvent | undefined;

  arm(id: number, aimed: Point): void {
    const element = liveElement(id);
    const expected = elementAt(aimed.x, aimed.y);
    const link = expected?.closest('a[href]');
    if (link instanceof HTMLAnchorElement && !WEB_SCHEMES.test(link.protocol)) {
      throw new Refusal('target_unfit', `that link opens ${link.href.slice(0, QUOTED_LENGTH)} outside the browser, so it was not clicked; leave it to the person`);
    }
    const isTarget = (hit: Element | null | undefined): boolean => reaches(element, hit) || (!!hit && hit === expected && contains(element, hit));
    this.listening.abort();
    this.listening = new AbortController();
    this.landing = { kind: 'unheard' };
    this.hovered = false;
    this.dragStart = undefined;
    let pressedAt = '';

    const judge = (event: MouseEvent): void => {
      if (!event.isTrusted) return;
      if (this.landing.kind === 'unheard') {
        const hit = elementAt(event.clientX, event.clientY);
        pressedAt = placeOf(element);
        this.landing = isTarget(hit) ? { kind: 'hit', released: false } : { kind: 'swallowed', cover: hit ? nameCover(hit, element) : 'nothing' };
      } else if (this.landing.kind === 'hit' && event.type === 'pointerup' && event.detail <= 1 && pressedAt) {
        const moved = element.isConnected && element.checkVisibility() && placeOf(element) !== pressedAt;
        this.landing = moved && !isTarget(elementAt(event.clientX, event.clientY)) ? { kind: 'slipped' } : { kind: 'hit', released: true };
        pressedAt = '';
      }
      if (this.landing.kind !== 'swallowed') return;
      event.preventDefault();
      event.stopImmediatePropagation();
    };
    const options = { capture: true, signal: AbortSignal.any([this.listening.signal, AbortSignal.timeout(GUARD_LIFE_MS)]) };
    for (const type of PRESS_EVENTS) addEventListener(type, judge, options);
    addEventListener('pointermove', (event) => (this.hovered = isTarget(elementAt(event.clientX, event.clientY))), options);
    addEventListener('dragstart', (event) => (this.dragStart = event), options);
  }

  readonly pointerArrived = (): Promise<boolean> => eventually(MOVE_WAIT_MS, () => this.hovered);

  readonly dragBegan = (): boolean => this.dragStart?.defaultPrevented === false;

  readonly standDown = (): void => this.listening.abort();

  readonly disarm = async (): Promise<Landing> => {
    await patiently(PRESS_WAIT_MS, () => this.landing.kind !== 'unheard');
    this.listening.abort();
    return this.landing;
  };
}
