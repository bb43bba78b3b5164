import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Interrupted } from '../browser/failure';
import { Waits } from '../browser/waits';
import { stoppedTime } from './time';

const forEver = (): Promise<never> => new Promise(() => undefined);

test('work that outlasts its deadline is a timeout', async (t) => {
  const { deadlines, pass } = stoppedTime(t);
  await Promise.all([assert.rejects(new Waits(deadlines).within(1000, forEver), { kind: 'timeout' }), pass(1000)]);
});

test('a wait says whether its condition came to hold in time', async (t) => {
  const { deadlines, pass } = stoppedTime(t);
  const waits = new Waits(deadlines);
  let loaded = false;
  const results = Promise.all([waits.until(100, () => loaded), waits.until(1000, () => loaded)]);
  await pass(500);
  loaded = true;
  waits.changed();
  assert.deepEqual(await results, [false, true]);
});

test('a dialog ends every wait, and only the work that answers it starts until it is gone', async (t) => {
  const waits = new Waits(stoppedTime(t).deadlines);
  const work = t.mock.fn(() => Promise.resolve('done'));
  const waiting = [waits.within(1000, forEver), waits.until(1000, () => false), waits.pause(1000)];
  waits.block(new Interrupted('dialog'));
  await Promise.all([...waiting, waits.within(1000, work)].map((wait) => assert.rejects(wait, { kind: 'dialog' })));
  assert.equal(work.mock.callCount(), 0);
  assert.equal(await waits.despiteBlock(1000, work), 'done');
  waits.unblock('dialog');
  assert.equal(await waits.within(1000, work), 'done');
});

test('lifting one block leaves another', (t) => {
  const waits = new Waits(stoppedTime(t).deadlines);
  waits.block(new Interrupted('dialog'));
  waits.block(new Interrupted('crashed'));
  waits.unblock('dialog');
  assert.throws(() => waits.throwIfBlocked(), { kind: 'crashed' });
});
