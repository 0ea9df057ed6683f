import { createLipSync } from 'lipstream';
import { onTestFinished } from 'vitest';
import { simulateBrowser } from './simulated-browser.js';

/** A voice in a simulated browser, both cleaned up when the test ends. */
export async function startVoice({ sampleRate, isolated, ...options } = {}) {
  const world = simulateBrowser(sampleRate, isolated);
  const lips = await world.settle(createLipSync(options));
  onTestFinished(async () => {
    if (lips.status !== 'disposed') await world.settle(lips.dispose());
    world.close();
  });
  return { world, lips };
}

/** Notes each of a line's events with the audio time at the ear. */
export function logEvents(line, world) {
  const log = [];
  for (const name of ['start', 'stall', 'resume', 'end']) line.on(name, () => log.push({ name, time: world.heard() }));
  return log;
}

export function say(lips, chunk, options = {}) {
  const line = lips.speak({
    sampleRate: 16000,
    encoding: chunk instanceof Float32Array ? 'float32' : 'pcm16',
    ...options,
  });
  line.write(chunk);
  line.end();
  return line;
}
