import { type BakeOptions, bake } from 'lipstream/bake';
import { keepEdits, type Track } from 'lipstream/tracks';
import { SAMPLES } from '../samples/index.js';
import { byId, element } from '../shared/dom.js';
import { onDrop, onPick } from '../shared/files.js';
import { mountHeader } from '../shared/header.js';
import { guarded, notify } from '../shared/notice.js';
import { doubtAbout } from './checks.js';
import { loadDraft, openDraftId } from './drafts.js';
import { DraftsPanel } from './drafts-panel.js';
import { ExportForm, type Recording } from './export-form.js';
import { type Inputs, readInputs } from './inputs.js';
import { fetchSample, MAX_FILE_BYTES, readAudio } from './scope/clip.js';
import { VideoPanel } from './video/panel.js';
import { Workbench } from './workbench.js';

/** The language tag for any but English: baking treats them all alike. */
const UNDETERMINED = 'und';

mountHeader('Timeline');
const workbench = new Workbench();
const exportForm = new ExportForm();
const video = new VideoPanel(() => ({ track: workbench.track, recording }));
workbench.onPose = (pose) => video.show(pose);
const drafts = new DraftsPanel((id) => {
  scrollTo(0, 0);
  takeTurn((signal) => reopen(id, signal));
});
const transcript = byId('transcript', HTMLTextAreaElement);
const english = byId('english', HTMLInputElement);
const progress = byId('progress', HTMLProgressElement);
const status = byId('status');

let recording: Recording | undefined;
/** What was dropped before there was audio. */
let waiting: Inputs = {};
let downloadedEdits = '[]';
let job = new AbortController();
let queue: Promise<void> = Promise.resolve();

const editsNow = () => JSON.stringify(workbench.track?.edits ?? []);
const hasUnsavedEdits = () => editsNow() !== downloadedEdits && editsNow() !== '[]';

async function bakeWithProgress(options: BakeOptions, signal: AbortSignal): Promise<Track> {
  const { track, warnings } = await bake({ ...options, signal, onProgress: (share) => (progress.value = share) });
  for (const { message } of warnings) notify(message, 'warning');
  return track;
}

function keepDraft(): void {
  const { track } = workbench;
  if (!track || !recording) return;
  void drafts.save(recording.file, {
    track,
    transcript: transcript.value,
    isEnglish: english.checked,
    downloadedEdits,
  });
}

function mayLeaveEdits(noun: string): boolean {
  const fate = drafts.isKept ? 'They stay in this browser, under Earlier work.' : 'They would be lost.';
  return !hasUnsavedEdits() || confirm(`Your edits are not downloaded yet. ${fate} Open another ${noun} anyway?`);
}

function show(next: Recording, track: Track): void {
  recording = next;
  byId('name').textContent = next.file.name;
  byId('empty').hidden = true;
  byId('project').hidden = false;
  workbench.open(next.audio, track);
}

async function reopen(id: string, signal: AbortSignal): Promise<void> {
  if (!drafts.isKept && !mayLeaveEdits('recording')) return;
  const { draft, file, slot } = await loadDraft(id);
  const audio = await readAudio(file);
  signal.throwIfAborted();
  show({ file, audio }, draft.track);
  transcript.value = draft.transcript;
  english.checked = draft.isEnglish;
  downloadedEdits = draft.downloadedEdits;
  await drafts.turnTo(slot);
}

/** Whether the shapes came from a cue file or from curves, where fixes cannot be told from the rest. */
const isImported = ({ held, speech }: Track) => held !== undefined || speech === undefined;

async function open(inputs: Inputs, signal: AbortSignal): Promise<void> {
  const { audio: file, text, timings, track: given } = { ...waiting, ...inputs };
  if ((file || given) && !mayLeaveEdits(file ? 'recording' : 'track')) return;
  const next = file ? { file, audio: await readAudio(file) } : recording;
  if (!next) {
    waiting = { ...waiting, ...inputs };
    notify('Got it. Now add the recording that it belongs to.');
    return;
  }
  const language = english.checked ? undefined : UNDETERMINED;
  const needsBake = !given || text !== undefined || timings !== undefined;
  const baked = needsBake ? await bakeWithProgress({ audio: next.audio, text, language, timings }, signal) : given;
  signal.throwIfAborted();

  const earlier = file ? undefined : workbench.track;
  const kept = given ?? (earlier && isImported(earlier) ? earlier : undefined);
  const shapes = kept ? { ...kept, words: baked.words } : keepEdits(baked, earlier ?? baked);
  const track = { ...shapes, audio: next.file.name };
  if (kept && needsBake) notify('The track’s own shapes were kept, and only its words are new.');
  const doubt = given && doubtAbout(given, next.file.name, next.audio);
  if (doubt) notify(`${doubt} Check that they belong together.`, 'warning');

  waiting = {};
  transcript.value = text ?? (track.words.map((word) => word.text).join(' ') || (file ? '' : transcript.value));
  if (file || given) {
    drafts.turnToNew();
    downloadedEdits = JSON.stringify(track.edits);
  }
  if (file) show(next, track);
  else workbench.replace(track);
  keepDraft();
}

/** Takes its turn, so that a transcript that is dropped while its audio bakes is not lost. */
function takeTurn(work: (signal: AbortSignal) => Promise<void>): void {
  const { signal } = job;
  const task = async () => {
    if (signal.aborted) return;
    status.textContent = 'Working…';
    progress.removeAttribute('value');
    byId('busy').hidden = false;
    try {
      await work(signal);
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      byId('busy').hidden = true;
      const { track } = workbench;
      status.textContent = track ? `${track.duration.toFixed(2)} s, ${track.words.length || 'no'} words` : '';
    }
  };
  queue = queue.then(guarded(task));
}

const take = (read: () => Inputs | Promise<Inputs>) => takeTurn(async (signal) => open(await read(), signal));
const takeFiles = (files: File[]) =>
  files.every(VideoPanel.isAvatar) ? video.take(files) : take(() => readInputs(files));
onDrop('Drop audio, and a transcript if you have one', MAX_FILE_BYTES, takeFiles);
onPick(byId('files', HTMLInputElement), MAX_FILE_BYTES, takeFiles);
byId('samples').append(
  ...SAMPLES.map((sample) => {
    const onclick = () => take(async () => ({ audio: await fetchSample(sample), text: sample.transcript }));
    return element('button', { type: 'button', onclick }, sample.name);
  }),
);
byId('cancel').onclick = () => {
  job.abort();
  job = new AbortController();
};
byId('align').onclick = () => take(() => ({ text: transcript.value }));
exportForm.form.addEventListener('submit', (event) => event.preventDefault());
exportForm.form.onsubmit = guarded(async () => {
  const { track } = workbench;
  if (!track || !recording) return;
  if (!(await exportForm.save(track, recording))) return;
  downloadedEdits = JSON.stringify(track.edits);
  keepDraft();
});
workbench.onEdit = transcript.oninput = english.onchange = keepDraft;
takeTurn(async (signal) => {
  const id = await openDraftId().catch(() => undefined);
  if (id) await reopen(id, signal);
});
addEventListener('beforeunload', (event) => hasUnsavedEdits() && event.preventDefault());
