import { messageOf } from '../src/core/errors.js';
import { parseOptions, USAGE } from './options.js';
import { formatReport } from './report.js';
import { runBench } from './run.js';

try {
  const options = parseOptions(process.argv.slice(2));
  if (options.help) {
    console.log(USAGE);
  } else {
    const report = await runBench(options);
    console.log(options.json ? JSON.stringify(report, null, 2) : formatReport(report));
  }
} catch (error) {
  console.error(`bench: ${messageOf(error)}`);
  process.exitCode = 1;
}
