import { notLoaded } from '../core/errors.js';
import { type Model, parseModel } from './model.js';

let builtIn: Promise<Model> | undefined;

/** The model inside the package. It is its own chunk, fetched on first use. */
export function loadModel(): Promise<Model> {
  builtIn ??= import('../generated/model-bytes.js').then(
    (chunk) => parseModel(chunk.default()),
    (error) => {
      builtIn = undefined;
      throw notLoaded('model', error, '', 'fetch-failed');
    },
  );
  return builtIn;
}
