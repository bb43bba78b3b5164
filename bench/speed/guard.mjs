/** Times what the guard on writes adds to a click and to a plain read, in each approval mode and beside an earlier build. */
import { start } from '../drivers/tabhand.mjs';
import { withTool } from '../lib/drivers.mjs';
import { until } from '../lib/fixtures.mjs';
import { warmUp } from '../lib/run-case.mjs';
import { click, medians, openPage } from './measure.mjs';

const ROUNDS = 5;
const READS = 200;
const READS_WAIT_MS = 60_000;

const READING = `<script>
  setTimeout(async () => {
    const began = performance.now();
    for (let read = 0; read < ${READS}; read += 1) await slowRequest(0);
    byId('out').textContent = 'Read';
    report('ms', performance.now() - began);
  }, 500);
</script><p id="out">Reading</p>`;

async function sample(tool, fixtures) {
  await warmUp(tool, fixtures);
  const { ms } = await click(tool, fixtures, 'Add locally');
  const remote = await click(tool, fixtures, 'Add remotely');
  const { reports } = await openPage(tool, fixtures, READING);
  if (!(await until(() => reports.length > 0, READS_WAIT_MS))) throw new Error('the page did not finish its reads');
  return { 'click, µs': 1000 * ms, 'click behind a request, µs': 1000 * remote.ms, 'plain read, µs': (1000 * reports[0].value) / READS };
}

/**
 * The builds take turns, so that a change in the machine's load falls on them all.
 * @param {string} [earlier] The path of another build.
 * @returns {Promise<Record<string, number>>}
 */
export function measureGuard(fixtures, earlier) {
  const allowing = (choice) => ({ person: () => choice });
  const builds = { ...(earlier && { 'earlier off': { bin: earlier }, 'earlier ask': { bin: earlier, ...allowing('once') } }), off: {}, ask: allowing('task') };
  return medians(ROUNDS, async () => {
    const figures = {};
    for (const [name, own] of Object.entries(builds)) {
      const sampled = await withTool({ name, start: (place) => start({ ...place, ...own }) }, (tool) => sample(tool, fixtures));
      for (const [figure, value] of Object.entries(sampled)) figures[`${figure}, ${name}`] = value;
    }
    return figures;
  });
}
