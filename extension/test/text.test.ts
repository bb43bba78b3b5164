import assert from 'node:assert/strict';
import { test } from 'node:test';
import { clip } from '../../webui/words/phrases';
import { cut, fold, tidy } from '../page/see/text';

test('what nobody can read is dropped', () => {
  assert.equal(tidy('\ue001 Sa\u00adve\u200b\n\u00a0 draft '), 'Save draft');
});

test('case, width and curly quotes make no difference to a match', () => {
  assert.equal(fold('Ｄon’t  “SAVE”（１）'), `don't "save"(1)`);
});

test('no cut splits a character', () => {
  const text = 'a😀中😀😀b';
  for (const shorten of [cut, clip]) {
    for (let limit = 1; limit < 6; limit++) {
      const short = shorten(text, limit);
      assert.ok(short.endsWith('…') && short.isWellFormed() && text.startsWith(short.slice(0, -1)), `${shorten.name} to ${limit} gave ${short}`);
    }
    assert.equal(shorten(text, text.length), text);
  }
});
