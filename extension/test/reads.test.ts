import assert from 'node:assert/strict';
import { test } from 'node:test';
import { likenessOf, plainReads } from '../page/hold/reads';

// Node 20 lacks it.
Object.assign(URL, { parse: (url: string) => (URL.canParse(url) ? new URL(url) : null) });

test('only a GET with none of the words is spared the trip to the daemon', () => {
  const isPlain = plainReads(['del', 'nonce']);
  for (const [request, plain] of Object.entries({
    'GET https://a.test/models?page=2#delete': true,
    'GET https://delete.test/': true,
    'OPTIONS https://a.test/delete': true,
    'POST data:,delete': true,
    'GET https://a.test/notes/7/delete': false,
    'GET https://a.test/?do=bulkDelete': false,
    'GET https://a.test/?do=%44ELETE': false,
    'HEAD https://a.test/?_nonce=1': false,
    'POST https://a.test/': false,
    'WS wss://a.test/': false,
  })) {
    const [method = '', url = ''] = request.split(' ');
    assert.equal(isPlain(method, url), plain, request);
  }
});

test('two tries of a write are alike but for their time stamps', () => {
  const sent = (body: string): string => likenessOf({ method: 'POST', url: 'https://a.test/', via: 'script', body });
  assert.equal(sent('n=7&at=1700000000001'), sent('n=7&at=1700000000002'));
  assert.notEqual(sent('n=7'), sent('n=8'));
});
