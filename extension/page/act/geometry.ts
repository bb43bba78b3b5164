import { parentOf } from '../see';

/** CSS pixels from the top left of a frame's viewport. */
export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

/** Where an iframe's content starts, and where one pixel `across` and `down` in it lead under transforms and zoom. */
export interface FrameBox extends Point {
  across: Point;
  down: Point;
}

/** How an element's own and its ancestors' transforms turn and skew it. */
function turnOf(element: Element): DOMMatrix {
  return [element, ...ancestorsOf(element)].reduce((inner, one) => {
    const { rotate, transform } = getComputedStyle(one);
    return new DOMMatrix().rotate(parseFloat(/^[^ ]+deg$/.test(rotate) ? rotate : '0')).multiply(new DOMMatrix(transform)).multiply(inner);
  }, new DOMMatrix());
}

export function frameBox(iframe: Element): FrameBox {
  const rect = iframe.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height, clientLeft, clientTop } = iframe as HTMLElement;
  const { paddingLeft, paddingTop } = getComputedStyle(iframe);
  const { a, b, c, d } = turnOf(iframe);
  // The drawn size accounts for every other kind of scaling.
  const wider = rect.width / (Math.abs(a) * width + Math.abs(c) * height) || 1;
  const taller = rect.height / (Math.abs(b) * width + Math.abs(d) * height) || 1;
  const centre = { x: rect.x + rect.width / 2, y: rect.y + rect.height / 2, across: { x: a * wider, y: b * taller }, down: { x: c * wider, y: d * taller } };
  const content = { x: clientLeft + parseFloat(paddingLeft) - width / 2, y: clientTop + parseFloat(paddingTop) - height / 2 };
  return { ...centre, ...outOfFrame(centre, content) };
}

export function outOfFrame({ x, y, across, down }: FrameBox, point: Point): Point {
  return { x: x + point.x * across.x + point.y * down.x, y: y + point.x * across.y + point.y * down.y };
}

export function intoFrame(box: FrameBox, point: Point): Point {
  const { x, y } = new DOMMatrix([box.across.x, box.across.y, box.down.x, box.down.y, box.x, box.y]).inverse().transformPoint(point);
  return { x, y };
}

export function* ancestorsOf(element: Element): Generator<Element> {
  for (let at = parentOf(element); at; at = parentOf(at)) yield at;
}

/** The boxes that an element paints; those of its content if it has no area of its own. */
export function rectsOf(element: Element): DOMRect[] {
  const withArea = (rects: DOMRectList): DOMRect[] => [...rects].filter(({ width, height }) => width > 0 && height > 0);
  const own = withArea(element.getClientRects());
  if (own.length > 0) return own;
  const content = new Range();
  content.selectNodeContents(element);
  return withArea(content.getClientRects());
}

/** Points to try within a box's part of the viewport, the middle first. */
export function* pointsIn(rect: DOMRect, fractions: number[], downwards = fractions): Generator<Point> {
  const [left, right] = [Math.max(rect.left, 0), Math.min(rect.right, innerWidth)];
  const [top, bottom] = [Math.max(rect.top, 0), Math.min(rect.bottom, innerHeight)];
  if (right <= left || bottom <= top) return;
  for (const down of downwards) {
    for (const across of fractions) yield { x: left + (right - left) * across, y: top + (bottom - top) * down };
  }
}

export function placeOf(element: Element): string {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x, y, width, height].map(Math.round).join();
}
