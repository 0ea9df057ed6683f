'use client';

import { RealtimeAgent, RealtimeSession } from '@openai/agents-realtime';
import { openAiAgent } from 'lipstream/agents';
import { createFace, createFace2D } from 'lipstream/face';
import { useLipSync } from 'lipstream/react';
import { useEffect, useRef, useState } from 'react';

const agent = new RealtimeAgent({ name: 'Ada', instructions: 'Answer in a sentence or two.' });

export default function Page() {
  const canvas = useRef(null);
  const portrait = useRef(null);
  const session = useRef(null);
  const [face] = useState(() => createFace());
  const [status, setStatus] = useState('idle');
  const { lips, error } = useLipSync({
    onFrame(pose, deltaSeconds) {
      portrait.current ??= createFace2D(canvas.current);
      portrait.current.draw(face.update(pose, deltaSeconds));
    },
  });
  useEffect(() => () => session.current?.close(), []);

  async function connect() {
    const response = await fetch('/api/session', { method: 'POST' });
    if (!response.ok) throw new Error(await response.text());
    const { transport, apiKey, url } = await response.json();
    session.current?.close();
    session.current = new RealtimeSession(agent, { transport, tracingDisabled: true });
    openAiAgent(lips, session.current, { face, onState: setStatus, onError: ({ message }) => setStatus(message) });
    await session.current.connect({ apiKey, url });
  }

  async function send(form) {
    try {
      if (session.current?.transport.status === 'connected') session.current.interrupt();
      else await connect();
      session.current.sendMessage(form.get('text'));
    } catch ({ message }) {
      setStatus(message);
    }
  }

  return (
    <>
      <canvas ref={canvas} width={320} height={320} role="img" aria-label="The agent's face" />
      <form action={send}>
        <input name="text" aria-label="Message" defaultValue="Bob bought a map of the moon." size={32} required />
        <button type="submit" disabled={!lips}>
          Send
        </button>
      </form>
      <output>{error?.message ?? status}</output>
    </>
  );
}
