import assert from 'node:assert/strict';
import { test } from 'node:test';
import type { Frame } from '../browser/frames';
import { Refs } from '../browser/refs';
import { refIn } from '../browser/target';

const frame = (documentId: string): Frame => ({ documentId }) as Frame;

test('an element keeps its ref, and no other document shares it', () => {
  const refs = new Refs();
  assert.deepEqual(['a', 'b', 'a'].map((name) => refs.refFor(frame(name), 7)), ['e1', 'e2', 'e1']);
  assert.deepEqual(refs.get('e2'), { frame: frame('b'), id: 7 });
});

test('pruning forgets the document used longest ago, and its numbers are not used again', () => {
  const refs = new Refs();
  for (const name of ['a', 'b', 'c', 'a']) refs.refFor(frame(name), 1);
  refs.prune(2);
  assert.deepEqual(['e1', 'e2', 'e3'].filter((ref) => refs.get(ref)), ['e1', 'e3']);
  refs.skipTo(2);
  assert.equal(refs.refFor(frame('b'), 1), 'e4');
});

test('a ref is told from a name', () => {
  for (const target of ['e12', ' e12 ', '[e12]', '@e12', 'ref=e12', '[e12] button "Save"']) assert.equal(refIn(target), 'e12', target);
  for (const target of ['e', 'e12 coupon', 'Phone12', 'button "e12"']) assert.equal(refIn(target), undefined, target);
});
