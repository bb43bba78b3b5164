import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compareTyped, missingLine } from '../browser/steps/readback';

type Field = Partial<Parameters<typeof compareTyped>[0]>;

const judge = (expected: string, value: string | undefined, field: Field = {}): ReturnType<typeof compareTyped> =>
  compareTyped({ expected, value, movedOn: false, replaced: '', hidden: false, maxLength: -1, ...field });

const cases: [what: string, typed: string, held: string | undefined, taken: boolean, field?: Field][] = [
  ['a mask', '4155550123', '(415) 555-0123', true],
  ['another case and width', 'ab12', 'ＡＢ１２', true],
  ['smart quotes', `it's "so"`, 'it’s “so”', true],
  ['a code that is spread over boxes', '123456', '1', true, { movedOn: true }],
  ['tags that became chips', 'red, green', 'green', true],
  ['the last lines of a long text', 'one\ntwo\nthree', 'two\nthree', true, { partial: true }],
  ['a field that the page removed', 'hello', undefined, true],
  ['a lost ending', '123456', '1', false],
  ['a lost beginning', 'one\ntwo\nthree', 'two\nthree', false],
  ['a lost emoji', 'ok 👍', 'ok', false],
  ['lost punctuation, when that was all', '???', '', false],
  ['old text that stayed', 'new', 'oldnew', false, { replaced: 'old' }],
  ['old text that holds the new', 'Ann', 'Anna', false, { replaced: 'Anna' }],
  ['a field that was not cleared', '', 'old', false, { replaced: 'old' }],
];

for (const [what, typed, held, taken, field] of cases) {
  test(`typing ${taken ? 'succeeds' : 'fails'} with ${what}`, () => assert.equal(judge(typed, held, field).taken, taken));
}

test('a length limit is named', () => {
  assert.deepEqual(judge('abcdef', 'abcd', { maxLength: 4 }), { taken: false, remark: 'it keeps only the first 4 characters' });
});

test('a password must match exactly, and is never quoted', () => {
  for (const held of ['HUNTER2', 'hunter2 ', 'hunter']) {
    assert.deepEqual(judge('hunter2', held, { hidden: true }), { taken: false, remark: 'it holds something else' });
  }
});

test('the first pasted line that the page lacks is named', () => {
  assert.equal(missingLine('Title One Two', '# Title\n\n- one\n- two', undefined), undefined);
  assert.equal(missingLine('Title', '# Title\n\n- one\n- two', undefined), '"- one"');
});
