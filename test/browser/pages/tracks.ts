export * from 'lipstream/tracks';
export { VISEMES } from '../../../src/core/visemes.js';
