// Against a real Pipecat server: the example's bot, which hears the user with Silero and speaks with Piper.
import { afterAll, beforeAll, describe, expect } from 'vitest';
import { pipecatPython, startServer } from '../support/servers.js';
import { testConversation } from './conversation.js';
import { usePage } from './support.js';

let bot;
beforeAll(async () => {
  bot = await startServer(await pipecatPython(), ['-B', 'test/support/pipecat_server.py', 'examples/pipecat']);
}, 900_000);
afterAll(() => bot?.stop());
const run = usePage('pipecat');

describe.each(['WebRTC', 'WebSocket'])('over %s', (kind) => {
  testConversation(run, async () => {
    await run(([kind, host]) => join(kind, host), [kind, new URL(bot.url).host]);
    // The bot greets, hears the user and answers by itself.
    const byItself = () => {};
    return {
      reply: byItself,
      userStarts: byItself,
      userStops: byItself,
      drop: () => fetch(`${bot.url}/drop`, { method: 'POST' }),
      async recover() {
        // A call that drops has no line of ours to fail.
        const closed = expect.stringMatching(/^Pipecat failed: websocket connection closed/);
        expect(await run(() => seen.errors)).toEqual(kind === 'WebSocket' ? [closed] : []);
        await run(() => app.client.disconnect());
        await run(() => app.client.connect());
      },
    };
  });
});
