import { afterEach, expect, test, vi } from 'vitest';
import { AudioClock } from '../../../src/live/context/audio-clock.js';

afterEach(() => vi.unstubAllGlobals());

test.each([
  ['Mozilla/5.0 (X11; Ubuntu; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0', 0, 0.033],
  ['Mozilla/5.0 (Windows NT 10.0; Win64; x64; rv:140.0) Gecko/20100101 Firefox/140.0', 1, 0.193],
  ['Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 Chrome/140.0.0.0 Safari/537.36', 1, 0.193],
])('%s is asked for its output latency %i times, as asking can hang Firefox on Linux', (userAgent, times, latency) => {
  vi.stubGlobal('navigator', { userAgent });
  const get = vi.fn(() => 0.2);
  const context = Object.defineProperty({ state: 'running', currentTime: 0, baseLatency: 0 }, 'outputLatency', { get });
  expect(new AudioClock(context).latency).toBeCloseTo(latency, 3);
  expect(get).toHaveBeenCalledTimes(times);
});
