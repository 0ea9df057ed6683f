// A stand-in for OpenAI's Realtime API over WebSocket. It reads back whatever is typed to it.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { WebSocketServer } from 'ws';
import { synthesize } from './voice.js';

const THINKING_MS = 900;

function converse(socket) {
  const send = (type, fields) => socket.send(JSON.stringify({ type, event_id: randomUUID(), ...fields }));
  let heard = '';

  async function respond() {
    const response = { id: randomUUID(), output: [] };
    const item = { response_id: response.id, item_id: randomUUID(), output_index: 0, content_index: 0 };
    send('response.created', { response });
    await new Promise((resolve) => setTimeout(resolve, THINKING_MS));
    send('response.output_audio.delta', { ...item, delta: synthesize(`You said: ${heard}`).toString('base64') });
    send('response.output_audio.done', item);
    send('response.done', { response: { ...response, status: 'completed' } });
  }

  socket.on('message', (data) => {
    const event = JSON.parse(data);
    if (event.type === 'conversation.item.create') heard = event.item.content[0].text;
    if (event.type === 'response.create') respond();
  });
  send('session.created', { session: {} });
}

/** Resolves with its address. */
export async function startRealtime() {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 }).on('connection', converse);
  await once(server, 'listening');
  return `ws://127.0.0.1:${server.address().port}`;
}
