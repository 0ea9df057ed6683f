// Times the built command as a user runs it. Usage: npm run build && npx tsx bench/bake.ts [--minutes 60] [--lines 500]
import { spawnSync } from 'node:child_process';
import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { fromRoot } from '../scripts/entries.js';
import { decodeAudio } from '../src/audio/decoder.js';
import { headAudio } from './contenders/head-audio.js';
import { measureCosts } from './cost.js';

const RATE = 48000;
const TEXT = { type: 'string' } as const;
const { values } = parseArgs({ options: { minutes: { ...TEXT, default: '60' }, lines: { ...TEXT, default: '500' } } });
const [minutes, lineCount] = [Number(values.minutes), Number(values.lines)];

/** Makes the command report its own CPU time and peak memory, threads included. */
const METER = `data:text/javascript,${encodeURIComponent(`
  import { isMainThread } from 'node:worker_threads';
  if (isMainThread) process.on('exit', () => console.log(JSON.stringify(process.resourceUsage())));
`)}`;

function bake(...args: string[]): { wall: number; cpu: number; megabytes: number } {
  const started = performance.now();
  const command = ['--import', METER, fromRoot('dist/cli/main.js'), 'bake', '--quiet', ...args];
  const { status, stdout, stderr } = spawnSync(process.execPath, command, { encoding: 'utf8' });
  if (status !== 0 || stderr) throw new Error(`lipstream bake ${args.join(' ')} did not run cleanly:\n${stderr}`);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stdout);
  const wall = (performance.now() - started) / 1000;
  return { wall, cpu: (userCPUTime + systemCPUTime) / 1e6, megabytes: (maxRSS * 1024) / 1e6 };
}

function wavHeader(dataBytes: number): Buffer {
  const header = Buffer.alloc(44);
  header.write('RIFF....WAVEfmt ');
  header.write('data', 36);
  const fields = { 4: 36 + dataBytes, 16: 16, 20: 0x10001, 24: RATE, 28: 2 * RATE, 32: 0x100002, 40: dataBytes };
  for (const [at, value] of Object.entries(fields)) header.writeUInt32LE(value, Number(at));
  return header;
}

/** The speech fixture as 16-bit samples at 48 kHz. */
async function readSpeech(): Promise<Uint8Array> {
  const { channels, sampleRate } = await decodeAudio(readFileSync(fromRoot('test/fixtures/speech.wav')));
  const [source] = channels;
  const samples = Int16Array.from({ length: ((source.length - 1) * RATE) / sampleRate }, (_, i) => {
    const at = (i * sampleRate) / RATE;
    return 32767 * (source[Math.floor(at)] * (1 - (at % 1)) + source[Math.floor(at) + 1] * (at % 1));
  });
  return new Uint8Array(samples.buffer);
}

const speech = await readSpeech();
const speechSeconds = speech.length / 2 / RATE;
const transcript = readFileSync(fromRoot('test/fixtures/speech.tsv'), 'utf8').split('\n')[0].split('\t')[2];
const folder = mkdtempSync(join(tmpdir(), 'lipstream-bench-'));
const rows: Record<string, object> = {};

const peer = await headAudio();
const peerAudio = Float32Array.from(new Int16Array(speech.buffer), (sample) => sample / 32768);

/** HeadAudio is timed after every run, as a machine's speed drifts. */
async function record(name: string, seconds: number, { wall, cpu, megabytes }: ReturnType<typeof bake>): Promise<void> {
  const [{ cpuMsPerSecond }] = await measureCosts([peer], peerAudio);
  rows[name] = {
    'audio s': Math.round(seconds),
    'wall s': +wall.toFixed(1),
    'CPU s': +cpu.toFixed(1),
    'times real time per core': Math.round(seconds / cpu),
    "to HeadAudio's analysis": +((1000 * cpu) / seconds / cpuMsPerSecond).toFixed(2),
    'peak MB': Math.round(megabytes),
  };
}

async function longFile(length: number, alsoOtherWays: boolean): Promise<void> {
  const repeats = Math.ceil((length * 60) / speechSeconds);
  const seconds = repeats * speechSeconds;
  const path = join(folder, `${length}.wav`);
  writeFileSync(path, wavHeader(repeats * speech.length));
  for (let i = 0; i < repeats; i++) appendFileSync(path, speech);
  await record(`${length} min`, seconds, bake(path));
  if (!alsoOtherWays) return;
  const bytes = statSync(join(folder, `${length}.lipstream.json`)).size;
  console.log(`JSON: ${Math.round(bytes / seconds)} bytes per second of speech`);
  await record(`${length} min to CSV`, seconds, bake(path, '--format', 'csv'));
  writeFileSync(join(folder, `${length}.txt`), `${transcript}\n`.repeat(repeats));
  await record(`${length} min with transcript`, seconds, bake(path, '--out', join(folder, 'aligned')));
}

async function shortLines(): Promise<void> {
  const lines = join(folder, 'lines');
  const line = speech.subarray(0, 2 * Math.round(3.3 * RATE));
  mkdirSync(lines);
  for (let i = 0; i < lineCount; i++)
    writeFileSync(join(lines, `${i}.wav`), Buffer.concat([wavHeader(line.length), line]));
  await record(`${lineCount} lines`, 3.3 * lineCount, bake(lines));
  await record(`${lineCount} lines, unchanged`, 3.3 * lineCount, bake(lines));
}

try {
  console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.versions.node}`);
  if (lineCount) await shortLines();
  if (minutes) for (const length of [minutes / 4, minutes / 2, minutes]) await longFile(length, length === minutes);
  console.table(rows);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
