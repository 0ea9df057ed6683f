// Firefox runs no audio without a sound server, and its fake microphone can only beep.
// So it gets a PulseAudio of its own, with a 48 kHz microphone into which a file can be played.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { launch } from 'puppeteer-core';
import { findProgram } from '../../scripts/chromium.js';

const MODULES = [
  'module-null-sink sink_name=speakers rate=44100 norewinds=1',
  'module-null-sink sink_name=room rate=48000 norewinds=1',
  'module-remap-source source_name=microphone master=room.monitor',
];

function need(...names) {
  const path = findProgram(names);
  if (!path) throw new Error(`${names[0]} is not on the PATH. On Debian: apt-get install firefox-esr pulseaudio`);
  return path;
}

export async function startSound() {
  const home = mkdtempSync(join(tmpdir(), 'lipstream-firefox-'));
  const socket = join(home, 'socket');
  const env = { ...process.env, HOME: home, XDG_RUNTIME_DIR: home, PULSE_SERVER: `unix:${socket}` };
  const run = (program, ...args) => spawn(need(program), args, { env, stdio: 'ignore' });
  const modules = [...MODULES, `module-native-protocol-unix auth-anonymous=1 socket=${socket}`];
  const server = run('pulseaudio', '-n', '--exit-idle-time=-1', ...modules.flatMap((module) => ['-L', module]));
  const succeeds = async (...args) => (await once(run('pactl', ...args), 'exit'))[0] === 0;
  while (!(await succeeds('set-default-source', 'microphone'))) {
    if (server.exitCode !== null) throw new Error(`pulseaudio stopped with status ${server.exitCode}.`);
    await sleep(100);
  }
  await succeeds('set-default-sink', 'speakers');
  let player;
  return {
    env,
    say(file) {
      player?.kill();
      player = run('paplay', '--device=room', '--latency-msec=50', file);
    },
    async stop() {
      player?.kill();
      if (server.kill()) await once(server, 'exit');
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

/** As in Chromium, the file starts when the microphone is opened. */
function announceCapture() {
  const { getUserMedia } = MediaDevices.prototype;
  MediaDevices.prototype.getUserMedia = async function (wanted) {
    const stream = await getUserMedia.call(this, wanted);
    await window.onCapture();
    return stream;
  };
}

export async function openFirefox({ microphone, autoplay = true }) {
  const executablePath = process.env.FIREFOX ?? need('firefox-esr', 'firefox');
  const sound = await startSound();
  const browser = await launch({
    browser: 'firefox',
    executablePath,
    env: sound.env,
    timeout: 120_000,
    extraPrefsFirefox: {
      'media.autoplay.default': autoplay ? 0 : 1,
      'media.navigator.permission.disabled': true,
      'media.peerconnection.ice.loopback': true,
      'media.peerconnection.ice.obfuscate_host_addresses': false,
    },
  }).catch((error) => sound.stop().then(() => Promise.reject(error)));
  const page = Object.assign(await browser.newPage(), { waitForTimeout: sleep });
  if (microphone) {
    await page.exposeFunction('onCapture', () => sound.say(microphone));
    await page.evaluateOnNewDocument(announceCapture);
  }
  const quit = async () => {
    // A deadlocked Firefox does not answer.
    await Promise.race([browser.close(), sleep(10_000, undefined, { ref: false })]).catch(() => {});
    const { pid, exitCode, signalCode } = browser.process();
    if (exitCode === null && signalCode === null) process.kill(-pid, 'SIGKILL');
    await sound.stop();
  };
  return { browser, page, quit };
}
