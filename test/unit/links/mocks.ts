import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { onTestFinished, vi } from 'vitest';
import { WebSocketServer } from 'ws';

export const until = (check) => vi.waitFor(check, { timeout: 20_000, interval: 10 });

export function closedAfter(thing) {
  onTestFinished(() => thing.close());
  return thing;
}

const INPUTS = ['MouthOpen', 'MouthSmile', 'VoiceVolume', 'VoiceSilence', ...[...'AIUEO'].map((v) => `Voice${v}`)];

/** VTube Studio's documented API on a free port. Set the fields to play its user and its other plugins. */
export async function mockStudio() {
  const studio = {
    /** `allow`, `deny`, or `ignore` to leave the pop-up open. */
    user: 'allow',
    prompts: 0,
    tokens: new Set(),
    inputs: INPUTS,
    held: false,
    frozen: false,
    /** While false, every connection is turned away, as if the app were not running. */
    running: true,
    frames: [],
    faults: [],
    drop: () => server.clients.forEach((client) => void client.terminate()),
    connections: () => server.clients.size,
    close() {
      studio.drop();
      server.close();
    },
  };
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0, verifyClient: () => studio.running });
  server.on('connection', (socket) => {
    let token = '';
    socket.on('message', (text) => {
      const { apiName, apiVersion, requestID, messageType, data } = JSON.parse(text);
      const send = (messageType, data) =>
        socket.send(JSON.stringify({ apiName, apiVersion, timestamp: Date.now(), requestID, messageType, data }));
      const reply = (data) => send(messageType.replace('Request', 'Response'), data);
      const fail = (errorID, message) => {
        studio.faults.push(errorID);
        send('APIError', { errorID, message });
      };
      if (apiName !== 'VTubeStudioPublicAPI' || apiVersion !== '1.0' || !/^[ -~]{1,64}$/.test(requestID)) {
        return fail(2, 'Bad envelope.');
      }
      const owner = `${data.pluginDeveloper}/${data.pluginName}/`;
      if (messageType === 'AuthenticationTokenRequest') {
        const fresh = owner + ++studio.prompts;
        if (studio.user === 'deny') return fail(50, 'Denied.');
        if (studio.user === 'ignore') return;
        studio.tokens.add(fresh);
        return reply({ authenticationToken: fresh });
      }
      if (messageType === 'AuthenticationRequest') {
        const authenticated = studio.tokens.has(data.authenticationToken) && data.authenticationToken.startsWith(owner);
        if (authenticated) token = data.authenticationToken;
        return reply({ authenticated, reason: '' });
      }
      if (!studio.tokens.has(token)) return token ? fail(50, 'Revoked.') : fail(8, 'Not authenticated.');
      if (messageType === 'InputParameterListRequest') {
        const [first, ...rest] = studio.inputs.map((name) => ({ name, min: 0, max: 1 }));
        return reply({ defaultParameters: [first], customParameters: rest });
      }
      if (messageType !== 'InjectParameterDataRequest') return fail(7, 'Unknown type.');
      if (data.parameterValues.some(({ id }) => !studio.inputs.includes(id))) return fail(453, 'Unknown parameter.');
      if (studio.held && data.mode !== 'add') return fail(454, 'Held by another plugin.');
      studio.frames.push(Object.fromEntries(data.parameterValues.map(({ id, value }) => [id, value])));
      if (!studio.frozen) reply({});
    });
  });
  await once(server, 'listening');
  studio.url = `ws://127.0.0.1:${server.address().port}`;
  return closedAfter(studio);
}

function readOsc(bytes) {
  let at = 0;
  const text = () => {
    const end = bytes.indexOf(0, at);
    const value = bytes.toString('utf8', at, end);
    at = 4 * Math.floor(end / 4) + 4;
    return value;
  };
  const address = text();
  if (address !== '#bundle') {
    const tags = text();
    return [tags === ',sf' ? [address, text(), bytes.readFloatBE(at)] : [address]];
  }
  const messages = [];
  for (at += 8; at < bytes.length; at += 4 + bytes.readInt32BE(at)) {
    messages.push(...readOsc(bytes.subarray(at + 4, at + 4 + bytes.readInt32BE(at))));
  }
  return messages;
}

/** A VMC receiver on a free port. `frames` holds the values sent before each Apply. */
export async function mockReceiver(port = 0) {
  const socket = createSocket('udp4');
  let isOpen = true;
  function close() {
    if (isOpen) socket.close();
    isOpen = false;
  }
  const receiver = { frames: [], datagrams: [], close };
  let values = {};
  socket.on('message', (bytes) => {
    receiver.datagrams.push(bytes);
    for (const [address, name, value] of readOsc(bytes)) {
      if (address === '/VMC/Ext/Blend/Val') values[name] = value;
      if (address !== '/VMC/Ext/Blend/Apply') continue;
      receiver.frames.push(values);
      values = {};
    }
  });
  await once(socket.bind(port, '127.0.0.1'), 'listening');
  receiver.port = socket.address().port;
  return closedAfter(receiver);
}
