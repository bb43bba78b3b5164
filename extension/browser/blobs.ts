/** A tab that shows a PDF from a blob address takes no script, so the PDF is read through another tab of the origin that made it. */
import type { Extraction, Look, Page } from '../../bridge/protocol/wire';
import { Failure, tolerate } from './failure';
import { demand } from './guard/reading';
import type { Tabs } from './tabs';

const READ_MS = 20_000;

export async function lookAtBlob(tabs: Tabs, address: string, wanted: Look): Promise<{ page?: Page; extraction?: Extraction }> {
  const { origin } = new URL(address);
  for (const { id, url } of await tabs.list()) {
    if (!url.startsWith(`${origin}/`)) continue;
    const maker = tabs.named(id);
    const frame = await maker.frames.top();
    await demand(maker, frame);
    const pdf = await maker.frames.callWithin(READ_MS, frame, 'blobPdf', address, wanted.kind === 'extract').catch(tolerate('gone', 'unscriptable', 'timeout'));
    if (pdf) return wanted.kind === 'extract' ? { extraction: { pdf: true, ...pdf } } : { page: { document: address, nodes: [], pdf: true } };
  }
  throw new Failure('not_loaded', "it shows a file that no open page offers any more; use browser_screenshot, or the site's own download");
}
