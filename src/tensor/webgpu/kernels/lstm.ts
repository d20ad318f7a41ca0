// One launch for each time step, since workgroups cannot wait for each other. A step is short, so what counts is how
// few loads follow each other. A workgroup takes a block of clips and units in one direction, and cuts the depth into
// slices. A lane sums one slice of one unit for every clip, with the four gates in the four places of a vector. The
// slices are then added in order, and a lane works out the cell of each clip and unit.
import { range } from '../../../base/collections.ts';
import { each, kernel, type Shader } from '../kernel.ts';
import { IN_PANELS } from './gemm.ts';

/** The clips of a block, and its units. */
const SIDE = 8;
/** For layers up to `NARROW` wide, and for wider ones. */
const SLICES = [8, 32];
const NARROW = 64;

const LAYOUT = /* wgsl */ `
${IN_PANELS}
const SLICES = LANES / ${SIDE};
var<workgroup> shares: array<array<f32, ${SIDE * SIDE}>, SLICES>;

fn directions() -> i32 { return select(1, 2, args.reverseWeights != 0); }
/** A clip's first row and its length. */
fn spanOf(clip: i32) -> vec2i {
  return select(vec2i(), vec2(loadInt(args.spans + 2 * clip), loadInt(args.spans + 2 * clip + 1)), clip < args.clips);
}
/** Where a step of a clip begins in the output. For a step that the clip lacks it is 0, which is safe to read. */
fn placeOf(span: vec2i, step: i32, direction: i32) -> i32 {
  let row = span.x + select(step, span.y - 1 - step, direction == 1);
  return select(0, (row * directions() + direction) * args.width, step >= 0 && step < span.y);
}
fn loadGates(at: i32) -> vec4f { return loadFour(at + vec4(0, 1, 2, 3) * args.width); }
fn storeGates(at: i32, values: vec4f) {
  for (var gate = 0; gate < 4; gate++) { store(at + gate * args.width, values[gate]); }
}`;

interface Pass {
  /** The step whose values are multiplied. */
  source: string;
  /** Those values, at `sourcePlace` and `depth`, and their type. */
  values: string;
  type: 'f32' | 'vec4f';
  /** The depths that a lane takes of each tile. */
  turns: number;
  /** Where the weight of a gate for `depth` and `unit` is in its panels. */
  weight(gate: number): string;
  /** How many sums a cell needs, and a lane's share of the next of them. They end in the last places of `sums`. */
  terms: number;
  share(products: string): string;
  /** Given the `sums`. */
  cell: string;
}

function stepShaders({ source, values, type, turns, weight, terms, share, cell }: Pass): Shader[] {
  const weights = range(4).map((gate) => `load(panels + ${weight(gate)})`);
  // Depths past the end repeat the last, since a test around a load would make the next load wait for it.
  const fetch = (from: string) =>
    each(
      turns,
      (turn) => /* wgsl */ `
      { let depth = min(${from} + ${turn} * SLICES + lane % SLICES, width - 1); values${turn} = ${values}; }
      { let depth = min(${from} + ${turn} * SLICES + slice, width - 1); weights${turn} = vec4(${weights.join(', ')}); }`,
    );
  const multiply = (turn: number) =>
    each(
      SIDE,
      (clip) =>
        `products${clip} = fma(vec4f(tile[${clip}][${turn} * SLICES + slice]), factors${turn}, products${clip});`,
    );
  const declarations = `${LAYOUT} var<workgroup> tile: array<array<${type}, ${turns} * SLICES>, ${SIDE}>;`;
  const body = /* wgsl */ `
    let step = extra;
    let source = ${source};
    let across = (width + ${SIDE - 1}) / ${SIDE};
    let direction = group / across % directions();
    let topClip = group / across / directions() * ${SIDE};
    let slice = lane / ${SIDE};
    let ownUnit = group % across * ${SIDE} + lane % ${SIDE};
    let unit = min(ownUnit, width - 1);
    let clip = topClip + slice;
    let span = spanOf(clip);
    let sourcePlace = placeOf(spanOf(topClip + lane / SLICES), source, direction);
    // Clips come longest first, so when the top one has ended, all have.
    let busy = source >= 0 && spanOf(topClip).y > max(step, source);
    let linked = source >= 0 && span.y > max(step, source);
    let hasCell = slice < ${SIDE} && ownUnit < width && span.y > step;
    let place = placeOf(span, step, direction);
    var given = vec4f();
    var cellBefore = 0f;
    if (hasCell) {
      given = loadGates(gates + 4 * place + unit);
      cellBefore = load(cells + placeOf(span, step - 1, direction) + unit);
    }

    let panels = select(weights, reverseWeights, direction == 1);
    ${each(SIDE, (clip) => `var products${clip} = vec4f();`)}
    ${each(turns, (turn) => `var values${turn}: ${type}; var weights${turn}: vec4f;`)}
    ${fetch('0')}
    for (var first = 0; first < width; first += ${turns} * SLICES) {
      ${each(
        turns,
        (turn) => /* wgsl */ `
        tile[lane / SLICES][${turn} * SLICES + lane % SLICES] = values${turn};
        let factors${turn} = select(vec4f(), weights${turn}, first + ${turn} * SLICES + slice < width);`,
      )}
      workgroupBarrier();
      if (busy) {
        ${fetch(`first + ${turns} * SLICES`)}
        ${each(turns, multiply)}
      }
      workgroupBarrier();
    }
    var sums = vec4f();
    for (var term = 0; term < ${terms}; term++) {
      if (term > 0) { workgroupBarrier(); }
      ${each(SIDE, (clip) => `shares[slice][${clip * SIDE} + lane % ${SIDE}] = ${share(`products${clip}`)};`)}
      // The vectors turn, since an index would keep them out of registers.
      ${each(SIDE, (clip) => `products${clip} = products${clip}.yzwx;`)}
      workgroupBarrier();
      if (hasCell && linked) {
        var sum = 0f;
        for (var other = 0; other < SLICES; other++) { sum += shares[other][lane]; }
        sums = vec4(sums.yzw, sum);
      }
    }
    if (!hasCell) { return; }
    if (step == 0) { cellBefore = 0; }
    ${cell}`;
  return SLICES.map((slices) => ({ lanes: slices * SIDE, declarations, body }));
}

const FORWARD = stepShaders({
  source: 'step - 1',
  values: 'load(out + sourcePlace + depth)',
  type: 'f32',
  turns: 4,
  weight: (gate) => `inPanels(width, depth, ${gate} * width + unit)`,
  terms: 4,
  share: (products) => `${products}.x`,
  cell: /* wgsl */ `
    let all = given + sums;
    let opened = vec4(sigmoid(all.x), sigmoid(all.y), safeTanh(all.z), sigmoid(all.w));
    let cell = opened.y * cellBefore + opened.x * opened.z;
    storeGates(gates + 4 * place + unit, opened);
    store(cells + place + unit, cell);
    store(out + place + unit, opened.w * safeTanh(cell));`,
});

const BACKWARD = stepShaders({
  source: 'step + 1',
  values: 'loadGates(gateGrads + 4 * sourcePlace + depth)',
  type: 'vec4f',
  turns: 2,
  weight: (gate) => `inPanels(4 * width, ${gate} * width + depth, unit)`,
  terms: 1,
  share: (products) => `dot(${products}, vec4(1f))`,
  cell: /* wgsl */ `
    let carry = carries + (clip * directions() + direction) * width + unit;
    let grad = load(out + place + unit) + sums.w;
    let squashed = safeTanh(load(cells + place + unit));
    let cellGrad = grad * given.w * (1 - squashed * squashed) + select(0, load(carry), linked);
    var slopes = given * (1 - given);
    slopes.z = 1 - given.z * given.z;
    let grads = vec4(cellGrad * vec3(given.z, cellBefore, given.x), grad * squashed);
    storeGates(gateGrads + 4 * place + unit, grads * slopes);
    store(carry, cellGrad * given.y);`,
});

/** These small blocks do this many times less with each value that they load than the matrix product's. */
const SLOWNESS = 4;

export const lstm = kernel(
  {
    out: 'address',
    cells: 'address',
    gates: 'address',
    gateGrads: 'address',
    carries: 'address',
    weights: 'address',
    reverseWeights: 'address',
    spans: 'address',
    clips: 'i32',
    width: 'i32',
    firstStep: 'i32',
    endStep: 'i32',
    workspace: 'address',
  },
  ({ gateGrads, reverseWeights, clips, width, firstStep, endStep }) => {
    const shader = (gateGrads ? BACKWARD : FORWARD)[Number(width > NARROW)];
    const blocks = Math.ceil(clips / SIDE) * Math.ceil(width / SIDE);
    return range(endStep - firstStep).map((done) => ({
      shader,
      groups: reverseWeights ? 2 * blocks : blocks,
      groupWork: SLOWNESS * SIDE * SIDE * 4 * width,
      extra: gateGrads ? endStep - 1 - done : firstStep + done,
    }));
  },
);
