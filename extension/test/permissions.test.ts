import assert from 'node:assert/strict';
import { test } from 'node:test';
import { type Answer, Permissions } from '../browser/guard/permissions';

/** Has two tasks ask about a site, as requests 1 and 2. */
function twoRequests(onPending = (): void => undefined): { permissions: Permissions; answers: Promise<Answer[]> } {
  const permissions = new Permissions(() => undefined);
  permissions.connected();
  return { permissions, answers: Promise.all(['first', 'second'].map((task) => permissions.ask(task, 'https://example.com/', 'open', onPending))) };
}

const allowed = async (answers: Promise<Answer[]>): Promise<boolean[]> => (await answers).map(({ allow }) => allow);

test('each answer goes to its own request, and news that the person is asked is no answer', async (t) => {
  const onPending = t.mock.fn();
  const { permissions, answers } = twoRequests(onPending);
  permissions.hear({ task_id: 'first', id: 1, allow: false, pending: true });
  permissions.hear({ task_id: 'second', id: 2, allow: false });
  permissions.hear({ task_id: 'first', id: 1, allow: true });
  assert.deepEqual(await allowed(answers), [true, false]);
  assert.equal(onPending.mock.callCount(), 1);
});

test('a stopped task is refused, even if permission comes later', async () => {
  const { permissions, answers } = twoRequests();
  permissions.withdraw('first');
  permissions.hear({ task_id: 'first', id: 1, allow: true });
  permissions.hear({ task_id: 'second', id: 2, allow: true });
  assert.deepEqual(await allowed(answers), [false, true]);
});

test('without the daemon, everything is refused', async () => {
  const { permissions, answers } = twoRequests();
  permissions.disconnected();
  const later = await permissions.ask('third', 'https://example.com/', 'open', () => undefined);
  for (const { allow, unanswered } of [...(await answers), later]) assert.deepEqual({ allow, unanswered }, { allow: false, unanswered: true });
});
