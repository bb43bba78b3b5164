import type { WriteRules } from '../../../bridge/protocol/wire';
import { readPairing } from '../../pairing';

type Condition = chrome.declarativeNetRequest.RuleCondition;

/** Rule ids are shared by all of a browser's Hubs, so each takes those above its port times this. */
const RULES_PER_HUB = 10_000;
const WORDS_PER_FILTER = 6;
const BLOCKED = 'net::ERR_BLOCKED_BY_CLIENT';

/** What the net knows of a task's Boundary. */
interface NetBoundary {
  readonly free: boolean;
  readonly writes: { readonly rules: WriteRules };
}

/** What the net asks of a tab's Gate, and tells it. */
export interface NetGate {
  readonly tab: { readonly chromeId: number; readonly boundary: NetBoundary };
  readonly watched: boolean;
  navigationBegan(): void;
  navigationEnded(): void;
  committed(url: string): Promise<void>;
  caught(url: string): Promise<void>;
}

/** The hosts whose pages may open tabs for a task. */
interface Reach {
  openers: Set<string>;
  /** The host in which the latest step was allowed to act. Its own popups need not be caught. */
  home?: string;
}

const portOf = (ruleId: number): number => Math.floor(ruleId / RULES_PER_HUB);

/** Patterns for an address that may act, where such a one has to wait. Chrome takes only short ones, in ASCII. */
function actingFilters({ holds, words = [] }: WriteRules): string[] {
  const plain = holds ? words.filter((word) => /^[a-z]+$/.test(word)) : [];
  return Array.from({ length: Math.ceil(plain.length / WORDS_PER_FILTER) }, (_, at) => `[/?&=_-](${plain.slice(at * WORDS_PER_FILTER, (at + 1) * WORDS_PER_FILTER).join('|')})`);
}

/** Removes the rules of Hubs that have closed, which would otherwise catch the person's new tabs for good. */
export async function removeOrphanedRules(): Promise<void> {
  const [rules, { held = [] }] = await Promise.all([chrome.declarativeNetRequest.getSessionRules(), navigator.locks.query()]);
  const removeRuleIds = rules.map(({ id }) => id).filter((id) => !held.some(({ name }) => name === `hub-${portOf(id)}`));
  if (removeRuleIds.length > 0) await chrome.declarativeNetRequest.updateSessionRules({ removeRuleIds });
}

/** Repeats the request that was caught in a tab of the person's. Only the debugger's reload sends a form without asking whether to send it again. */
async function sendOn(tabId: number): Promise<void> {
  try {
    await chrome.debugger.attach({ tabId }, '1.3');
  } catch {
    return chrome.tabs.reload(tabId);
  }
  await chrome.debugger.sendCommand({ tabId }, 'Page.reload').finally(() => chrome.debugger.detach({ tabId }));
}

/**
 * Stops the requests that no debugger can hold: a new tab's first, and those of a tab that has lost its debugger.
 * A rule cannot tell who opened a tab, only from which host. So a tab of the person's that a page of the
 * same host opens is caught too, and is sent on at once.
 */
export class PopupNet {
  private readonly gates = new Set<NetGate>();
  private readonly reaches = new Map<NetBoundary, Reach>();
  /** The tabs that are known not to be new popups. */
  private readonly settled = new Set<number>();
  private port = 0;
  private ruleIds: number[] = [];
  private installed = '';
  private work = this.start();

  constructor() {
    const { onBeforeNavigate, onCommitted, onErrorOccurred } = chrome.webNavigation;
    onBeforeNavigate.addListener(({ tabId, frameId, url }) => frameId === 0 && url !== 'about:blank' && this.gateOf(tabId)?.navigationBegan());
    onCommitted.addListener(({ tabId, frameId, url }) => frameId === 0 && url !== 'about:blank' && void (this.gateOf(tabId)?.committed(url) ?? this.ended(tabId)));
    onErrorOccurred.addListener(({ tabId, frameId, url, error }) => frameId === 0 && void this.ended(tabId, error === BLOCKED ? url : undefined));
    chrome.tabs.onRemoved.addListener((tabId) => {
      this.settled.delete(tabId);
      for (const gate of this.gates) if (gate.tab.chromeId === tabId) this.gates.delete(gate);
    });
    addEventListener('pagehide', () => void chrome.declarativeNetRequest.updateSessionRules({ removeRuleIds: this.ruleIds }));
  }

  add(gate: NetGate): void {
    this.gates.add(gate);
  }

  /** Catches the tabs that pages of this address's host open. `home` says that a step may act there. */
  cover(boundary: NetBoundary, url: string, home = false): Promise<void> {
    const { protocol, hostname, port } = URL.parse(url) ?? {};
    if (!hostname || !protocol?.startsWith('http')) return this.work;
    const reach = this.reaches.get(boundary) ?? { openers: new Set() };
    this.reaches.set(boundary, reach);
    reach.openers.add(hostname);
    if (home && !port) reach.home = hostname;
    return this.update();
  }

  release(boundary: NetBoundary): Promise<void> {
    this.reaches.delete(boundary);
    for (const gate of this.gates) if (gate.tab.boundary === boundary && this.gates.delete(gate)) this.settled.add(gate.tab.chromeId);
    return this.update();
  }

  /** Brings the rules up to date. It costs nothing if they are. */
  update(): Promise<void> {
    const install = (): Promise<void> => this.install();
    const done = this.work.then(install, install);
    // Those who depend on the rules await them, and hear of a failure.
    done.catch(() => undefined);
    return (this.work = done);
  }

  private async start(): Promise<void> {
    const [tabs, rules, pairing] = await Promise.all([chrome.tabs.query({}), chrome.declarativeNetRequest.getSessionRules(), readPairing()]);
    for (const { id } of tabs) if (id !== undefined) this.settled.add(id);
    this.port = Number(new URLSearchParams(location.search).get('ws')) || (pairing?.port ?? 0);
    this.ruleIds = rules.map(({ id }) => id).filter((id) => portOf(id) === this.port);
    await this.install();
  }

  private gateOf(tabId: number): NetGate | undefined {
    return [...this.gates].find(({ tab }) => tab.chromeId === tabId);
  }

  private async ended(tabId: number, blockedUrl?: string): Promise<void> {
    const gate = this.gateOf(tabId);
    // What is blocked in a tab outside the net is another extension's doing.
    const caught = blockedUrl !== undefined && this.ruleIds.length > 0 && (gate ? !gate.watched : !this.settled.has(tabId));
    if (gate && caught) return gate.caught(blockedUrl);
    if (gate) return gate.navigationEnded();
    this.settled.add(tabId);
    await this.update();
    if (caught) await sendOn(tabId);
  }

  private conditions(): Condition[] {
    const spared = new Set(this.settled);
    for (const { watched, tab } of this.gates) spared[watched ? 'add' : 'delete'](tab.chromeId);
    return [...this.reaches].flatMap(([{ free, writes }, { openers, home }]): Condition[] => {
      const newTabs: Condition = { resourceTypes: ['main_frame'], initiatorDomains: [...openers], excludedTabIds: [...spared].sort() };
      const mayWrite = [{ ...newTabs, requestMethods: ['post' as const] }, ...actingFilters(writes.rules).map((regexFilter) => ({ ...newTabs, regexFilter }))];
      if (free) return [{ ...newTabs, urlFilter: `:${this.port}/` }, ...mayWrite];
      // A task may be confined to one port of its host.
      return [{ ...newTabs, regexFilter: '^[a-z]+://[^/]*:[0-9]+/' }, { ...newTabs, excludedRequestDomains: home ? [home] : undefined }, ...mayWrite];
    });
  }

  private async install(): Promise<void> {
    const conditions = this.conditions();
    const wanted = JSON.stringify(conditions);
    if (wanted === this.installed) return;
    const addRules = conditions.map((condition, index) => ({ id: this.port * RULES_PER_HUB + index + 1, action: { type: 'block' as const }, condition }));
    await chrome.declarativeNetRequest.updateSessionRules({ removeRuleIds: this.ruleIds, addRules });
    this.ruleIds = addRules.map(({ id }) => id);
    this.installed = wanted;
  }
}
