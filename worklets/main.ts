import { LISTEN_PROCESSOR, SPEAK_PROCESSOR } from '../src/threads/protocol.js';
import { ListenProcessor } from './listen-processor.js';
import { SpeakProcessor } from './speak-processor.js';

registerProcessor(LISTEN_PROCESSOR, ListenProcessor);
registerProcessor(SPEAK_PROCESSOR, SpeakProcessor);
