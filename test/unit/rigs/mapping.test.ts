import { createRig, parseMapping, parseTuning, presets } from 'lipstream/rigs';
import { describe, expect, test } from 'vitest';
import { poseOf, refusal, thrownBy } from './avatars.js';

const MAPPING = {
  format: 'lipstream.mapping',
  version: 1,
  channels: [{ name: 'öppen' }, { name: 'shut', max: 0.8 }],
  visemes: { PP: { shut: 1 }, aa: { öppen: 1 } },
};
const OPENFACEFX = {
  format: 'openfacefx.mapping',
  version: 2,
  targets: [
    { name: 'shut', class: 'lips', max: 0.9 },
    { name: 'open', gain: 0.5, offset: 0.1 },
  ],
  phonemes: { M: { shut: 1 }, AH0: { open: 0.4 }, AA1: { open: 1.2 }, sil: {} },
};

describe('mappings', () => {
  test.each(Object.keys(presets))('%s survives a trip through JSON', (name) => {
    const rig = createRig(parseMapping(JSON.stringify(presets[name])));
    expect(rig.weights).toEqual(createRig(name).weights);
    expect(rig).toMatchObject({ name, borrowed: [] });
  });

  test('are read as editors save them', () => {
    const text = `\ufeff${JSON.stringify({ $comment: 'mine', ...MAPPING }, null, 2).replaceAll('\n', '\r\n')}\r\n`;
    const utf16 = Buffer.from(text, 'utf16le');
    for (const source of [text, Buffer.from(text), utf16, Buffer.from(utf16).swap16(), new Uint8Array(utf16).buffer]) {
      expect(parseMapping(source)).toEqual(parseMapping(MAPPING));
    }
  });

  test.each([
    [{ visemes: { oh: { shut: 1 } } }, /unknown viseme "oh"\. Write "O"/],
    [{ visemes: { zz: {} } }, /unknown viseme "zz"\. Use one of sil PP/],
    [{ visemes: { aa: { shut: 80 } } }, /visemes\.aa\.shut must be a number from 0 to 4, not 80/],
    [{ visemes: { aa: { shut: -1 } } }, /visemes\.aa\.shut .* not -1/],
    [{ visemes: { aa: { shut: '1' } } }, /visemes\.aa\.shut .* not "1"/],
    [{ visemes: { aa: { shut: Number.NaN } } }, /not NaN/],
    [{ visemes: { aa: { jaw: 1 } } }, /visemes\.aa sets "jaw", which is not in channels/],
    [{ visemes: { aa: {} } }, /would never move/],
    [{ channels: [{ name: 'a' }, { name: 'a' }] }, /channels\[1\] repeats "a"/],
    [{ channels: [{ name: 'a', min: 0.5, max: 0.2 }] }, /channels\[0\]\.max/],
    [{ channels: [{ name: 'a', maximum: 1 }] }, /channels\[0\] has the unknown key "maximum"/],
    [{ format: 'openfacefx.track' }, /format must be "lipstream\.mapping"/],
    [{ version: undefined }, /version .* is missing/],
  ])('%j is refused by place', (change, message) => {
    expect(thrownBy(() => parseMapping({ ...MAPPING, ...change }))).toEqual(
      refusal('invalid-mapping', expect.stringMatching(message)),
    );
  });

  test('a later version, broken text, the wrong encoding and a huge file each say what to do', () => {
    expect(thrownBy(() => parseMapping({ ...MAPPING, version: 3, curves: [] }))).toEqual(
      refusal('unsupported-version', expect.stringMatching(/version 3.*Update lipstream/)),
    );
    expect(() => parseMapping(JSON.stringify(MAPPING).slice(0, 50))).toThrow(/not JSON.*whole contents/s);
    expect(() => parseMapping(Buffer.from(JSON.stringify(MAPPING), 'latin1'))).toThrow(/Save it as UTF-8/);
    expect(() => parseMapping(' '.repeat(2 ** 20 + 1))).toThrow(/at most 1 MiB/);
    expect(() => createRig('occulus')).toThrow(/one of oculus, arkit/);
  });

  test('an openfacefx mapping keeps its gain, offset and limits', () => {
    const rig = createRig(parseMapping(OPENFACEFX));
    const at = (weights) => [...rig.apply(poseOf(weights))].map((value) => +value.toFixed(3));
    expect(at({ PP: 1 })).toEqual([0.9, 0.1]);
    expect(at({ aa: 1 })).toEqual([0, 0.7]);
  });

  test('an openfacefx link or unknown symbol is refused by name', () => {
    const targets = [{ name: 'open', link: { function: 'cubic' } }];
    expect(() => parseMapping({ ...OPENFACEFX, version: 3, targets })).toThrow(/targets\[0\] \("open"\) has a "link"/);
    expect(() => parseMapping({ ...OPENFACEFX, phonemes: { QQ: {} } })).toThrow(/unknown symbol "QQ"/);
  });
});

test.each([
  [{ gain: -1 }, /gain must be a number from 0 to 4/],
  [{ channels: { jawOpen: { gian: 1 } } }, /channels\.jawOpen has the unknown key "gian"/],
  [{ correctives: [{ channel: 'fix', when: [] }] }, /correctives\[0\]\.when/],
  [{ visemes: { AA: 1 } }, /Write "aa"/],
  [{ version: 2 }, /Update lipstream/],
])('the tuning %j is refused by place', (change, message) => {
  expect(() => parseTuning(JSON.stringify({ format: 'lipstream.tuning', version: 1, ...change }))).toThrow(message);
});
