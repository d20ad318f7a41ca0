import { eachValue, kernel } from '../kernel.ts';

/** The cases are in the order of ACTIVATIONS in `core/pointwise.ts`. */
const ACTIVATED = /* wgsl */ `
/** The normal distribution's mass above size, with erfc from Abramowitz and Stegun 7.1.26. */
fn tail(size: f32) -> f32 {
  let t = 1 / (1 + 0.23164189 * size);
  let series = t * (0.254829592 + t * (-0.284496736 + t * (1.421413741 + t * (-1.453152027 + t * 1.061405429))));
  return 0.5 * series * exp(-0.5 * size * size);
}
fn slopeOf(kind: i32, x: f32) -> f32 {
  switch kind {
    case 0: {
      let size = min(abs(x), 10);
      let below = tail(size) - 0.39894228 * size * exp(-0.5 * size * size);
      return select(1 - below, below, x < 0);
    }
    case 1: { return f32(x > 0); }
    case 2: { return 1 - safeTanh(x) * safeTanh(x); }
    case 3: { return sigmoid(x) * sigmoid(-x); }
    case 4: { return sigmoid(x) * (1 + x * sigmoid(-x)); }
    default: { return sign(x) / (1 + abs(x)); }
  }
}
fn activated(kind: i32, x: f32) -> f32 {
  switch kind {
    case 0: {
      let size = min(abs(x), 10);
      return max(x, 0) - size * tail(size);
    }
    case 1: { return select(x, 0, x < 0); }
    case 2: { return safeTanh(x); }
    case 3: { return sigmoid(x); }
    case 4: { return x * sigmoid(x); }
    default: { return log(1 + abs(x)); }
  }
}`;

export const activate = kernel(
  { out: 'address', x: 'address', count: 'i32', kind: 'i32' },
  eachValue(['count'], 'store(out + i, activated(kind, load(x + i)));', { declarations: ACTIVATED }),
);

export const activateBackward = kernel(
  { xGrad: 'address', outGrad: 'address', x: 'address', count: 'i32', kind: 'i32' },
  eachValue(['count'], 'store(xGrad + i, load(outGrad + i) * slopeOf(kind, load(x + i)));', {
    declarations: ACTIVATED,
  }),
);

export const addScaled = kernel(
  { out: 'address', start: 'address', x: 'address', count: 'i32', factor: 'f32', weight: 'address' },
  eachValue(
    ['count'],
    /* wgsl */ `
    let term = load(x + i) * (factor * select(1, load(weight), weight != 0));
    store(out + i, term + select(0, load(start + i), start != 0));`,
  ),
);

export const affine = kernel(
  {
    out: 'address',
    x: 'address',
    rows: 'i32',
    width: 'i32',
    centre: 'address',
    gain: 'address',
    bias: 'address',
  },
  eachValue(
    ['rows', 'width'],
    /* wgsl */ `
    let centred = load(x + i) - select(0, load(centre + i % width), centre != 0);
    store(out + i, centred * load(gain + i % width) + load(bias + i % width));`,
  ),
);

const combining = (operator: string) =>
  kernel(
    { out: 'address', a: 'address', b: 'address', count: 'i32' },
    eachValue(['count'], `store(out + i, load(a + i) ${operator} load(b + i));`),
  );

export const add = combining('+');
export const times = combining('*');

export const clear = kernel({ out: 'address', count: 'i32' }, eachValue(['count'], 'store(out + i, 0);'));

export const reluBackward = kernel(
  { xGrad: 'address', outGrad: 'address', out: 'address', count: 'i32' },
  eachValue(['count'], 'store(xGrad + i, select(0, load(outGrad + i), load(out + i) > 0));'),
);

export const dropout = kernel(
  { out: 'address', x: 'address', count: 'i32', seed: 'u32', threshold: 'u32', scale: 'f32' },
  eachValue(
    ['count'],
    /* wgsl */ `
    var hash = u32(i) * 0x9e3779b9u + seed;
    hash = (hash ^ (hash >> 16)) * 0x7feb352du;
    hash = (hash ^ (hash >> 15)) * 0x846ca68bu;
    store(out + i, select(0, load(x + i) * scale, hash >= threshold));`,
  ),
);
