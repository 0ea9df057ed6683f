// The replies follow `SynthesizeSpeechOutput` and the exceptions in the client's schemas.
import { expect, test, vi } from 'vitest';
import { expectSpeech } from './conversation.js';
import { endlessBody, failed, finished, speechPieces, startService, usePage } from './support.js';

const run = usePage('speech');
const PIECES = speechPieces(16000).slice(0, 15);
const MARKS = [
  { time: 0, type: 'word', start: 7, end: 12, value: 'Hello' },
  { time: 0, type: 'viseme', value: 'k' },
  { time: 100, type: 'viseme', value: 'sil' },
  { time: 1000, type: 'word', start: 12, end: 30, value: '<break time="1s"/>' },
  { time: 2000, type: 'word', start: 30, end: 35, value: 'there' },
  { time: 2600, type: 'word', start: 36, end: 39, value: 'Bob' },
].map((mark) => `${JSON.stringify(mark)}\n`);
const SESSION_TOKEN = 'made+up/Session0Token'.repeat(20);

const refusal = (type, status, message) =>
  Response.json({ message }, { status, headers: { 'x-amzn-errortype': type } });

function answer({ Text, OutputFormat }, { headers }, endless) {
  if (Text === 'Refuse.') return refusal('EngineNotSupportedException', 400, 'This voice lacks that engine.');
  if (Text.startsWith('Sign')) {
    const signed = `x-amz-security-token:${headers['x-amz-security-token']}`;
    const message = `The signature does not match.${Text === 'Sign late.' ? ' Check it.'.repeat(30) : ''}\n${signed}`;
    return refusal('InvalidSignatureException', 403, message);
  }
  if (OutputFormat === 'json') {
    if (Text === 'No marks.') return refusal('MarksNotSupportedForFormatException', 400, 'Marks are not supported.');
    return new Response(MARKS.join(''), { headers: { 'content-type': 'application/x-json-stream' } });
  }
  const body = { 'Go on.': endless, 'Nothing.': '' }[Text] ?? Buffer.concat(PIECES);
  return new Response(body, { headers: { 'content-type': 'audio/pcm' } });
}

async function start() {
  const endless = endlessBody(PIECES);
  const { host } = await startService({ onRequest: (body, request) => answer(JSON.parse(body), request, endless) });
  await run(
    ([endpoint, sessionToken]) => {
      const credentials = { accessKeyId: 'test', secretAccessKey: 'test', sessionToken };
      const polly = new PollyClient({ endpoint, region: 'us-east-1', credentials });
      const ask = (input) => polly.send(new SynthesizeSpeechCommand({ VoiceId: 'Joanna', ...input }));
      window.say = (Text, pick = (output) => output) => {
        const marks = ask({ Text, OutputFormat: 'json', SpeechMarkTypes: ['viseme', 'word'] }).then(pick);
        window.line = speakPolly(lips, ask({ Text, OutputFormat: 'pcm' }).then(pick), { marks });
        return resultOf(line);
      };
    },
    [`http://${host}`, SESSION_TOKEN],
  );
  return endless;
}

test.each([
  ['what send() gives', () => say('Hello.')],
  ['the AudioStream in it', () => say('Hello.', (output) => output.AudioStream)],
])('plays %s, with the words and none of the SSML as captions', async (_, speak) => {
  await start();
  const result = run(speak);
  await expectSpeech(run);
  // The sound does not wait for the marks, so the first word may be over when they come.
  const { words, ...rest } = await result;
  expect([rest, words.filter((word) => word !== 'Hello')]).toMatchObject([finished(3000), ['there', 'Bob']]);
});

test('refused audio, refused marks and an empty reply each fail their line, and the next plays', async () => {
  await start();
  const texts = ['Refuse.', 'No marks.', 'Nothing.', 'Hello.'];
  expect(
    await run((texts) => Promise.all(texts.map((text) => say(text, (output) => output.AudioStream))), texts),
  ).toMatchObject([failed(/lacks that engine/), failed(/Marks are not supported/), failed(/no audio/), finished(3000)]);
});

test.each(['Sign.', 'Sign late.'])(
  'keeps a token that a refusal quotes out of the error and its cause (%s)',
  async (text) => {
    await start();
    const result = await run((text) => say(text, (output) => output.AudioStream), text);
    expect(result).toMatchObject(failed(/signature does not match/));
    expect(JSON.stringify(result)).not.toContain('Session0Token');
  },
);

test('a cancelled line stops the download', async () => {
  const endless = await start();
  await run(() => void say('Go on.', (output) => output.AudioStream));
  await run(() => mouthOpens().then(() => line.cancel()));
  await vi.waitFor(() => expect(endless.isDropped).toBe(true), 10_000);
});
