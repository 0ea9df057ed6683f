import { expect, test } from 'vitest';
import { checkImports } from '../../../scripts/import-rule.js';

const uses = (path) => `import {\n  a,\n} from '${path}.js';`;

test('imports that point up the rows pass', () => {
  const sources = {
    'src/index.ts': uses('./live/voice'),
    'src/live/voice.ts': `${uses('../core/pose')}\n${uses('./types')}`,
    'src/live/types.ts': "import type { Voice } from './voice.js';",
    'worklets/main.ts': uses('../src/threads/protocol'),
  };
  expect(checkImports(sources)).toEqual([]);
});

test.each([
  [{ 'src/rigs/a.ts': uses('./b'), 'src/rigs/b.ts': uses('./a') }, /circle: src\/rigs\/a.ts → src\/rigs\/b.ts → src/],
  [{ 'src/face/a.ts': "import type { A } from '../rigs/b.js';" }, /rows above/],
  [{ 'src/face/a.ts': "export { a } from '../ui/b.js';" }, /rows above/],
  [{ 'src/io/a.ts': "await import('../cli/b.js');" }, /rows above/],
  [{ 'src/ui/a.ts': uses('../index') }, /rows above/],
  [{ 'worklets/a.ts': uses('../src/live/b') }, /rows above/],
  [{ 'src/attic/a.ts': uses('../core/b') }, /no row/],
  [{ 'scripts/a.ts': uses('../demo/b') }, /scripts may not import demo/],
  [{ 'demo/a.ts': uses('../src/core/b') }, /demo may not import src/],
])('a planted fault is found, case %#', (sources, fault) => {
  expect(checkImports(sources)).toEqual([expect.stringMatching(fault)]);
});
