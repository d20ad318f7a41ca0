import { eachGroup, eachValue, kernel, LANES, LONG_CLIP_FRAMES } from '../kernel.ts';

/** A workgroup takes this many columns of one clip, and its lanes share the rows. */
const COLUMNS = 8;

export const clipSums = kernel(
  { out: 'address', a: 'address', b: 'address', firstRows: 'address', clips: 'i32', width: 'i32' },
  eachGroup(
    ({ clips, width }) => [clips * Math.ceil(width / COLUMNS), LONG_CLIP_FRAMES * COLUMNS],
    /* wgsl */ `
    let blocks = (width + ${COLUMNS - 1}) / ${COLUMNS};
    let clip = group / blocks;
    let column = group % blocks * ${COLUMNS} + lane % ${COLUMNS};
    let end = loadInt(firstRows + clip + 1);
    var sums = vec4f();
    // Four rows at once, since the time goes to waiting for each load.
    for (var row = loadInt(firstRows + clip) + lane / ${COLUMNS}; row < end && column < width; row += ${(4 * LANES) / COLUMNS}) {
      let rows = row + vec4(0, 1, 2, 3) * ${LANES / COLUMNS};
      let at = min(rows, vec4(end - 1)) * width + column;
      sums += select(vec4f(), loadFour(a + at) * select(vec4(1f), loadFour(b + at), b != 0), rows < vec4(end));
    }
    var sum = dot(sums, vec4(1f));
    ofLanes[lane] = sum;
    workgroupBarrier();
    if (lane >= ${COLUMNS} || column >= width) { return; }
    for (var other = lane + ${COLUMNS}; other < LANES; other += ${COLUMNS}) { sum += ofLanes[other]; }
    store(out + clip * width + column, sum);`,
  ),
);

export const clipAffine = kernel(
  {
    out: 'address',
    x: 'address',
    gains: 'address',
    biases: 'address',
    firstRows: 'address',
    clips: 'i32',
    rows: 'i32',
    width: 'i32',
  },
  eachValue(
    ['rows', 'width'],
    /* wgsl */ `
    var clip = 0;
    for (var end = clips; end - clip > 1;) {
      let middle = (clip + end) / 2;
      if (loadInt(firstRows + middle) <= i / width) { clip = middle; } else { end = middle; }
    }
    var value = load(x + i);
    if (gains != 0) { value *= load(gains + clip * width + i % width); }
    if (biases != 0) { value += load(biases + clip * width + i % width); }
    store(out + i, value);`,
    { reads: 3 },
  ),
);

export const groupMeans = kernel(
  {
    out: 'address',
    sums: 'address',
    firstRows: 'address',
    clips: 'i32',
    width: 'i32',
    groups: 'i32',
    factor: 'f32',
  },
  eachValue(
    ['clips', 'groups'],
    /* wgsl */ `
    let size = width / groups;
    let frames = loadInt(firstRows + i / groups + 1) - loadInt(firstRows + i / groups);
    var sum = 0f;
    for (var c = 0; c < size; c++) { sum += load(sums + i * size + c); }
    for (var c = 0; c < size; c++) { store(out + i * size + c, factor * sum / f32(size) / f32(frames)); }`,
    { reads: 64 },
  ),
);

export const inverseRoots = kernel(
  { out: 'address', x: 'address', count: 'i32', epsilon: 'f32' },
  eachValue(['count'], 'store(out + i, 1 / sqrt(load(x + i) + epsilon));'),
);
