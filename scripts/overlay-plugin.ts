import { build, type Plugin, type Rolldown } from 'vite';
import { alias, fromRoot } from './entries.js';

const NAME = 'virtual:overlay-script';

/** OBS 28 to 30 have Chromium 103. */
export const OBS_BROWSER = 'chrome103';

/** Provides the overlay's code, with its 3D engine, decoders and model, as one text for the downloadable file. */
export function overlayScript(): Plugin {
  return {
    name: 'overlay-script',
    resolveId: (id) => (id === NAME ? `\0${NAME}` : undefined),
    async load(id) {
      if (id !== `\0${NAME}`) return undefined;
      const [{ output }] = (await build({
        configFile: false,
        logLevel: 'warn',
        resolve: { alias },
        define: { 'process.env.NODE_ENV': '"production"' },
        build: {
          write: false,
          target: OBS_BROWSER,
          reportCompressedSize: false,
          lib: { entry: fromRoot('demo/overlay/main.ts'), formats: ['es'] },
          rolldownOptions: { output: { codeSplitting: false, minify: true } },
        },
      })) as Rolldown.RolldownOutput[];
      if (output.length > 1) this.error('The overlay must build into one file, or it cannot run from the disk.');
      return `export default ${JSON.stringify(output[0].code)};`;
    },
  };
}
