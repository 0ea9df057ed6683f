/** How long work may keep the thread before other tasks get a turn. */
const TURN_MS = 8;

/** Returns a function to await between pieces of long work, so that a page keeps drawing. */
export function createTurns(): () => Promise<void> | undefined {
  let turnEnds = performance.now() + TURN_MS;
  return () => {
    if (performance.now() < turnEnds) return undefined;
    // A timer would be throttled in a hidden tab.
    return new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => {
        port1.close();
        turnEnds = performance.now() + TURN_MS;
        resolve();
      };
      port2.postMessage(0);
    });
  };
}
