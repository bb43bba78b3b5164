import type { WireImage } from '../../../bridge/protocol/wire';
import { Failure, tolerate } from '../failure';
import { portrait } from '../screenshot';
import type { Tab } from '../tab';
import type { Found } from '../target';

/** The person's say on one step: what they are shown, and whether it is still so when they have answered. */
export class Approval {
  private sealing: Promise<boolean> | undefined;
  private picture: Promise<WireImage | undefined> | undefined;

  constructor(
    private readonly tab: Tab,
    private readonly target: Found | undefined,
  ) {}

  /** Seals the target and takes its picture. A card without a picture can still be answered. */
  readonly portray = (): Promise<WireImage | undefined> => {
    const { tab, target } = this;
    tab.boundary.forgetAnswers();
    if (!target) return Promise.resolve(undefined);
    this.sealing ??= this.seal(target).catch(() => false);
    return (this.picture = this.sealing.then(() => portrait(tab, target)).catch(() => undefined));
  };

  /** Throws if the person was asked, and what they saw has changed since. */
  async confirm(): Promise<void> {
    const { tab, target, sealing } = this;
    if (!target || !sealing) return;
    await this.picture;
    if ((await sealing) && (await tab.frames.call(target.frame, 'sealHolds', target.id).catch(tolerate('gone')))) return;
    throw new Failure('target_changed', `the approval lapsed, because the page around ${target.label} changed while the person was asked; nothing was done. Look at the page, and repeat the step if it is still right`);
  }

  /** False if the element is no longer what the daemon was told of. */
  private async seal({ frame, id, label, effect }: Found): Promise<boolean> {
    const [, now] = await Promise.all([this.tab.frames.call(frame, 'seal', id), this.tab.frames.call(frame, 'inspect', id)]);
    return now.label === label && JSON.stringify(now.effect) === JSON.stringify(effect);
  }
}
