import { candidate, idOf, isVisible, match, rootsIn } from '../see';

const MAX_CANDIDATES = 8;

export interface Matches {
  /** Lower is better; comparable across frames. */
  rank: number;
  count: number;
  candidates: ReturnType<typeof candidate>[];
}

export function matchTarget(target: string, prefer?: 'field', within?: string | number): Matches {
  const { rank, elements } = match(target, prefer, within);
  return { rank, count: elements.length, candidates: elements.slice(0, MAX_CANDIDATES).map((element) => candidate(element)) };
}

/** The ids of the visible iframes. Shadow roots are searched only if fewer than `expected` lie outside them. */
export function visibleFrames(expected: number): number[] {
  const framesIn = (root: ParentNode): Element[] => [...root.querySelectorAll('iframe, frame')];
  const outside = framesIn(document);
  const found = outside.length < expected ? [...rootsIn(document)].flatMap(framesIn) : outside;
  return found.filter((frame) => isVisible(frame)).map((frame) => idOf(frame));
}
