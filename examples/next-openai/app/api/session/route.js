import { startRealtime } from '../../../../local/realtime.js';

// For the real service, change this to 'openai' and set OPENAI_API_KEY. The agent then hears your microphone too.
const SERVICE = 'local';

let local;

const SESSIONS = {
  async local() {
    local ??= startRealtime();
    return Response.json({ transport: 'websocket', apiKey: 'ek_local', url: await local });
  },

  async openai() {
    const response = await fetch('https://api.openai.com/v1/realtime/client_secrets', {
      method: 'POST',
      headers: { authorization: `Bearer ${process.env.OPENAI_API_KEY}`, 'content-type': 'application/json' },
      body: JSON.stringify({ session: { type: 'realtime', model: 'gpt-realtime' } }),
    });
    if (!response.ok) return new Response(`OpenAI answered ${response.status}.`, { status: 502 });
    return Response.json({ transport: 'webrtc', apiKey: (await response.json()).value });
  },
};

export const POST = () => SESSIONS[SERVICE]();
