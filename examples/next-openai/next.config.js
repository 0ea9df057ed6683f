import { fileURLToPath } from 'node:url';

// lipstream needs no settings. These are for the examples' shared packages, and for the local stand-in's voice.
export default {
  turbopack: { root: fileURLToPath(new URL('..', import.meta.url)) },
  serverExternalPackages: ['@echogarden/espeak-ng-emscripten'],
};
