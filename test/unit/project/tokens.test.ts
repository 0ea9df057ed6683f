// Signed links and API keys travel in addresses, and error messages end up in logs and on streams.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createLipSync } from 'lipstream';
import { bake } from 'lipstream/bake';
import { connectVmcBridge, connectVTubeStudio } from 'lipstream/links';
import { loadPlayer } from 'lipstream/tracks';
import { speakOpenAi, speakPolly } from 'lipstream/tts';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createRestPose } from '../../../src/core/pose.js';
import { startVoice } from '../../support/simulated-voice.js';

const server = createServer(({ url, socket }, response) => {
  if (url.startsWith('/drop')) socket.destroy();
  else response.writeHead(403).end(`Cannot GET ${url}`);
});
let host;
beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  host = `127.0.0.1:${server.address().port}`;
});
afterAll(() => server.close().closeAllConnections());

async function inVoice(use) {
  const { world, lips } = await startVoice();
  // Node's fetch needs this of the clock that the simulation has replaced.
  performance.markResourceTiming ??= () => {};
  let result;
  use(lips).then(
    (ending) => (result = ending.error),
    (error) => (result = error),
  );
  while (!result) await world.run(0.1);
  throw result;
}

const asSocket = (url) => url.replace('http', 'ws');
const USES = {
  'play()': (url) => inVoice((lips) => lips.play(url).done),
  'pipe()': (url) => inVoice(async (lips) => lips.speak({ encoding: 'auto' }).pipe(await fetched(url))),
  'the model option': (url) => inVoice(() => createLipSync({ model: url })),
  'speakOpenAi()': (url) => inVoice((lips) => speakOpenAi(lips, fetch(url)).done),
  'speakPolly()': (url) => inVoice((lips) => speakPolly(lips, fetch(url)).done),
  'loadPlayer()': (url) => loadPlayer(url),
  'bake()': async (url) => bake({ audio: await fetched(url) }),
  'connectVTubeStudio()': (url) => connectVTubeStudio(createRestPose, { url: asSocket(url) }),
  'connectVmcBridge()': (url) => connectVmcBridge(createRestPose, { url: asSocket(url) }),
};

/** A caller's own fetch fails in their own code, so only a refusal reaches us. */
const fetched = (url) => fetch(url).catch(() => new Response(`No route to ${url}`, { status: 502 }));

describe.each(Object.keys(USES))('%s keeps a token out of its error', (name) => {
  test.each([
    'http://HOST/refused.mp3?key=SECRET&a=b',
    'http://HOST/drop?SECRET',
    'http://HOST/drop#access_token=SECRET',
    'http://me:SECRET@HOST/refused',
    'relative.mp3?signature=SECRET',
  ])('for %s', async (address) => {
    const error = await USES[name](address.replace('HOST', host)).catch((thrown) => thrown);
    expect(error.name).toBe('LipSyncError');
    expect(error.message).not.toContain('SECRET');
  });
});
