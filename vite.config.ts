import { readdirSync } from 'node:fs';
import { type ConfigEnv, defineConfig, normalizePath, type Plugin, type UserConfig } from 'vite';
import { alias, fromRoot } from './scripts/entries.js';
import { OBS_BROWSER, overlayScript } from './scripts/overlay-plugin.js';

/** Empties modules that are never run. Their workers would be built even so. */
function leaveOut(...paths: string[]): Plugin {
  const ids = paths.map((path) => normalizePath(fromRoot(path)));
  return { name: 'leave-out', enforce: 'pre', load: (id) => (ids.includes(id) ? 'export {};' : undefined) };
}

const unindent: Plugin = { name: 'unindent', transformIndexHtml: (html) => html.replace(/^ +/gm, '') };

/** The mode `studio` builds the pages that `lipstream studio` serves. They leave out the GPL voice and the overlay file. */
function demo({ mode }: ConfigEnv): UserConfig {
  const forPackage = mode === 'studio';
  const pages = readdirSync(fromRoot('demo')).filter((name) => name.endsWith('.html'));
  return {
    root: fromRoot('demo'),
    base: './',
    resolve: { alias },
    plugins: [unindent, forPackage ? leaveOut('demo/voice/index.ts', 'demo/overlay/file.ts') : overlayScript()],
    logLevel: forPackage ? 'warn' : 'info',
    // Only a worker imports it. Found late, it would make the dev server reload the page in mid-sentence.
    optimizeDeps: { include: ['@echogarden/espeak-ng-emscripten'] },
    worker: { format: 'es' },
    build: {
      target: [OBS_BROWSER, 'firefox115', 'safari16.4'],
      // The lists of what each lazy chunk will need would weigh on every first visit.
      modulePreload: {
        polyfill: false,
        resolveDependencies: (_, needs, { hostType }) => (hostType === 'html' ? needs : []),
      },
      // The large chunks load on demand.
      chunkSizeWarningLimit: 6000,
      outDir: fromRoot(forPackage ? 'dist-studio' : 'dist-demo'),
      license: { fileName: 'LICENSES.md' },
      emptyOutDir: true,
      rolldownOptions: { input: pages.map((name) => fromRoot(`demo/${name}`)) },
    },
  };
}

export default defineConfig(demo);
