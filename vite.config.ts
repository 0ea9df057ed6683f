import { readdirSync } from 'node:fs';
import { defineConfig, type UserConfig } from 'vite';
import { alias, fromRoot } from './scripts/entries.js';
import { OBS_BROWSER, overlayScript } from './scripts/overlay-plugin.js';

function demo(): UserConfig {
  const pages = readdirSync(fromRoot('demo')).filter((name) => name.endsWith('.html'));
  const model = { find: /^lipstream(?=\/model\.bin)/, replacement: fromRoot('src/generated/public/files') };
  return {
    root: fromRoot('demo'),
    base: './',
    resolve: { alias: [...alias, model] },
    plugins: [overlayScript()],
    // Only a worker imports it. Found late, it would make the dev server reload the page in mid-sentence.
    optimizeDeps: { include: ['@echogarden/espeak-ng-emscripten'] },
    worker: { format: 'es' },
    build: {
      target: [OBS_BROWSER, 'firefox115', 'safari16.4'],
      // The large chunks load on demand.
      chunkSizeWarningLimit: 6000,
      outDir: fromRoot('dist-demo'),
      emptyOutDir: true,
      rolldownOptions: { input: pages.map((name) => fromRoot(`demo/${name}`)) },
    },
  };
}

export default defineConfig(demo);
