import type { Reporter, TestModule } from 'vitest/node';

/** Names each test that passed only on a second try, with why it failed, so that a retry cannot hide a race. */
export const retryReporter: Reporter = {
  onTestRunEnd(modules: readonly TestModule[]) {
    for (const test of modules.flatMap(({ children }) => [...children.allTests()])) {
      const retries = test.diagnostic()?.retryCount;
      if (!retries) continue;
      const reasons = test.result().errors?.map(({ message }) => `\n  ${message.split('\n')[0]}`) ?? [];
      console.warn(`RETRIED ${retries}×: ${test.module.relativeModuleId} > ${test.fullName}${reasons.join('')}`);
    }
  },
};
