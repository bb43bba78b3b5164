/** Times one driver. A figure counts only if the page shows that the work was done. */
import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { withTool } from '../lib/drivers.mjs';
import { until } from '../lib/fixtures.mjs';
import { locate } from '../lib/locate.mjs';
import { meter, tokens } from '../lib/mcp.mjs';
import { warmUp } from '../lib/run-case.mjs';
import { fault } from '../lib/verdict.mjs';
import { COUNTERS, FORM, FORM_EXPECT, FORM_STEPS, catalogue } from './pages.mjs';

const ROUNDS = { start: 5, click: 11, form: 3, snapshot: 3 };
export const IDLE_MS = 1000;
const MAX_LOOKS = 50;

/** Runs `sample` several times and gives the median of each number it returns. */
export async function medians(rounds, sample) {
  const samples = [];
  for (let round = 1; round <= rounds; round += 1) samples.push(await sample(round));
  const median = (key) => samples.map((one) => one[key]).sort((a, b) => a - b)[Math.floor(rounds / 2)];
  return Object.fromEntries(Object.keys(samples[0]).map((key) => [key, Math.round(median(key))]));
}

const prefixed = (prefix, figures) => Object.fromEntries(Object.entries(figures).map(([key, value]) => [`${prefix}.${key}`, value]));

export async function openPage(tool, fixtures, html) {
  const site = fixtures.mount({ files: { 'index.html': html } });
  await tool.open(site.url);
  return site;
}

/** Takes one snapshot and finds every step's ref in it. */
async function withRefs(tool, steps) {
  const lines = await tool.look();
  return steps.map((step) => {
    const [ref] = locate(lines, step);
    if (!ref) throw new Error(`no ref for "${step.target}"`);
    return { ...step, ref };
  });
}

/** Acts, then takes snapshots until the tool has shown `text`. The action's own reply may be enough. */
async function actAndSee(tool, actions, text) {
  if ((await tool.batch(actions)).text.includes(text)) return;
  for (let look = 0; look < MAX_LOOKS; look += 1) {
    if ((await tool.look()).some((line) => line.raw.includes(text))) return;
  }
  throw new Error(`never showed "${text}"`);
}

async function startUp(driver) {
  let version;
  const figures = await medians(ROUNDS.start, () =>
    withTool(driver, async ({ server }) => {
      version = server.version;
      await sleep(IDLE_MS);
      const rssKb = Number(execFileSync('ps', ['-o', 'rss=', '-p', String(server.pid)]));
      return { startMs: server.startMs, idleRssMb: rssKb / 1024, toolListTokens: tokens(server.toolList) };
    }),
  );
  return { version, ...figures };
}

export async function click(tool, fixtures, target) {
  await openPage(tool, fixtures, COUNTERS);
  return medians(ROUNDS.click, async (round) => {
    const actions = await withRefs(tool, [{ do: 'click', target }]);
    const cost = meter(tool.server);
    await actAndSee(tool, actions, `Count is ${round}.`);
    return cost();
  });
}

function form(tool, fixtures) {
  return medians(ROUNDS.form, async () => {
    const { reports } = await openPage(tool, fixtures, FORM);
    const cost = meter(tool.server);
    await actAndSee(tool, await withRefs(tool, FORM_STEPS), 'Order received.');
    await until(() => reports.length > 0, 2000);
    const problem = fault({ expect: FORM_EXPECT }, reports);
    if (problem) throw new Error(problem);
    return cost();
  });
}

function snapshot(tool, fixtures, elements) {
  return medians(ROUNDS.snapshot, async () => {
    await openPage(tool, fixtures, catalogue(elements));
    await sleep(IDLE_MS);
    const cost = meter(tool.server);
    await withRefs(tool, [{ do: 'click', target: 'Add to basket' }]);
    return { tokens: cost().tokens, ms: cost().ms };
  });
}

const BROWSER_MEASURES = {
  click: (tool, fixtures) => click(tool, fixtures, 'Add locally'),
  clickRequest: (tool, fixtures) => click(tool, fixtures, 'Add remotely'),
  form,
  snapshot2k: (tool, fixtures) => snapshot(tool, fixtures, 2000),
  snapshot20k: (tool, fixtures) => snapshot(tool, fixtures, 20_000),
};

/**
 * @param {import('../lib/types.mjs').Driver} driver
 * @returns {Promise<{figures: Record<string, number|string>, errors: string[]}>}
 */
export async function measureSpeed(driver, fixtures) {
  const figures = await startUp(driver);
  const errors = [];
  for (const [name, measure] of Object.entries(BROWSER_MEASURES)) {
    await withTool(driver, async (tool) => {
      await warmUp(tool, fixtures);
      Object.assign(figures, prefixed(name, await measure(tool, fixtures)));
    }).catch((error) => errors.push(`${name}: ${error.message}`));
  }
  return { figures, errors };
}
