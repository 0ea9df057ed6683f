import { once } from 'node:events';
import { createFace } from 'lipstream/face';
import { connectVmcBridge } from 'lipstream/links';
import { connectVmc, startBridge } from 'lipstream/links/node';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { WebSocket } from 'ws';
import { explain, runCommand } from '../../../src/cli/program.js';
import { poseOf, REST } from '../face/acting.js';
import { closedAfter, mockReceiver, until } from './mocks.js';

const AH = poseOf({ aa: 1 });
const SHUT = { A: 0, I: 0, U: 0, E: 0, O: 0 };

async function firstFrame(pose, options = {}) {
  const receiver = await mockReceiver();
  const link = closedAfter(await connectVmc(() => pose, { port: receiver.port, ...options }));
  await until(() => expect(receiver.frames.length).toBeGreaterThan(0));
  return { receiver, link, frame: receiver.frames[0] };
}

describe('over UDP', () => {
  it('sends the VRM 0.x vowels as OSC, and zeros on closing', async () => {
    const { receiver, link, frame } = await firstFrame(poseOf({ aa: 0.5, sil: 0.5 }));
    expect(frame).toEqual({ ...SHUT, A: 0.5 });
    const bytes = receiver.datagrams[0].toString('latin1');
    expect(bytes.slice(0, 52)).toBe(
      '#bundle\0\0\0\0\0\0\0\0\x01\0\0\0\x20/VMC/Ext/Blend/Val\0\0,sf\0A\0\0\0\x3f\0\0\0',
    );
    expect(bytes.slice(-32)).toBe('\0\0\0\x1c/VMC/Ext/Blend/Apply\0\0\0\0,\0\0\0');
    await Promise.all([link.close(), link.close()]);
    await until(() => expect(receiver.frames.at(-1)).toEqual(SHUT));
  });

  it('sends VRM 1.0 names, or those of a mapping in UTF-8', async () => {
    expect((await firstFrame(AH, { rig: 'vrm1' })).frame).toEqual({ aa: 1, ih: 0, ou: 0, ee: 0, oh: 0 });
    const rig = {
      format: 'lipstream.mapping',
      version: 1,
      name: 'mine',
      channels: [{ name: 'あ' }],
      visemes: { aa: { あ: 1 } },
    };
    expect((await firstFrame(AH, { rig })).frame).toEqual({ あ: 1 });
  });

  it("sends a face's emotions and blinks, but nothing of a masked layer", async () => {
    const happy = (mask, pose) => {
      const face = createFace({ seed: 1, mask });
      face.emote('happy');
      return face.update(pose, 5);
    };
    expect((await firstFrame(happy([], REST))).frame).toMatchObject({ Joy: 1, Sorrow: 0, Blink: expect.closeTo(0) });
    const { frame } = await firstFrame(happy(['blink'], AH));
    expect([frame.A, frame.Joy < 0.5, 'Blink' in frame]).toEqual([1, true, false]);
  });

  it('splits a perfect-sync frame into datagrams that fit a network', async () => {
    const { receiver, frame } = await firstFrame(createFace({ seed: 1 }).update(AH, 0), { rig: 'perfect-sync' });
    expect(frame.JawOpen).toBeGreaterThan(0.4);
    expect(frame).toHaveProperty('EyeBlinkLeft');
    expect(receiver.datagrams[0].includes('Apply')).toBe(false);
    for (const datagram of receiver.datagrams) expect(datagram.length).toBeLessThanOrEqual(1400);
  });

  it.each([{ port: 0 }, { port: 1.5 }, { host: '' }, { rig: 'vrm2' }])('refuses %o', async (options) => {
    await expect(firstFrame(AH, options)).rejects.toMatchObject({ code: 'invalid-option' });
  });
});

describe('through the bridge', () => {
  async function open(options = {}) {
    const receiver = await mockReceiver();
    const errors = [];
    const onError = (error) => errors.push(error.message);
    const bridge = closedAfter(await startBridge({ port: 0, to: { port: receiver.port }, onError, ...options }));
    return { receiver, bridge, errors };
  }

  async function visit(url, origin?) {
    const page = new WebSocket(url, { origin });
    await once(page, 'open');
    return closedAfter(page);
  }

  it('listens on loopback only, relays a page, and rests the mouth when it leaves', async () => {
    const { receiver, bridge } = await open();
    expect(bridge.url).toMatch(/^ws:\/\/127\.0\.0\.1:\d+$/);
    const link = await connectVmcBridge(() => AH, { url: bridge.url });
    await until(() => expect(receiver.frames[0]).toEqual({ ...SHUT, A: 1 }));
    await link.close();
    await until(() => expect(receiver.frames.at(-1)).toEqual(SHUT));
  });

  it('tells the page when no app is listening, and when one is again', async () => {
    const { receiver, bridge } = await open();
    const news = [];
    const options = { onError: ({ message }) => news.push(message), onRecover: () => news.push('over') };
    closedAfter(await connectVmcBridge(() => AH, { url: bridge.url, ...options }));
    await until(() => expect(receiver.frames.length).toBeGreaterThan(5));
    expect(news).toEqual([]);
    receiver.close();
    const absent = expect.stringContaining(`No app is listening at 127.0.0.1:${receiver.port}`);
    await until(() => expect(news).toEqual([absent]));
    await mockReceiver(receiver.port);
    await until(() => expect(news).toEqual([absent, 'over']));
  });

  it('rests the mouth when a page freezes', async () => {
    const { receiver, bridge } = await open();
    (await visit(bridge.url)).send('{"version":1,"shapes":{"A":1}}');
    await until(() => expect(receiver.frames).toEqual([{ A: 1 }, { A: 0 }]));
  });

  it('admits local pages and allowed sites, and refuses all others', async () => {
    const { bridge, errors } = await open({ allowOrigins: ['https://Mine.example/overlay/'] });
    for (const origin of ['http://localhost:5173', 'http://127.0.0.1', 'http://[::1]:80', 'https://mine.example']) {
      await visit(bridge.url, origin);
    }
    const foreign = ['https://other.example', 'http://localhost.other.example', 'http://mine.example', 'null'];
    for (const origin of foreign) await expect(visit(bridge.url, origin)).rejects.toThrow(/403/);
    expect(errors).toEqual(foreign.map((origin) => expect.stringContaining(`--allow-origin "${origin}"`)));
  });

  it.each([
    'not JSON',
    '{"version":2,"shapes":{"A":1}}',
    '{"version":1,"shapes":{"A":"1"}}',
    '{"version":1,"shapes":{"A":1e9}}',
    '{"version":1,"shapes":{"A\\u0000":1}}',
    `{"version":1,"shapes":{"A":1}}${' '.repeat(40_000)}`,
  ])('drops a page that sends a bad frame, and serves the next (%#)', async (text) => {
    const { receiver, bridge, errors } = await open();
    const page = await visit(bridge.url);
    page.send(text);
    await once(page, 'close');
    (await visit(bridge.url)).send('{"version":1,"shapes":{"O":1}}');
    await until(() => expect(receiver.frames[0]).toEqual({ O: 1 }));
    expect(errors).toEqual([expect.stringContaining('Dropped a page')]);
  });

  describe('as a command', () => {
    const command = (args) => runCommand(['bridge', ...args]).catch(explain);

    function capture() {
      let text = '';
      for (const stream of [process.stdout, process.stderr]) {
        const spy = vi.spyOn(stream, 'write').mockImplementation((chunk) => {
          text += chunk;
          return true;
        });
        onTestFinished(() => spy.mockRestore());
      }
      return () => text;
    }

    it('relays until it is interrupted, and then rests the mouth', async () => {
      const receiver = await mockReceiver();
      const output = capture();
      const exit = command([
        '--port',
        '0',
        '--to',
        `127.0.0.1:${receiver.port}`,
        '--allow-origin',
        'https://a.example',
      ]);
      const url = await until(() => output().match(/ws:\S+/)[0]);
      (await visit(url, 'https://a.example')).send('{"version":1,"shapes":{"A":1}}');
      await until(() => expect(receiver.frames[0]).toEqual({ A: 1 }));
      process.listeners('SIGINT').at(-1)();
      expect(await exit).toBe(0);
      await until(() => expect(receiver.frames.at(-1)).toEqual({ A: 0 }));
    });

    it('explains a busy port and bad arguments', async () => {
      const { receiver, bridge } = await open();
      const output = capture();
      const run = (...args) => command(['--port', '0', '--to', String(receiver.port), ...args]);
      expect(await run('--port', new URL(bridge.url).port)).toBe(1);
      expect(output()).toMatch(/Cannot listen on port .* choose another/);
      for (const args of [['--port', 'x'], ['--to', 'host'], ['--to', '99999'], ['--allow-origin', '*'], ['--fast']]) {
        expect(await run(...args)).toBe(2);
      }
      expect(await run('--help')).toBe(0);
      expect(output()).toContain('Usage: lipstream bridge');
    });
  });
});
