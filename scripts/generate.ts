// Writes src/generated: the kernel, the model and the two threads' scripts as modules, so that
// users' bundlers need no configuration, and as plain files for a strict Content Security Policy.
import { existsSync, mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build, type Rolldown } from 'vite';
import { fromText, toText } from './byte-text.js';
import { fromRoot } from './entries.js';
import { packEnglish } from './pack-english.js';

/** Leaves an unchanged file alone, so that a running dev server does not reload. */
function write(name: string, content: string | Uint8Array, folder = 'src'): void {
  const path = fromRoot(`${folder}/generated/${name}`);
  if (existsSync(path) && readFileSync(path).equals(Buffer.from(content))) return;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.${process.pid}`, content);
  renameSync(`${path}.${process.pid}`, path);
}

const textModule = (text: string) => `const text: string = ${JSON.stringify(text)};\nexport default text;\n`;

const bytesModule = (
  bytes: Uint8Array,
) => `const decode: (text: string, length: number) => Uint8Array<ArrayBuffer> = ${fromText};
export default (): Uint8Array<ArrayBuffer> => decode(${JSON.stringify(toText(bytes))}, ${bytes.length});\n`;

async function compileKernel(): Promise<void> {
  const source = fromRoot('src/analysis/assembly/kernel.ts');
  const wasm = fromRoot('src/generated/kernel.wasm');
  if (!existsSync(wasm) || statSync(wasm).mtimeMs < statSync(source).mtimeMs) {
    const { main } = await import('assemblyscript/asc');
    const flags = '-O3 --enable simd --runtime stub --noAssert --initialMemory 16'.split(' ');
    const { error, stderr } = await main([source, '--outFile', wasm, ...flags]);
    if (error) throw new Error(`The kernel did not compile:\n${stderr.toString()}`);
  }
  write('kernel.ts', bytesModule(readFileSync(wasm)));
}

async function bundleThread(name: string, entry: string): Promise<void> {
  const [{ output }] = (await build({
    configFile: false,
    logLevel: 'warn',
    build: { write: false, target: 'es2022', lib: { entry: fromRoot(entry), name, formats: ['iife'] } },
  })) as Rolldown.RolldownOutput[];
  write(`${name}.ts`, textModule(output[0].code));
  write(`public/files/${name}.js`, output[0].code);
}

await compileKernel();
const model = readFileSync(fromRoot('src/analysis/model.bin'));
write('model-bytes.ts', bytesModule(model));
write('public/files/model.bin', model);
write('model.bin', gzipSync(model), 'demo');
await bundleThread('worklet', 'worklets/main.ts');
await bundleThread('worker', 'src/threads/worker.ts');
packEnglish();
