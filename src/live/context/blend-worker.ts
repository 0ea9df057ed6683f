import { type Remote, wrap } from 'comlink';
import workerSource from '../../generated/worker.js';
import type { WorkerApi } from '../../threads/protocol.js';
import { missingApi, scriptFailure, scriptUrl } from './contexts.js';

const workers = new Map<string, BlendWorker>();

/** The one worker that blends for every voice on the page. */
export class BlendWorker {
  /** Calls are queued until the worker is up, and none but `ping` is awaited. */
  api!: Remote<WorkerApi>;
  ready!: Promise<void>;
  readonly #url: string;
  readonly #users = new Set<() => void>();
  #worker!: Worker;

  static for(url: string | URL | undefined): BlendWorker {
    if (typeof Worker === 'undefined') throw missingApi('A Web Worker');
    const key = String(url ?? '');
    const worker = workers.get(key) ?? new BlendWorker(key);
    workers.set(key, worker);
    return worker;
  }

  private constructor(url: string) {
    this.#url = url;
    this.#start();
  }

  restart(): void {
    this.#worker.terminate();
    this.#start();
    for (const onRestart of [...this.#users]) onRestart();
  }

  /** `onRestart` is called after a dead worker has been replaced. The last to leave stops the worker. */
  join(onRestart: () => void): void {
    this.#users.add(onRestart);
  }

  leave(onRestart: () => void): void {
    this.#users.delete(onRestart);
    if (this.#users.size > 0) return;
    workers.delete(this.#url);
    this.#worker.terminate();
  }

  #start(): void {
    const address = this.#url || scriptUrl(workerSource);
    try {
      this.#worker = new Worker(address);
    } catch (cause) {
      throw scriptFailure('worker', this.#url, cause);
    }
    const worker = this.#worker;
    this.api = wrap<WorkerApi>(worker);
    this.ready = new Promise<void>((resolve, reject) => {
      // A worker that the page's policy blocks only fires this event.
      worker.onerror = (event) => reject(scriptFailure('worker', this.#url, event.message || 'it was refused'));
      this.api.ping().then(() => {
        worker.onerror = () => this.restart();
        resolve();
      }, reject);
    }).finally(() => this.#url || URL.revokeObjectURL(address));
    this.ready.catch(() => {});
  }
}
