import assert from 'node:assert/strict';
import { test } from 'node:test';
import { stoppedTime } from './time';

for (const [name, ms, slowdown, due] of [
  ['a deadline is kept on an idle machine', 1000, 1, 1000],
  ['a deadline grows with the slowdown', 1000, 3, 3000],
  ['a deadline grows eightfold at most', 1000, 50, 8000],
  ['a deadline grows to 20 s at most', 10_000, 8, 20_000],
  ['a longer deadline is not cut to 20 s', 30_000, 8, 30_000],
] as const) {
  test(name, async (t) => {
    const { deadlines, pass } = stoppedTime(t, slowdown);
    const rang: number[] = [];
    deadlines.after(ms, () => rang.push(performance.now()));
    await pass(60_000);
    assert.deepEqual(rang, [due]);
  });
}

test('an exact timer does not grow', async (t) => {
  const { deadlines, pass } = stoppedTime(t, 4);
  const rang: number[] = [];
  deadlines.afterExactly(1000, () => rang.push(performance.now()));
  await pass(60_000);
  assert.deepEqual(rang, [1000]);
});

test('time stands still until the last hold ends', async (t) => {
  const { deadlines, pass } = stoppedTime(t);
  const rang: number[] = [];
  deadlines.after(1000, () => rang.push(performance.now()));
  await pass(400);
  const [first, second] = [deadlines.hold(), deadlines.hold()];
  deadlines.after(100, () => rang.push(performance.now()));
  await pass(5000);
  first();
  await pass(5000);
  assert.equal(deadlines.now(), 400);
  second();
  await pass(5000);
  assert.deepEqual(rang, [10_500, 11_000]);
});

test('a deadline can be cancelled after it has grown', async (t) => {
  const { deadlines, pass } = stoppedTime(t, 3);
  const ring = t.mock.fn();
  const cancel = deadlines.after(1000, ring);
  await pass(2000);
  cancel();
  await pass(60_000);
  assert.equal(ring.mock.callCount(), 0);
});
