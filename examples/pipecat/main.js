import { PipecatClient } from '@pipecat-ai/client-js';
import { SmallWebRTCTransport, WavMediaManager } from '@pipecat-ai/small-webrtc-transport';
import { pipecatAgent } from 'lipstream/agents';
import 'lipstream/element';

// For a bot of your own, change this to where it takes WebRTC offers.
const OFFER_URL = '/api/offer';

const [element, button, output] = ['lip-stream', 'button', 'output'].map((name) => document.querySelector(name));
const show = (text) => Object.assign(output, { textContent: text });
// The default media manager would fetch a script from Daily.
const mediaManager = new WavMediaManager();
const transport = new SmallWebRTCTransport({ webrtcRequestParams: { endpoint: OFFER_URL }, mediaManager });
const client = new PipecatClient({ transport, enableMic: true });

client.on('connected', () => Object.assign(button, { textContent: 'Hang up' }));
client.on('disconnected', () => Object.assign(button, { textContent: 'Call' }));

button.addEventListener('click', async () => {
  try {
    if (client.connected) return await client.disconnect();
    pipecatAgent(await element.ready, client, { face: element.face, play: true, onState: show });
    await client.connect();
  } catch (error) {
    show(error?.message ?? 'The call failed. Is the bot running?');
  }
});
