// The reports in api/ are the public API. After a change that is meant, `npm run api` rewrites them.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { CompilerState, Extractor, ExtractorConfig } from '@microsoft/api-extractor';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { entries, fromRoot } from '../../scripts/entries.js';
import { makeFolder } from './support.js';

const folder = makeFolder();
const reports = entries.map(({ name, types }) => ({
  name,
  file: `${name.replace('lipstream/', '').replace('/', '-')}.api.md`,
  types,
}));
let compilerState;

function configFor({ file, types }) {
  const compilerOptions = { strict: true, target: 'es2022', module: 'nodenext', types: [], skipLibCheck: true };
  const quiet = { default: { logLevel: 'none' } };
  return ExtractorConfig.prepare({
    packageJsonFullPath: fromRoot('package.json'),
    configObjectFullPath: undefined,
    configObject: {
      projectFolder: fromRoot(''),
      mainEntryPointFilePath: types,
      newlineKind: 'lf',
      compiler: { overrideTsconfig: { compilerOptions, files: [types] } },
      // Types that an export mentions are part of the API, whether they are exported or not.
      apiReport: {
        enabled: true,
        includeForgottenExports: true,
        reportFileName: file,
        reportFolder: folder,
        reportTempFolder: folder,
      },
      messages: { extractorMessageReporting: quiet, tsdocMessageReporting: quiet },
    },
  });
}

beforeAll(() => {
  compilerState = CompilerState.create(configFor(reports[0]), {
    additionalEntryPoints: reports.map(({ types }) => types),
  });
});
afterAll(() => rmSync(folder, { recursive: true }));

test.each(reports)('$name is as reported (if the change is meant, run `npm run api`)', async (report) => {
  const messageCallback = (message) => Object.assign(message, { handled: true });
  Extractor.invoke(configFor(report), { compilerState, localBuild: true, messageCallback });
  // A new doc comment is no change of the API.
  const text = readFileSync(join(folder, report.file), 'utf8').replace(/^ *\/\/ (@public|\(undocumented\)).*\n/gm, '');
  // Nor is a unit's name, which stands for a plain number.
  const plain = text
    .replace(/^type (Seconds|Milliseconds|Hertz|Decibels) = number;\n\n/gm, '')
    .replace(/(?<=: )(Seconds|Milliseconds|Hertz|Decibels)\b/g, 'number');
  await expect(plain).toMatchFileSnapshot(fromRoot(`api/${report.file}`));
});

test('no reported entry has gone', () => {
  const files = reports.map(({ file }) => file);
  expect(readdirSync(fromRoot('api')).filter((file) => !files.includes(file))).toEqual([]);
});
