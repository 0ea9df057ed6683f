import { optionError } from '../../core/errors.js';
import { checkClipNames, clipName, findConflicts, outputPath } from '../outputs.js';
import type { Receipts } from '../receipts.js';
import { InputFinder, isAudio, type Problem } from './inputs.js';
import type { Job } from './job.js';
import type { BakeRequest } from './request.js';

/** Finds the inputs and gives each an output. One whose output would destroy something becomes a problem. */
export async function planJobs(
  request: BakeRequest,
  receipts: Receipts,
): Promise<{ jobs: Job[]; problems: Problem[]; passedOver: string[] }> {
  const { settings, flags, destination } = request;
  // Valve's outputs are audio files, which the next run must not take for inputs.
  const finder = new InputFinder(settings.format === 'valve' ? destination.folder : undefined);
  for (const path of request.paths) await finder.add(path);
  const inputs = await finder.inputs(!settings.live && flags.sidecars !== false);
  if (inputs.length > 1 && (settings.text ?? flags.timings) !== undefined) {
    throw optionError('--text and --timings go with one input. For several, put a file of the same name beside each.');
  }
  if (inputs.length > 1 && destination.file !== undefined && !settings.gathers)
    throw optionError('With several inputs, --out must be a folder.');

  const plans = inputs.map(({ name, path, stem }) => {
    return {
      name,
      own: [path],
      output: outputPath(path === name ? path : undefined, stem, settings.format, destination),
    };
  });
  const flagFiles = [
    flags.text,
    flags.timings,
    flags.rig,
    flags.mapping,
    flags.tuning,
    flags.model,
    ...(request.avatar?.paths ?? []),
  ];
  if (settings.gathers) checkClipNames(inputs);
  const conflicts = await findConflicts(settings.gathers ? plans.slice(0, 1) : plans, {
    sources: [...inputs.flatMap((input) => [input.path, input.transcript, input.timings]), ...flagFiles],
    overwrite: settings.overwrite,
    // Audio that no bake wrote may be someone's recording.
    isPrecious: async (output) => !(await receipts.find(output)) && isAudio(output),
  });

  if (settings.gathers && conflicts[0]) throw conflicts[0];

  const jobs: Job[] = [];
  const problems = [...finder.problems];
  for (const [i, { name, path, stem, ...beside }] of inputs.entries()) {
    const { output } = plans[i];
    const transcript = settings.text === undefined ? beside.transcript : undefined;
    const earlier = await receipts.find(output);
    if (conflicts[i]) problems.push({ name, error: conflicts[i] });
    else
      jobs.push({
        name,
        path,
        clip: clipName(stem),
        output,
        transcript,
        timings: flags.timings ?? beside.timings,
        earlier,
      });
  }
  return { jobs, problems, passedOver: finder.passedOver };
}
