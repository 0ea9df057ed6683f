// Writes the package's JavaScript to dist: modules for bundlers and Node, then a copy for plain script tags.
import { build } from 'vite';
import { alias, entries, fromRoot, manifest } from './entries.js';

const COMMAND_ENTRIES = {
  'cli/main': fromRoot('src/cli/main.ts'),
  'cli/bake-thread': fromRoot('src/cli/bake/thread.ts'),
};
const NEEDS_NODE_OR_A_BUNDLER = ['lipstream/links/node', 'lipstream/react'];
/** Loaded on demand through an import map: the first must be the page's own copy, and the second is 5 MB. */
const LEFT_TO_THE_PAGE = ['standardized-audio-context', 'cmu-pronouncing-dictionary'];

const packages = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });
const shared = { configFile: false, root: fromRoot(''), logLevel: 'warn' } as const;

await build({
  ...shared,
  publicDir: 'src/generated/public',
  build: {
    target: 'es2022',
    minify: false,
    emptyOutDir: true,
    lib: {
      entry: { ...Object.fromEntries(entries.map(({ path, source }) => [path, source])), ...COMMAND_ENTRIES },
      formats: ['es'],
    },
    rolldownOptions: {
      external: (id) => id.startsWith('node:') || packages.some((name) => id === name || id.startsWith(`${name}/`)),
      // An entry keeps its 'use client', which test/package checks.
      onLog: (level, log, report) => (log.code === 'MODULE_LEVEL_DIRECTIVE' ? undefined : report(level, log)),
      output: { chunkFileNames: 'chunks/[name]-[hash].js' },
    },
  },
});

await build({
  ...shared,
  publicDir: false,
  build: {
    target: 'es2022',
    outDir: 'dist/browser',
    license: { fileName: 'LICENSES.md' },
    lib: {
      entry: Object.fromEntries(
        entries
          .filter(({ name }) => !NEEDS_NODE_OR_A_BUNDLER.includes(name))
          .map(({ name, source }) => [name.replace('lipstream/', ''), source]),
      ),
      formats: ['es'],
    },
    rolldownOptions: {
      external: LEFT_TO_THE_PAGE,
      // Library mode keeps white space unless told otherwise.
      output: { chunkFileNames: 'chunks/[name]-[hash].js', minify: true },
    },
  },
});

// `lipstream render` films the studio's own faces, with three.js and the encoder inside.
await build({
  ...shared,
  publicDir: false,
  resolve: { alias },
  build: {
    target: 'es2022',
    outDir: 'dist/render-page',
    license: { fileName: 'LICENSES.md' },
    lib: { entry: { page: fromRoot('demo/timeline/video/command-page.ts') }, formats: ['es'] },
    rolldownOptions: { output: { chunkFileNames: '[name]-[hash].js', minify: true } },
  },
});
