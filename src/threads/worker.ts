import { expose } from 'comlink';
import { createBlendService } from './blend-service.js';

expose(createBlendService());
