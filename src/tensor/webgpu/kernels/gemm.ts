// The depth is cut into parts by its length alone, and their sums are added in order. A large product does that in
// registers; a small one gives each part a workgroup, to fill the GPU. Either way a row gets the same result.
import {
  each,
  eachValue,
  kernel,
  LANES,
  type Launch,
  SCRATCH_VALUES,
  type Shader,
  VALUE_WORK,
} from '../kernel.ts';

const MAX_PARTS = 16;
const LEAST_PART_DEPTH = 256;
const TILE_DEPTH = 16;

/** `extra` is the depth of a part, plus one if each part has a workgroup. */
const SHARED = /* wgsl */ `
fn partDepth() -> i32 { return args.extra & ~1; }
fn spread() -> bool { return (args.extra & 1) == 1; }
fn parts() -> i32 { return (args.k + partDepth() - 1) / partDepth(); }`;

/** Where `pack` puts a value of a matrix with `rows` rows. */
export const IN_PANELS = /* wgsl */ `
fn inPanels(rows: i32, row: i32, column: i32) -> i32 { return (column & ~7) * rows + row * 8 + (column & 7); }`;

// The four rows or columns of a vector lie a quarter of a tile apart, so that neighbouring lanes have neighbouring
// ones. Those past the end repeat the last, since a test around a load would make the next load wait for it.
const OPERANDS = /* wgsl */ `
fn quarters(first: i32, quarter: i32, end: i32) -> vec4i { return min(first + vec4(0, 1, 2, 3) * quarter, vec4(end - 1)); }
/** The depth and the vector of a tile's ith fetch. Neighbouring lanes fetch neighbouring values, whichever way an operand lies. */
fn placeOf(i: i32, vectors: i32, depthStep: i32) -> vec2i {
  return select(vec2(i / vectors, i % vectors), vec2(i % DEPTH, i / DEPTH), depthStep == 1);
}
fn leftStarts(rows: vec4i) -> vec4i {
  if (args.aStarts == 0) { return rows * args.aRowStep; }
  let at = args.aStarts + rows;
  return vec4(loadInt(at.x), loadInt(at.y), loadInt(at.z), loadInt(at.w));
}
fn rightStarts(columns: vec4i) -> vec4i {
  return select(columns * args.bColumnStep, (columns & vec4(~7)) * args.k + (columns & vec4(7)), args.bKStep == 0);
}`;

interface Tiling {
  /** The lanes of a workgroup, down and across. */
  lanes: [number, number];
  /** A lane sums this many blocks of four rows by four columns, in registers. */
  blocks: number;
}

function tiled({ lanes: [down, across], blocks }: Tiling, alone: boolean) {
  const lanes = down * across;
  const [rowVectors, columnVectors] = [down * blocks, across];
  const eachFetch = (line: (name: string, side: string, index: number, vectors: number) => string) =>
    Object.entries({ left: rowVectors, right: columnVectors })
      .map(([side, vectors]) => each((vectors * TILE_DEPTH) / lanes, (i) => line(side + i, side, i, vectors)))
      .join('\n');
  const fetch = (from: string) =>
    eachFetch(
      (own, side) => `${own} = loadFour(${own}Starts + min(${from} + ${own}Place.x, k - 1) * ${side}Step);`,
    );
  const sums = 4 * blocks;
  // Tiles have one more vector than they need, to spare the memory banks.
  const declarations = /* wgsl */ `
    const DEPTH = ${TILE_DEPTH};
    var<workgroup> leftTile: array<array<vec4f, ${rowVectors + 1}>, DEPTH>;
    var<workgroup> rightTile: array<array<vec4f, ${columnVectors + 1}>, DEPTH>;
    ${SHARED} ${OPERANDS}`;
  const body = /* wgsl */ `
    let tiles = (vec2(m, n) - 1) / vec2(${4 * rowVectors}, ${4 * columnVectors}) + 1;
    let sharers = select(1, parts(), spread());
    let part = group % sharers;
    let tile = group / sharers;
    let corners = vec2(tile / tiles.y % tiles.x * ${4 * rowVectors}, tile % tiles.y * ${4 * columnVectors});
    let shift = ${alone ? 'vec3i()' : 'tile / tiles.y / tiles.x * vec3(aItem, bItem, cItem)'};
    let end = select(k, min(k, (part + 1) * partDepth()), spread());
    let x = lane % ${across};
    let y = lane / ${across};
    let leftStep = aKStep;
    let rightStep = select(bKStep, 8, bKStep == 0);
    ${eachFetch((own, side, index, vectors) => {
      const [origin, corner, end] =
        side === 'left' ? ['a + shift.x', 'corners.x', 'm'] : ['b + shift.y', 'corners.y', 'n'];
      return /* wgsl */ `
        let ${own}Place = placeOf(lane + ${index * lanes}, ${vectors}, ${side}Step);
        let ${own}Starts = ${origin} + ${side}Starts(quarters(${corner} + ${own}Place.y, ${vectors}, ${end}));
        var ${own}: vec4f;`;
    })}
    var totals: array<vec4f, ${sums}>;
    var first = part * partDepth();
    ${fetch('first')}
    while (first < end) {
      ${each(sums, (s) => `var sums${s} = vec4f();`)}
      for (let partEnd = min(end, first + partDepth()); first < partEnd; first += DEPTH) {
        ${eachFetch((own, side) => `${side}Tile[${own}Place.x][${own}Place.y] = select(vec4f(), ${own}, first + ${own}Place.x < k);`)}
        workgroupBarrier();
        // The next tiles are on their way while these are multiplied.
        ${fetch('first + DEPTH')}
        for (var d = 0; d < DEPTH; d++) {
          ${each(blocks, (block) => `let rows${block} = leftTile[d][y + ${block * down}];`)}
          let columns = rightTile[d][x];
          ${each(sums, (s) => `sums${s} = fma(vec4(rows${s >> 2}[${s % 4}]), columns, sums${s});`)}
        }
        workgroupBarrier();
      }
      ${each(sums, (s) => `totals[${s}] += sums${s};`)}
    }
    let columns = quarters(corners.y + x, ${across}, n);
    for (var s = 0; s < ${sums}; s++) {
      let row = corners.x + y + s / 4 * ${down} + s % 4 * ${rowVectors};
      if (row >= m) { continue; }
      var values = totals[s];
      if (start != 0 && !spread()) { values += loadFour(start + shift.z + row * startStep + columns); }
      let to = select(c + shift.z + row * cStep, SCRATCH + (part * m + row) * n, spread()) + columns;
      ${each(4, (j) => `if (corners.y + x + ${j * across} < n) { store(to[${j}], values[${j}]); }`)}
    }`;
  return { lanes, rows: 4 * rowVectors, columns: 4 * columnVectors, declarations, body };
}

/** Tiles of 64 × 64 and of 32 × 32. Larger ones are hardly faster, and need more registers than small GPUs have. */
const TILINGS: Tiling[] = [
  { lanes: [8, 16], blocks: 2 },
  { lanes: [8, 8], blocks: 1 },
];
const [TILED, TILED_EACH] = [true, false].map((alone) => TILINGS.map((tiling) => tiled(tiling, alone)));

const JOIN_PARTS: Shader = {
  lanes: LANES,
  declarations: SHARED,
  body: /* wgsl */ `
    let i = group * LANES + lane;
    if (i >= m * n) { return; }
    var sum = 0f;
    for (var part = 0; part < parts(); part++) { sum += load(SCRATCH + part * m * n + i); }
    store(c + i / n * cStep + i % n, sum + select(0, load(start + i / n * startStep + i % n), start != 0));`,
};

const PRODUCT = {
  m: 'i32',
  n: 'i32',
  k: 'i32',
  a: 'address',
  aStarts: 'address',
  aRowStep: 'i32',
  aKStep: 'i32',
  b: 'address',
  bKStep: 'i32',
  bColumnStep: 'i32',
  start: 'address',
  startStep: 'i32',
  c: 'address',
  cStep: 'i32',
} as const;

/** So many workgroups keep a large GPU busy. */
const ENOUGH_GROUPS = 200;

/** Takes the largest tiles of which there are enough. */
function launchesOf(
  shaders: typeof TILED,
  { m, n, k }: Record<'m' | 'n' | 'k', number>,
  count = 1,
): Launch[] {
  const depth = Math.max(LEAST_PART_DEPTH, Math.ceil(k / MAX_PARTS / TILE_DEPTH) * TILE_DEPTH);
  const parts = Math.ceil(k / depth);
  const mostSharers = shaders === TILED && parts * m * n <= SCRATCH_VALUES ? parts : 1;
  const tilesOf = ({ rows, columns }: (typeof shaders)[number]) =>
    count * Math.ceil(m / rows) * Math.ceil(n / columns);
  const suits = (shader: (typeof shaders)[number]) =>
    2 * m > shader.rows && 2 * n > shader.columns && tilesOf(shader) * mostSharers >= ENOUGH_GROUPS;
  const shader = shaders.find(suits) ?? shaders[shaders.length - 1];
  const tiles = tilesOf(shader);
  const workOf = (deep: number) => shader.rows * shader.columns * (deep + VALUE_WORK);
  if (mostSharers <= 1 || tiles >= ENOUGH_GROUPS)
    return [{ shader, groups: tiles, groupWork: workOf(k), extra: depth, counted: true }];
  const extra = depth + 1;
  return [
    { shader, groups: tiles * parts, groupWork: workOf(depth), extra, counted: true },
    { shader: JOIN_PARTS, groups: Math.ceil((m * n) / LANES), groupWork: parts * LANES * VALUE_WORK, extra },
  ];
}

export const gemmEach = kernel(
  { rowParts: 'i32', ...PRODUCT, count: 'i32', aItem: 'i32', bItem: 'i32', cItem: 'i32' },
  (args) => launchesOf(TILED_EACH, args, args.count),
);

export const gemm = kernel({ columnParts: 'i32', ...PRODUCT }, (args) => launchesOf(TILED, args));

export const pack = kernel(
  { to: 'address', b: 'address', kStep: 'i32', columnStep: 'i32', k: 'i32', n: 'i32' },
  eachValue(
    ['k', 'n'],
    'store(to + inPanels(k, i / n, i % n), load(b + i / n * kStep + i % n * columnStep));',
    { declarations: IN_PANELS },
  ),
);
