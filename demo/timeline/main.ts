import { type BakeOptions, bake } from 'lipstream/bake';
import { keepEdits, type Track } from 'lipstream/tracks';
import { SAMPLES } from '../samples/index.js';
import { byId, element } from '../shared/dom.js';
import { onDrop, onPick } from '../shared/files.js';
import { mountHeader } from '../shared/header.js';
import { guarded, notify } from '../shared/notice.js';
import { ExportForm, type Recording } from './export-form.js';
import { type Inputs, readInputs } from './inputs.js';
import { durationOf, fetchSample, MAX_FILE_BYTES, readAudio } from './scope/clip.js';
import { VideoPanel } from './video/panel.js';
import { Workbench } from './workbench.js';

/** A track that runs this many seconds past the audio was made for another recording. */
const MISMATCH = 1;
/** The language tag for any but English: baking treats them all alike. */
const UNDETERMINED = 'und';

mountHeader('Timeline');
const workbench = new Workbench();
const exportForm = new ExportForm();
const video = new VideoPanel(() => ({ track: workbench.track, recording }));
workbench.onPose = (pose) => video.show(pose);
const transcript = byId('transcript', HTMLTextAreaElement);
const english = byId('english', HTMLInputElement);
const progress = byId('progress', HTMLProgressElement);
const status = byId('status');

let recording: Recording | undefined;
/** What was dropped before there was audio. */
let waiting: Inputs = {};
let savedEdits = '[]';
let job = new AbortController();
let queue: Promise<void> = Promise.resolve();

const editsNow = () => JSON.stringify(workbench.track?.edits ?? []);
const hasUnsavedEdits = () => editsNow() !== savedEdits && editsNow() !== '[]';

async function bakeWithProgress(options: BakeOptions, signal: AbortSignal): Promise<Track> {
  const { track, warnings } = await bake({ ...options, signal, onProgress: (share) => (progress.value = share) });
  for (const { message } of warnings) notify(message, 'warning');
  return track;
}

async function open(inputs: Inputs, signal: AbortSignal): Promise<void> {
  const { audio: file, text, timings, track: given } = { ...waiting, ...inputs };
  if (file && hasUnsavedEdits() && !confirm('Your edits are not downloaded yet. Open another recording anyway?'))
    return;
  const next = file ? { file, audio: await readAudio(file) } : recording;
  if (!next) {
    waiting = { ...waiting, ...inputs };
    notify('Got it. Now add the recording that it belongs to.');
    return;
  }
  const language = english.checked ? undefined : UNDETERMINED;
  const baked = given ?? (await bakeWithProgress({ audio: next.audio, text, language, timings }, signal));
  signal.throwIfAborted();
  const track = { ...baked, audio: next.file.name };
  if (given && given.duration > durationOf(next.audio) + MISMATCH) {
    notify(`The track runs on after “${next.file.name}” has ended. Check that they belong together.`, 'warning');
  }
  recording = next;
  waiting = {};
  if (file || text !== undefined) transcript.value = text ?? '';
  byId('name').textContent = next.file.name;
  byId('empty').hidden = true;
  byId('project').hidden = false;
  if (file) workbench.open(next.audio, track);
  else workbench.replace(given ? track : keepEdits(track, workbench.track ?? track));
  if (file || given) savedEdits = editsNow();
}

/** Takes its turn, so that a transcript that is dropped while its audio bakes is not lost. */
function take(read: () => Inputs | Promise<Inputs>): void {
  const { signal } = job;
  const task = async () => {
    if (signal.aborted) return;
    status.textContent = 'Working…';
    progress.removeAttribute('value');
    byId('busy').hidden = false;
    try {
      await open(await read(), signal);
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
  const name = await exportForm.save(track, recording);
  savedEdits = JSON.stringify(track.edits);
  notify(`Downloaded “${name}”.`);
});
addEventListener('beforeunload', (event) => hasUnsavedEdits() && event.preventDefault());
