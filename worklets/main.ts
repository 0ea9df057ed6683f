import { LISTEN_PROCESSOR, type ProcessorOptions, SPEAK_PROCESSOR } from '../src/threads/protocol.js';
import { ListenSlot } from './listen-slot.js';
import { SharedProcessor, type SlotClass } from './shared-processor.js';
import { SpeakSlot } from './speak-slot.js';

const processorOf = (SlotClass: SlotClass) =>
  class extends SharedProcessor {
    constructor({ processorOptions }: { processorOptions: ProcessorOptions }) {
      super(processorOptions, SlotClass);
    }
  };

registerProcessor(LISTEN_PROCESSOR, processorOf(ListenSlot));
registerProcessor(SPEAK_PROCESSOR, processorOf(SpeakSlot));
