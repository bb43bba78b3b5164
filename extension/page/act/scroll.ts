import { mainScroller } from '../see';
import { type Box, type FrameBox, type Point, ancestorsOf, frameBox } from './geometry';
import { liveElement } from './inspect';
import { nextFrame } from '../timing';

/** A scroll leaves some of the last view in sight. */
const PAGE_FRACTION = 0.85;

export type Direction = 'up' | 'down' | 'left' | 'right' | 'top' | 'bottom';

export interface Scrolled {
  moved: boolean;
  /** How far along the scroller now is, from 0 to 100. */
  percent: number;
}

function range(element: Element, sideways: boolean): number {
  return sideways ? element.scrollWidth - element.clientWidth : element.scrollHeight - element.clientHeight;
}

function scrolls(element: Element, sideways: boolean): boolean {
  if (range(element, sideways) <= 1) return false;
  const style = getComputedStyle(element);
  return element === document.scrollingElement || ['auto', 'scroll'].includes(sideways ? style.overflowX : style.overflowY);
}

/** Scrolls the element, what holds it, or else the page. Undefined if none of them has a scroll bar. */
export function scroll(id: number | undefined, direction: Direction): Scrolled | undefined {
  const sideways = direction === 'left' || direction === 'right';
  const start = id === undefined ? mainScroller() : liveElement(id);
  const around = [start, ...ancestorsOf(start)];
  const inside = id === undefined || scrolls(start, sideways) ? [] : start.querySelectorAll(':scope > *, :scope > * > *');
  const scroller = [...inside, ...around].find((one) => scrolls(one, sideways));
  if (!scroller) return undefined;
  const position = (): number => (sideways ? scroller.scrollLeft : scroller.scrollTop);
  const before = position();
  const view = sideways ? Math.min(scroller.clientWidth, innerWidth) : Math.min(scroller.clientHeight, innerHeight);
  const distance = direction === 'top' || direction === 'bottom' ? range(scroller, false) : view * PAGE_FRACTION;
  const signed = ['up', 'left', 'top'].includes(direction) ? -distance : distance;
  scroller.scrollBy({ [sideways ? 'left' : 'top']: signed, behavior: 'instant' });
  if (id !== undefined && scroller !== document.scrollingElement) scroller.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  return { moved: position() !== before, percent: Math.round((100 * Math.abs(position())) / range(scroller, sideways)) };
}

/** Scrolls an element into view if it is not wholly there, and gives its box. */
export async function reveal(id: number): Promise<Box> {
  const element = liveElement(id);
  element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  await nextFrame();
  await nextFrame();
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x, y, width, height };
}

/** Brings a point of the document into view if it may, and gives its place in the viewport. */
export async function revealPoint({ x, y }: Point, mayScroll = true): Promise<Point> {
  if (mayScroll && (x < scrollX || x >= scrollX + innerWidth || y < scrollY || y >= scrollY + innerHeight)) {
    scrollTo({ left: x - innerWidth / 2, top: y - innerHeight / 2, behavior: 'instant' });
    await nextFrame();
  }
  return { x: x - scrollX, y: y - scrollY };
}

export function viewportMiddle(): Point {
  return { x: innerWidth / 2, y: innerHeight / 2 };
}

export function frameBoxOf(id: number): FrameBox {
  return frameBox(liveElement(id));
}
