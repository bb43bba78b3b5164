import type { WireFile } from '../../../bridge/protocol/wire';
import { giveFiles } from '../../page/act/files';
import type { Session } from '../cdp';
import { Failure } from '../failure';
import type { Tab } from '../tab';
import { afterOpening, clickOn } from './pointer';
import type { StepRun } from './run';

const CHOOSER_WAIT_MS = 1500;
/** A button in a form submits it unless its page says otherwise, so only its words show that it opens a chooser. */
const CHOOSES = /choose|browse|select|pick|attach|选择|浏览|添加/i;

interface Chooser {
  backendNodeId: number;
  session: Session;
}

/** The chooser's input may be in no document, so only the debugger can reach it. */
async function fillChooser(tab: Tab, { backendNodeId, session }: Chooser, files: WireFile[]): Promise<void> {
  const { objectId } = (await tab.cdp.send('DOM.resolveNode', { backendNodeId }, { session })).object;
  const call = { objectId, functionDeclaration: giveFiles.toString(), arguments: [{ objectId }, { value: files }], returnByValue: true };
  const { result, exceptionDetails } = await tab.cdp.send('Runtime.callFunctionOn', call, { session });
  if (objectId) tab.cdp.post('Runtime.releaseObject', { objectId }, session);
  if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
  if (result.value) throw new Failure('input_rejected', String(result.value));
}

export async function upload(run: StepRun): Promise<string> {
  const { tab } = run;
  const files = run.action.uploads ?? [];
  const target = await run.find(run.step.target);
  if (target.effect.leaves && !CHOOSES.test(target.label)) throw new Failure('target_unfit', `${target.label} follows a link or submits a form, so it was not clicked; give the file field or drop area as target`);
  await run.announce(target);
  const note = `gave ${files.map(({ name }) => name).join(', ')} to ${target.label}`;
  let chooser: Chooser | undefined;
  const isInput = await tab.frames.call(target.frame, 'isFileInput', target.id);
  if (isInput) await tab.frames.call(target.frame, 'watch', target.id);
  else {
    const { choosers } = tab;
    // The chooser of showOpenFilePicker has no input behind it, and cannot be answered.
    const stopListening = tab.cdp.on('Page.fileChooserOpened', ({ backendNodeId }, session) => (chooser = backendNodeId === undefined ? undefined : { backendNodeId, session }));
    try {
      await clickOn(run, target);
      await afterOpening(target, async () => {
        // Without a chooser the files are dropped on the target, which must still be there.
        await tab.waits.until(CHOOSER_WAIT_MS, () => tab.choosers > choosers);
        if (!chooser) await tab.frames.call(target.frame, 'isShown', target.id);
      });
    } finally {
      stopListening();
    }
  }
  run.claim = note;
  const give = (): Promise<unknown> => (chooser ? fillChooser(tab, chooser, files) : tab.frames.call(target.frame, 'upload', target.id, files));
  await (isInput || chooser ? give() : afterOpening(target, give));
  await run.settle(target.frame);
  return note;
}
