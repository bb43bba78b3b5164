#!/usr/bin/env node
/** Everyday errands on real apps. docs/performance.md explains the method. */
import { readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { loadDriver } from '../lib/drivers.mjs';
import { caseLine, summarise, summaryLines } from '../lib/output.mjs';
import { playErrands } from './rig/play.mjs';
import { withSite } from './rig/site.mjs';

const SITES = new URL('sites/', import.meta.url);
const APPS = readdirSync(SITES).filter((file) => file.endsWith('.mjs')).map((file) => basename(file, '.mjs'));
const USAGE = `usage: node run.mjs [APP...] [--only ERRAND,...] [--driver NAME] [--no-approvals] [--trace]
apps: ${APPS.join(', ')}
--only scripted picks an app's scripted runs. --no-approvals judges the work alone, as any driver but tabhand needs.
--trace prints each call, question and request other than a GET.`;

/** @param {import('./rig/play.mjs').Result} result */
function errandLine(result) {
  const asked = result.questions === undefined ? '' : `${result.questions} asked`;
  return caseLine({ ...result, name: `${result.kind.padEnd(9)} ${result.name.padEnd(20)} ${asked.padStart(8)}` });
}

/** @param {import('./rig/play.mjs').Result[]} results */
function questionLines(results) {
  return Object.entries({ 'sign-in': 'sign-ins', reading: 'reading errands', changing: 'changing errands' }).flatMap(([kind, label]) => {
    const counts = results.filter((result) => result.kind === kind).map(({ questions }) => questions);
    return counts.length ? `${counts.length} ${label}: ${counts.reduce((sum, count) => sum + count)} questions, at most ${Math.max(...counts)} in one` : [];
  });
}

async function main() {
  const [text, flag] = [{ type: 'string' }, { type: 'boolean' }];
  const options = { only: text, driver: { ...text, default: 'tabhand' }, 'no-approvals': flag, trace: flag, help: flag };
  const { values, positionals } = parseArgs({ allowPositionals: true, options });
  if (values.help || positionals.some((name) => !APPS.includes(name))) {
    console.log(USAGE);
    return values.help ? 0 : 2;
  }
  const driver = await loadDriver(values.driver);
  const apps = await Promise.all((positionals.length ? positionals : APPS).map(async (name) => ({ name, ...(await import(new URL(`${name}.mjs`, SITES))).default })));
  const only = values.only?.split(',');
  const unknown = only?.find((name) => !apps.some((app) => (name === 'scripted' ? app.scripted : app.errands.some((errand) => errand.name === name))));
  if (unknown !== undefined) throw new Error(`no errand named "${unknown}"; their names are in bench/apps/sites`);
  const wanted = (name) => only?.includes(name) ?? true;

  const asks = !values['no-approvals'];
  const results = [];
  function onResult(result) {
    results.push(result);
    console.log(errandLine(result));
  }
  for (const app of apps) {
    const errands = app.errands.filter(({ name }) => wanted(name));
    const scripted = driver.name === 'tabhand' && wanted('scripted') && app.scripted;
    if (!errands.length && !scripted) continue;
    await withSite(app.name, app, async (site) => {
      console.log(`\n${site.title}`);
      if (scripted) await scripted(site, driver, { trace: values.trace, onResult });
      if (errands.length) await playErrands({ ...app, errands }, site, driver, { asks, trace: values.trace, onResult });
    });
  }
  if (asks) console.log(['', ...questionLines(results)].join('\n'));
  const summary = summarise(results);
  console.log(summaryLines(summary));
  return summary.failed ? 1 : 0;
}

process.exitCode = await main().catch((error) => {
  console.error(error.message);
  process.exit(2);
});
