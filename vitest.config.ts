import { defineConfig, type TestProjectInlineConfiguration } from 'vitest/config';
import { alias } from './scripts/entries.js';
import { retryReporter } from './scripts/retry-reporter.js';

/** The browser tests that need no WebGL and nothing that only Playwright offers. */
const ALSO_IN_FIREFOX = ['listen', 'speak', 'firefox-rates', 'csp', 'hidden', 'react', 'tracks', 'tts', 'links'];

const project = (name: string, test: TestProjectInlineConfiguration['test']): TestProjectInlineConfiguration => ({
  extends: true,
  test: { name, server: { deps: { inline: ['meyda'] } }, testTimeout: 120_000, hookTimeout: 180_000, ...test },
});

/** Browsers run in real time, so each gets the machine to itself. */
const alone = (groupOrder: number) => ({ fileParallelism: false, sequence: { groupOrder } });

export default defineConfig({
  resolve: { alias },
  test: {
    reporters: ['default', retryReporter],
    projects: [
      project('unit', { include: ['test/unit/**/*.test.ts'], execArgv: ['--expose-gc'] }),
      project('browser', { include: ['test/browser/**/*.test.ts'], ...alone(1) }),
      project('package', {
        include: ['test/package/*.test.ts'],
        testTimeout: 900_000,
        hookTimeout: 600_000,
        ...alone(2),
      }),
      project('sdks', { include: ['test/sdks/*.test.ts'], ...alone(4) }),
      project('examples', {
        include: ['test/examples/*.test.ts'],
        testTimeout: 900_000,
        hookTimeout: 900_000,
        ...alone(5),
      }),
      project('webkit', { include: ['test/webkit/*.test.ts'], ...alone(6) }),
      project('engines', { include: ['test/engines/*.test.ts'], testTimeout: 300_000, ...alone(7) }),
      project('firefox', {
        include: ALSO_IN_FIREFOX.map((name) => `test/browser/${name}.test.ts`),
        env: { TEST_BROWSER: 'firefox' },
        testTimeout: 60_000,
        retry: 2,
        ...alone(3),
      }),
    ],
  },
});
