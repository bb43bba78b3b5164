export interface Hail {
  tabhandNonce?: string;
  frameId: number;
}

/** Tells the parent which frame this is. Its source is injected, so that a frame which is never read needs no page.js. */
export function hailParent(nonce: string, frameId: number): void {
  parent.postMessage({ tabhandNonce: nonce, frameId } satisfies Hail, '*');
}
