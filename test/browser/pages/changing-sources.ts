import { rests, talker, until } from './engine.js';

export * from './engine.js';

const theirs = new AudioContext();

export const silentStream = () => theirs.createMediaStreamDestination().stream;

export async function speechStream() {
  const destination = theirs.createMediaStreamDestination();
  (await talker(theirs)).connect(destination);
  return destination.stream;
}

/** Waits until the voice says that it hears nothing, which a pause in the speech would not make it do. */
export async function goesQuiet(lips) {
  await until(() => lips.status !== 'active');
  await rests(lips);
  return lips.status;
}
