import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Polling, type Sent } from '../browser/polling';

/** A request at `timestamp` seconds, from the code on line `lineNumber`. */
function sent(timestamp: number, path: string, postData?: string, lineNumber = 1): Sent {
  const callFrames = [{ functionName: '', scriptId: '1', url: '', lineNumber, columnNumber: 0 }];
  return { timestamp, request: { method: postData ? 'POST' : 'GET', url: `https://shop.test${path}`, postData }, initiator: { type: 'script', stack: { callFrames } } };
}

function after(rounds: Sent[], stepping = false): Polling {
  const polling = new Polling();
  for (const round of rounds) polling.sighted(round, stepping);
  polling.beginStep();
  return polling;
}

const TOKENS = ['kqz', 'a81f', 'wwp', 'x'];
const counted = (n: number): Sent => sent(n, `/api?do=poll&seq=${n}`);

void test('a poll is known whatever counts or changes in it', () => {
  const polls = [(n: number) => sent(n, '/poll'), counted, (n: number) => sent(n, `/poll?t=${TOKENS[n]}`), (n: number) => sent(n, `/events/${n}`), (n: number) => sent(n, '/rpc', `{"call":"poll","id":${n}}`)];
  for (const poll of polls) assert.ok(after([0, 1, 2].map(poll)).sighted(poll(3), true), poll(3).request.url);
});

void test("a step's own request is not taken for the poll, nor does it hide the poll", () => {
  for (const own of [sent(2.5, '/api?do=save&seq=3'), sent(2.5, '/other?do=poll&seq=3'), sent(2.5, '/api?do=poll&seq=3', undefined, 9)]) {
    const polling = after([0, 1, 2].map(counted));
    assert.equal(polling.sighted(own, true), false, own.request.url);
    assert.ok(polling.sighted(counted(3), true));
  }
});

void test('a burst, and a series that has ended, are no poll', () => {
  assert.equal(after([0, 1, 2].map((n) => sent(n / 1000, `/item/${n}`))).sighted(sent(0.004, '/item/7'), true), false);
  assert.equal(after([0, 1, 2].map(counted)).sighted(counted(20), true), false);
});

void test('a series within a step is waited for, until it has outlasted a wait', () => {
  const polling = after([0, 1, 2, 3].map(counted), true);
  assert.equal(polling.sighted(counted(4), true), false);
  polling.outlasted();
  assert.ok(polling.sighted(counted(5), true));
});
