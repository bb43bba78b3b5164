import { type Receipt, SocketMethod } from '../../bridge/protocol/wire';
import { make } from '../dom';
import type { Words } from '../words';
import { writeName } from '../words/phrases';

const firstErrorStatus = 400;

interface Line {
  outcome: string;
  request: string;
  /** Only a write that went well has no tone. */
  tone?: 'failed' | 'unknown';
}

/** A line for each of a step's receipts, and one for each run of equal ones. */
export function receiptLines(receipts: Receipt[], words: Words['receipt']): HTMLElement[] {
  const runs: (Line & { count: number })[] = [];
  for (const line of receipts.map((receipt) => lineOf(receipt, words))) {
    const last = runs.at(-1);
    if (last?.outcome === line.outcome && last.request === line.request) last.count += 1;
    else runs.push({ ...line, count: 1 });
  }
  return runs.map(({ outcome, request, tone, count }) => {
    const element = make('p', 'receipt', make('span', {}, outcome), ' · ', make('code', {}, request), count > 1 && ` · ${words.times(count)}`);
    if (tone) element.dataset.status = tone;
    return element;
  });
}

function lineOf({ method, url, status, operation, fate }: Receipt, words: Words['receipt']): Line {
  const request = writeName({ method, path: URL.parse(url)?.pathname ?? url, operation }) + (status ? ` → ${status}` : '');
  if (status >= firstErrorStatus) return { outcome: words.failed, request, tone: 'failed' };
  if (fate === 'broken') return { outcome: words.fates.broken, request, tone: 'failed' };
  if (fate === 'answered' || (fate === 'sent' && method === SocketMethod)) return { outcome: words.fates[fate], request };
  return { outcome: fate === 'sent' ? words.unanswered : words.fates[fate], request, tone: 'unknown' };
}
