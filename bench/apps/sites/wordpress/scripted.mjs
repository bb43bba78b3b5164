/** What WordPress costs a caller that batches its steps, with approvals off. These use tabhand's own tools, and have budgets. */
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withTool } from '../../../lib/drivers.mjs';
import { meter } from '../../../lib/mcp.mjs';

/** A black PNG of 320 by 120. */
const COVER = 'iVBORw0KGgoAAAANSUhEUgAAAUAAAAB4AQAAAACrtRZzAAAAG0lEQVR42u3BMQEAAADCoPVP7W8GoAAAAACANxM4AAGjmSfvAAAAAElFTkSuQmCC';

const click = (target) => ({ do: 'click', target });
const fill = (target, text, more) => ({ do: 'type', target, text, ...more });
const submit = (target, text) => fill(target, text, { submit: true });
const press = (key) => ({ do: 'press', key });

function ref(result, text) {
  const found = result.split('\n').find((line) => line.includes(text) && /\[e\d+\]/.test(line));
  assert.ok(found, `no ref for ${text}`);
  return found.match(/\[(e\d+)\]/)[1];
}

/** Every target is one that an earlier result showed, so a model that has never seen WordPress could do the same. */
async function publish({ call, act, site }) {
  const title = 'AI 自动化测试实战';
  const login = await call('browser_navigate', { url: `${site.origin}/wp-admin/post-new.php` });
  const welcome = await act(fill(ref(login, 'Username'), 'admin'), submit(ref(login, 'textbox "Password"'), site.account.password));
  const editor = await act(click(ref(welcome, 'button "Close dialog"')));
  const body = fill(ref(editor, 'Add default block'), '第一段。\n\nSecond, in **bold**.\n\nThird.', { format: 'markdown' });
  const tags = ref(await act(fill(ref(editor, 'Add title'), title), click(ref(editor, 'button "Tags"'))), 'Add New Tag');
  const blocks = await act(submit(tags, 'AI'), submit(tags, '测试'), body, press('Enter'), press('/'));
  const block = await act(click(ref(blocks, 'option "Image"')));
  const panel = await act({ do: 'upload', target: ref(block, 'button "Upload"'), files: ['cover.png'] }, click(ref(editor, 'button "Publish"')));
  const confirm = panel.match(/^\+ +\[(e\d+)\] button "Publish"/m);
  assert.ok(confirm, 'no second Publish button appeared');
  assert.match(await act(click(confirm[1])), /Post published/);

  const post = `post_type = 'post' and post_title = '${title}'`;
  const content = (await site.query(`select post_content from wp_posts where post_status = 'publish' and ${post}`)).join('\n');
  const wanted = { '<!-- wp:paragraph -->': 3, '<!-- wp:image': 1, '/uploads/': 1, '<p>第一段。</p>': 1, '<strong>bold</strong>': 1, '<p>Third.</p>': 1 };
  for (const [text, times] of Object.entries(wanted)) assert.equal(content.split(text).length - 1, times, `${text} is not there ${times} times in ${content}`);
  const tagged = await site.query(`select name from wp_terms join wp_term_taxonomy using (term_id) join wp_term_relationships using (term_taxonomy_id)
    join wp_posts on ID = object_id where taxonomy = 'post_tag' and ${post} order by name`);
  assert.deepEqual(tagged, ['AI', '测试']);
}

async function list({ call, site }) {
  const result = await call('browser_extract', { format: 'csv', next: 'Next page' });
  assert.match(result, /Pages read: 3/);
  // No seeded title has a comma or a quote.
  const listed = result.split('\n\n')[0].split('\n').slice(1).map((row) => row.split(',')[0].replace(/ — Draft$/, ''));
  const stored = await site.query("select post_title from wp_posts where post_type = 'post' and post_status in ('publish', 'draft')");
  assert.deepEqual(listed.sort(), stored.sort());
}

async function refusedForm({ act, site }) {
  await assert.rejects(act(fill('Blog pages show at most', '0'), click('Save Changes')), /refused[^]*greater than or equal to 1/);
  assert.deepEqual(await site.query("select option_value from wp_options where option_name = 'posts_per_page'"), ['10']);
}

const RUNS = [
  { name: 'publish-rich-post', play: publish, budget: { calls: 8, tokens: 4000 } },
  { name: 'list-as-csv', play: list, start: '/wp-admin/edit.php', budget: { calls: 1, tokens: 1600 } },
  { name: 'refused-form', play: refusedForm, start: '/wp-admin/options-reading.php' },
];

/**
 * @param {import('../../rig/site.mjs').Site} site
 * @param {import('../../../lib/types.mjs').Driver} driver
 * @param {{trace?: boolean, onResult: (result: import('../../rig/play.mjs').Result) => void}} options
 */
export function playScripted(site, driver, { trace, onResult }) {
  async function playAll({ server, open }, workspace) {
    writeFileSync(join(workspace, 'cover.png'), COVER, 'base64');
    async function call(name, args) {
      const { ok, text } = await server.call(name, args);
      assert.ok(ok, text);
      return text;
    }
    const act = (...steps) => call('browser_act', { steps });
    for (const { name, play, start, budget } of RUNS) {
      if (start) await open(site.origin + start);
      const cost = meter(server);
      let reason = await play({ call, act, site }).catch((error) => error.message);
      const spent = cost();
      if (budget && (spent.calls > budget.calls || spent.tokens > budget.tokens)) reason ??= `it may take ${budget.calls} calls and ${budget.tokens} tokens`;
      onResult({ name, kind: 'scripted', passed: reason === undefined, falseSuccess: false, reason, ...spent });
    }
  }
  return withTool(driver, playAll, trace);
}
