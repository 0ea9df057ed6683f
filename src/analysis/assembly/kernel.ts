// AssemblyScript. Each function has a plain twin in ../plain-kernel.ts, and ../kernel.ts documents both.
// Addresses count 4-byte words.

function at(word: i32): usize {
  return (<usize>word) << 2;
}

function sumLanes(v: v128): f32 {
  const pairs = f32x4.add(v, v128.shuffle<f32>(v, v, 2, 3, 0, 1));
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
}

/** Lane k of the result is the sum of the lanes of argument k. */
function sumEach(a: v128, b: v128, c: v128, d: v128): v128 {
  const ab = i32x4.add(v128.shuffle<i32>(a, b, 0, 4, 1, 5), v128.shuffle<i32>(a, b, 2, 6, 3, 7));
  const cd = i32x4.add(v128.shuffle<i32>(c, d, 0, 4, 1, 5), v128.shuffle<i32>(c, d, 2, 6, 3, 7));
  return i32x4.add(v128.shuffle<i32>(ab, cd, 0, 1, 4, 5), v128.shuffle<i32>(ab, cd, 2, 3, 6, 7));
}

function addProduct(sum: v128, a: usize, b: usize): v128 {
  return f32x4.add(sum, f32x4.mul(v128.load(a), v128.load(b)));
}

function multiplyAdd(a: v128, b: v128, c: f32): v128 {
  return f32x4.add(f32x4.mul(a, b), f32x4.splat(c));
}

function clamp(v: v128, limit: f32): v128 {
  return f32x4.pmin(f32x4.pmax(v, f32x4.splat(-limit)), f32x4.splat(limit));
}

export function convolve(
  out: i32,
  count: i32,
  input: i32,
  table: i32,
  taps: i32,
  phases: i32,
  phase: i32,
  step: i32,
  period: i32,
): void {
  const bytes = at(taps);
  const whole = step / period;
  const part = step % period;
  let from = at(input);
  for (let i = 0; i < count; i++) {
    let filter = at(table + (phases === period ? phase : (phase * phases) / period) * taps);
    let x = from;
    let sum = f32x4.splat(0);
    do {
      const early = addProduct(f32x4.mul(v128.load(x, 16), v128.load(filter, 16)), x, filter);
      const late = f32x4.add(
        f32x4.mul(v128.load(x, 32), v128.load(filter, 32)),
        f32x4.mul(v128.load(x, 48), v128.load(filter, 48)),
      );
      sum = f32x4.add(sum, f32x4.add(early, late));
      x += 64;
      filter += 64;
    } while (x < from + bytes);
    store<f32>(at(out + i), sumLanes(sum));
    from += at(whole);
    phase += part;
    if (phase >= period) {
      phase -= period;
      from += 4;
    }
  }
}

function scatter(to: usize, stride: usize, values: v128): void {
  v128.store32_lane(to, values, 0);
  v128.store32_lane(to + stride, values, 1);
  v128.store32_lane(to + 2 * stride, values, 2);
  v128.store32_lane(to + 3 * stride, values, 3);
}

/** Sixteen outputs of one phase at a time, which share each tap and need no sum across lanes. */
export function upsample(out: i32, count: i32, input: i32, table: i32, taps: i32, phase: i32, period: i32): void {
  const stride = at(period);
  for (let first = 0; first < period; first++) {
    const row = (phase + first) % period;
    const start = row === 0 ? taps / 2 - 1 : 0;
    const filter = at(table + row * taps + start);
    const end = filter + at(row === 0 ? 1 : taps);
    let from = at(input + (phase + first) / period + start);
    for (let to = at(out + first); to < at(out + count); to += 16 * stride, from += 64) {
      let a = f32x4.splat(0);
      let b = a;
      let c = a;
      let d = a;
      for (let tap = filter, x = from; tap < end; tap += 4, x += 4) {
        const weight = v128.load32_splat(tap);
        a = f32x4.add(a, f32x4.mul(weight, v128.load(x)));
        b = f32x4.add(b, f32x4.mul(weight, v128.load(x, 16)));
        c = f32x4.add(c, f32x4.mul(weight, v128.load(x, 32)));
        d = f32x4.add(d, f32x4.mul(weight, v128.load(x, 48)));
      }
      inline.always(scatter(to, stride, a));
      inline.always(scatter(to + 4 * stride, stride, b));
      inline.always(scatter(to + 8 * stride, stride, c));
      inline.always(scatter(to + 12 * stride, stride, d));
    }
  }
}

export function variance(out: i32, samples: i32, length: i32): void {
  let sum = f32x4.splat(0);
  let squares = sum;
  for (let i = 0; i < length; i += 4) sum = f32x4.add(sum, v128.load(at(samples + i)));
  const mean = f32x4.splat(sumLanes(sum) / <f32>length);
  for (let i = 0; i < length; i += 4) {
    const deviation = f32x4.sub(v128.load(at(samples + i)), mean);
    squares = f32x4.add(squares, f32x4.mul(deviation, deviation));
  }
  store<f32>(at(out), sumLanes(squares) / <f32>length);
}

export function taper(samples: i32, window: i32, length: i32): void {
  let weighted = f32x4.splat(0);
  let total = weighted;
  for (let i = 0; i < length; i += 4) {
    const w = v128.load(at(window + i));
    weighted = f32x4.add(weighted, f32x4.mul(w, v128.load(at(samples + i))));
    total = f32x4.add(total, w);
  }
  const mean = f32x4.splat(sumLanes(weighted) / sumLanes(total));
  for (let i = 0; i < length; i += 4) {
    v128.store(at(samples + i), f32x4.mul(f32x4.sub(v128.load(at(samples + i)), mean), v128.load(at(window + i))));
  }
}

export function spectrum(power: i32, samples: i32, work: i32, twiddles: i32): void {
  const z = at(work);
  const turns = at(twiddles);
  // The first two stages turn by quarters only, and their input is real.
  for (let i = 0, reversed = 0; i < 32; i++) {
    const x = at(samples + 4 * i);
    const y = z + (reversed << 7);
    const evenSum = f32x4.add(v128.load(x), v128.load(x, 1024));
    const evenGap = f32x4.sub(v128.load(x), v128.load(x, 1024));
    const oddSum = f32x4.add(v128.load(x, 512), v128.load(x, 1536));
    const oddGap = f32x4.sub(v128.load(x, 512), v128.load(x, 1536));
    v128.store(y, f32x4.add(evenSum, oddSum));
    v128.store(y, f32x4.splat(0), 16);
    v128.store(y, evenGap, 32);
    v128.store(y, f32x4.neg(oddGap), 48);
    v128.store(y, f32x4.sub(evenSum, oddSum), 64);
    v128.store(y, f32x4.splat(0), 80);
    v128.store(y, evenGap, 96);
    v128.store(y, oddGap, 112);
    reversed ^= 32 - (16 >> ctz(i + 1));
  }
  for (let half = 4; half < 128; half <<= 1) {
    for (let j = 0; j < half; j++) {
      const turn = turns + ((j << 13) >> ctz(half));
      const cos = v128.load32_splat(turn, 4);
      const sin = v128.load32_splat(turn, 20);
      for (let a = z + (j << 5); a < z + 4096; a += half << 6) {
        const b = a + (half << 5);
        const re = f32x4.sub(f32x4.mul(v128.load(b), cos), f32x4.mul(v128.load(b, 16), sin));
        const im = f32x4.add(f32x4.mul(v128.load(b), sin), f32x4.mul(v128.load(b, 16), cos));
        const aRe = v128.load(a);
        const aIm = v128.load(a, 16);
        v128.store(b, f32x4.sub(aRe, re));
        v128.store(b, f32x4.sub(aIm, im), 16);
        v128.store(a, f32x4.add(aRe, re));
        v128.store(a, f32x4.add(aIm, im), 16);
      }
    }
  }
  for (let k = 0; k < 256; k++) {
    const y = z + ((k & 127) << 5);
    const cos = v128.load(turns + (k << 5));
    const sin = v128.load(turns + (k << 5), 16);
    const re = f32x4.sub(f32x4.mul(v128.load(y), cos), f32x4.mul(v128.load(y, 16), sin));
    const im = f32x4.add(f32x4.mul(v128.load(y), sin), f32x4.mul(v128.load(y, 16), cos));
    const halves = f32x4.add(v128.shuffle<f32>(re, im, 0, 4, 1, 5), v128.shuffle<f32>(re, im, 2, 6, 3, 7));
    const sums = f32x4.add(halves, v128.shuffle<f32>(halves, halves, 2, 3, 0, 1));
    const squares = f32x4.mul(sums, sums);
    store<f32>(at(power + k), f32x4.extract_lane(squares, 0) + f32x4.extract_lane(squares, 1));
  }
}

/** Splits off the exponent, and takes the series of 2·atanh for a mantissa between √½ and √2. */
function log(x: v128): v128 {
  const exponent = i32x4.shr_s(i32x4.sub(x, f32x4.splat(<f32>Math.SQRT1_2)), 23);
  const mantissa = i32x4.sub(x, i32x4.shl(exponent, 23));
  const y = f32x4.div(f32x4.sub(mantissa, f32x4.splat(1)), f32x4.add(mantissa, f32x4.splat(1)));
  const s = f32x4.mul(y, y);
  const series = multiplyAdd(multiplyAdd(multiplyAdd(f32x4.splat(2.0 / 7), s, 2.0 / 5), s, 2.0 / 3), s, 2);
  return f32x4.add(f32x4.mul(y, series), f32x4.mul(f32x4.convert_i32x4_s(exponent), f32x4.splat(<f32>Math.LN2)));
}

export function logBands(out: i32, power: i32, bank: i32, bands: i32): void {
  for (let band = 0; band < bands; band++) {
    let sum = f32x4.splat(0);
    const end = power + <i32>load<f32>(at(bank), 4);
    const floor = load<f32>(at(bank), 8);
    let bin = power + <i32>load<f32>(at(bank));
    for (bank += 3; bin < end; bin += 4, bank += 4) sum = addProduct(sum, at(bin), at(bank));
    store<f32>(at(out + band), sumLanes(sum) + floor);
  }
  for (let band = 0; band < bands; band += 4) v128.store(at(out + band), log(v128.load(at(out + band))));
}

export function shape(bands: i32, last: i32, count: i32): void {
  const half = f32x4.splat(0.5);
  let sum = f32x4.splat(0);
  for (let i = 0; i < count; i += 4) {
    const now = v128.load(at(bands + i));
    const change = f32x4.mul(f32x4.sub(now, v128.load(at(last + i))), half);
    v128.store(at(bands + count + i), inline.always(clamp(change, 3)));
    v128.store(at(last + i), now);
    sum = f32x4.add(sum, now);
  }
  const mean = sumLanes(sum) / <f32>count;
  for (let i = 0; i < count; i += 4) {
    v128.store(at(bands + i), f32x4.mul(f32x4.sub(v128.load(at(bands + i)), f32x4.splat(mean)), half));
  }
  store<f32>(at(bands + 2 * count), mean);
}

export function rectify(values: i32, count: i32): void {
  for (let i = values; i < values + count; i += 4) v128.store(at(i), f32x4.pmax(v128.load(at(i)), f32x4.splat(0)));
}

export function add(out: i32, a: i32, b: i32, count: i32): void {
  for (let i = 0; i < count; i += 4) v128.store(at(out + i), f32x4.add(v128.load(at(a + i)), v128.load(at(b + i))));
}

/** A whole power of two, times a series for the rest. */
export function exp(values: i32, count: i32): void {
  for (let i = values; i < values + count; i += 4) {
    const twos = f32x4.mul(inline.always(clamp(v128.load(at(i)), 80)), f32x4.splat(<f32>Math.LOG2E));
    const whole = f32x4.nearest(twos);
    const x = f32x4.mul(f32x4.sub(twos, whole), f32x4.splat(<f32>Math.LN2));
    const tail = multiplyAdd(multiplyAdd(multiplyAdd(f32x4.splat(1.0 / 120), x, 1.0 / 24), x, 1.0 / 6), x, 0.5);
    const series = multiplyAdd(multiplyAdd(tail, x, 1), x, 1);
    v128.store(at(i), i32x4.add(series, i32x4.shl(i32x4.trunc_sat_f32x4_s(whole), 23)));
  }
}

function addDot(sum: v128, values: v128, weights: v128): v128 {
  return i32x4.add(sum, i32x4.dot_i16x8_s(values, weights));
}

function toFixed(word: i32): v128 {
  return i32x4.trunc_sat_f32x4_s(f32x4.nearest(f32x4.mul(v128.load(at(word)), f32x4.splat(1024))));
}

function scale(sums: v128, scales: usize): v128 {
  const values = f32x4.mul(f32x4.convert_i32x4_s(sums), f32x4.splat(1.0 / 1024));
  return f32x4.add(f32x4.mul(values, v128.load(scales)), v128.load(scales, 32));
}

export function dense(out: i32, input: i32, layer: i32, rows: i32, columns: i32, work: i32): void {
  const fixed = at(work);
  let excess = i32x4.splat(0);
  for (let i = 0; i < columns; i += 8) {
    const values = i16x8.narrow_i32x4_s(inline.always(toFixed(input + i)), inline.always(toFixed(input + i + 4)));
    v128.store(fixed + 2 * i, values);
    excess = addDot(excess, values, i16x8.splat(128));
  }
  excess = sumEach(excess, excess, excess, excess);
  for (let row = 0, tile = at(layer); row < rows; row += 8) {
    const scales = tile;
    let both0 = i32x4.splat(0);
    let both1 = both0;
    let both2 = both0;
    let both3 = both0;
    let high0 = both0;
    let high1 = both0;
    let high2 = both0;
    let high3 = both0;
    tile += 64;
    for (let x = fixed, end = fixed + 2 * columns; x < end; x += 16, tile += 64) {
      const values = v128.load(x);
      let pairs = v128.load(tile);
      both0 = addDot(both0, values, pairs);
      high0 = addDot(high0, values, i16x8.shr_s(pairs, 8));
      pairs = v128.load(tile, 16);
      both1 = addDot(both1, values, pairs);
      high1 = addDot(high1, values, i16x8.shr_s(pairs, 8));
      pairs = v128.load(tile, 32);
      both2 = addDot(both2, values, pairs);
      high2 = addDot(high2, values, i16x8.shr_s(pairs, 8));
      pairs = v128.load(tile, 48);
      both3 = addDot(both3, values, pairs);
      high3 = addDot(high3, values, i16x8.shr_s(pairs, 8));
    }
    // The low bytes need no unpacking: they are what the high ones leave. Any overflow on the way cancels.
    const high = inline.always(sumEach(high0, high1, high2, high3));
    const both = inline.always(sumEach(both0, both1, both2, both3));
    const low = i32x4.sub(i32x4.sub(both, i32x4.shl(high, 8)), excess);
    v128.store(at(out + row), inline.always(scale(low, scales)));
    v128.store(at(out + row), inline.always(scale(high, scales + 16)), 16);
  }
}

function tanh(value: v128): v128 {
  const x = inline.always(clamp(value, 4.97));
  const s = f32x4.mul(x, x);
  const top = multiplyAdd(multiplyAdd(f32x4.add(s, f32x4.splat(378)), s, 17325), s, 135135);
  const bottom = multiplyAdd(multiplyAdd(multiplyAdd(f32x4.splat(28), s, 3150), s, 62370), s, 135135);
  return f32x4.div(f32x4.mul(x, top), bottom);
}

function gate(word: i32): v128 {
  const half = f32x4.splat(0.5);
  return multiplyAdd(inline.always(tanh(f32x4.mul(v128.load(at(word)), half))), half, 0.5);
}

export function lstm(output: i32, cell: i32, gates: i32, width: i32): void {
  for (let i = 0; i < width; i += 4) {
    const news = f32x4.mul(inline.always(gate(gates + i)), inline.always(tanh(v128.load(at(gates + 2 * width + i)))));
    const kept = f32x4.add(f32x4.mul(inline.always(gate(gates + width + i)), v128.load(at(cell + i))), news);
    v128.store(at(cell + i), kept);
    v128.store(at(output + i), f32x4.mul(inline.always(gate(gates + 3 * width + i)), inline.always(tanh(kept))));
  }
}
