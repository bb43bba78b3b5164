import type { Answer, Call, PageApi } from '../page/main';
import { Failure, Interrupted } from './failure';
import type { Waits } from './waits';

/** One document in one of a tab's frames. */
export interface Frame {
  /** 0 is the top frame. */
  frameId: number;
  documentId: string;
  url: string;
  /** For a child frame: the frame and the in-frame id of the iframe element that holds it. */
  owner?: { frame: Frame; id: number };
}

type Result<K extends keyof PageApi> = Awaited<ReturnType<PageApi[K]>>;

const CALL_DEADLINE_MS = 15_000;

const KEPT_DOCUMENTS = 200;

/** page.js in one document. */
interface Injection {
  done: Promise<unknown>;
  document?: string;
}

/** Calls the functions of page.js in a tab's frames. It uses extension messages, which survive losing the debugger. */
export class Frames {
  /** Counts the child frames that a search has left out for not answering in time. */
  unheard = 0;

  /** The frame id behind each iframe element, by its document and in-frame id. */
  private readonly childIds = new Map<string, number>();
  private readonly injections = new Map<string, Injection>();
  /** How to end each call in flight, and the top document that it went to. */
  private readonly pending = new Map<(error: Interrupted) => void, string>();
  private topDocument: string | undefined;

  constructor(
    public tabId: number,
    private readonly waits: Waits,
  ) {}

  /** The document that the tab shows now. */
  async top(): Promise<Frame> {
    const found = await chrome.webNavigation.getFrame({ tabId: this.tabId, frameId: 0 });
    if (!found) throw new Interrupted('unscriptable');
    return { frameId: 0, documentId: found.documentId, url: found.url };
  }

  /** The frame with its present URL, or undefined if it no longer shows that document. */
  async refresh(frame: Frame): Promise<Frame | undefined> {
    const found = await chrome.webNavigation.getFrame({ tabId: this.tabId, frameId: frame.frameId }).catch(() => null);
    return found?.documentId === frame.documentId ? { ...frame, url: found.url } : undefined;
  }

  /**
   * Calls an in-page function. Arguments and result travel as JSON.
   * Throws Interrupted ('gone', 'unscriptable', 'dialog', 'timeout'…), or Failure for an in-page Refusal.
   */
  call<K extends keyof PageApi>(frame: Frame, name: K, ...args: Parameters<PageApi[K]>): Promise<Result<K>> {
    return this.callWithin(CALL_DEADLINE_MS, frame, name, ...args);
  }

  async callWithin<K extends keyof PageApi>(ms: number, frame: Frame, name: K, ...args: Parameters<PageApi[K]>): Promise<Result<K>> {
    // As an object's fields, arguments that are undefined stay so; in an array they would become null.
    const answer = await this.waits.within(ms, () => this.unlessReplaced(frame, () => this.run(frame, name, JSON.stringify({ ...args, length: args.length }))));
    if (answer.refusal) throw new Failure(answer.refusal.reason, answer.refusal.message);
    if (answer.fault !== undefined) throw new Error(`${name}: ${answer.fault}`);
    return answer.value as Result<K>;
  }

  /** The frame inside the iframe element `id` of `parent`; undefined if it is empty or cannot be scripted. */
  async child(parent: Frame, id: number): Promise<Frame | undefined> {
    const all = (await chrome.webNavigation.getAllFrames({ tabId: this.tabId })) ?? [];
    const children = all
      .filter((frame) => frame.parentDocumentId === parent.documentId)
      .map(({ frameId, documentId, url }) => ({ frameId, documentId, url, owner: { frame: parent, id } }));
    const key = `${parent.documentId}:${id}`;
    const known = children.find(({ frameId }) => frameId === this.childIds.get(key));
    if (known || children.length === 0) return known;

    const nonce = crypto.randomUUID();
    await this.call(parent, 'expectHails', nonce);
    // Not awaited: a frame that is hung or closed to extensions must not hold up its siblings.
    const silent = new Set(children);
    for (const child of children) {
      const heard = (): boolean => silent.delete(child);
      this.call(child, 'hailParent', nonce, child.frameId).then(heard, heard);
    }
    const frameId = await this.call(parent, 'hailFrom', nonce, id, children.length);
    if (frameId !== undefined) this.childIds.set(key, frameId);
    else if (silent.size > 0) this.unheard++;
    return children.find((child) => child.frameId === frameId);
  }

  /** Records that the tab shows a new top document, and readies it for calls while it loads. */
  committed(documentId: string): void {
    this.topDocument = documentId;
    // The first call tries again, and says why it fails.
    if (!this.injections.has(documentId)) this.inject(documentId).done.catch(() => this.injections.delete(documentId));
    for (const [reject, top] of this.pending) if (top !== documentId) reject(new Interrupted('gone'));
  }

  /** A document kept in the back-forward cache neither answers nor fails. */
  private async unlessReplaced<T>(frame: Frame, call: () => Promise<T>): Promise<T> {
    let top = frame;
    while (top.owner) top = top.owner.frame;
    const { promise: replaced, reject } = Promise.withResolvers<never>();
    const checked = async (): Promise<T> => {
      if (top.documentId !== this.topDocument && !(await this.refresh(frame))) throw new Interrupted('gone');
      return call();
    };
    this.pending.set(reject, top.documentId);
    try {
      return await Promise.race([checked(), replaced]);
    } finally {
      this.pending.delete(reject);
    }
  }

  private async run(frame: Frame, name: string, args: string): Promise<Answer> {
    const { documentId } = frame;
    try {
      const injection = this.inject(documentId);
      await injection.done;
      const answer = await chrome.tabs.sendMessage<Call, Answer | undefined>(this.tabId, { name, args, document: injection.document }, { documentId });
      if (answer && answer.document === (injection.document ??= answer.document)) return answer;
      if (answer) throw new Interrupted('gone');
    } catch (error) {
      if (error instanceof Interrupted) throw error;
      // Chrome tells the causes apart only by wording; whether the document ever answered, and still lives, does it below.
    }
    if (this.injections.get(documentId)?.document) throw new Interrupted('gone');
    this.injections.delete(documentId);
    throw new Interrupted((await this.refresh(frame)) ? 'unscriptable' : 'gone');
  }

  private inject(documentId: string): Injection {
    const target = { tabId: this.tabId, documentIds: [documentId] };
    const injection = this.injections.get(documentId) ?? { done: chrome.scripting.executeScript({ target, files: ['page.js'], injectImmediately: true }) };
    // Reinserting keeps the documents in order of last use.
    this.injections.delete(documentId);
    this.injections.set(documentId, injection);
    const [oldest] = this.injections.keys();
    if (oldest && this.injections.size > KEPT_DOCUMENTS) this.injections.delete(oldest);
    return injection;
  }
}
