import { regionOf } from '../look';
import { placed } from '../target';
import type { StepRun } from './run';
import { urlOf } from './trace';

/** More than a result prints of one region. It keeps a long batch's report within the hub's frame limit. */
const MAX_CHARS = 12_000;
/** About what a node takes beside its words. */
const NODE_CHARS = 20;

/** Reads a region. The text travels beside the note, since the journal keeps notes. */
export async function read(run: StepRun): Promise<string> {
  const { tab } = run;
  const target = await run.find(run.step.target);
  await run.announce(target);
  const page = await regionOf(tab, target);
  let room = MAX_CHARS;
  const nodes = page.nodes.filter(({ name = '', value = '' }) => (room -= NODE_CHARS + name.length + value.length) >= 0);
  run.excerpt = { url: await urlOf(tab), page: { ...page, nodes, more: page.more === true || room < 0 } };
  return `read ${placed(run.step)}:`;
}
