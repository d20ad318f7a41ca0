/**
 * How a kernel is written for the GPU. It has the arguments of its WASM namesake, and turns them into launches of
 * shaders. A shader sees each argument under its name; addresses count 32-bit values there, not bytes.
 */

import { range } from '../../base/collections.ts';

export type FieldType = 'address' | 'i32' | 'u32' | 'f32';

export interface Shader {
  /** Invocations in a workgroup; a multiple of 8. */
  lanes: number;
  /** WGSL functions and workgroup variables. Functions find the arguments in `args`. */
  declarations?: string;
  /** WGSL statements. Besides the arguments they see `group`, `lane`, `LANES` and `extra`. */
  body: string;
}

export interface Launch {
  shader: Shader;
  groups: number;
  /** Roughly the multiply-adds of one workgroup, or what takes as long. */
  groupWork: number;
  /** A number that the shader needs besides the arguments, such as a time step. */
  extra?: number;
  /** Whether the work is a count and no guess, so that its time tells the GPU's speed. */
  counted?: boolean;
}

export interface Kernel<Field extends string = string> {
  /** In the order of the arguments. */
  fields: Record<Field, FieldType>;
  /** They run one after the other, and each sees what the earlier ones wrote. */
  launches(args: Record<Field, number>): Launch[];
}

export type Plan<Field extends string> = (args: Record<Field, number>) => Launch | Launch[];

export function kernel<Field extends string>(
  fields: Record<Field, FieldType>,
  ...plans: NoInfer<Plan<Field>>[]
): Kernel<Field> {
  return { fields, launches: (args) => plans.flatMap((plan) => plan(args)) };
}

/** From `SCRATCH` on, this many values pass partial results between the launches of one call. */
export const SCRATCH_VALUES = 2 ** 23;
const SCRATCH = 64;
export const RESERVED_BYTES = 4 * (SCRATCH + SCRATCH_VALUES);

export const LANES = 128;
/** A value that comes from memory costs about this many multiply-adds. */
export const VALUE_WORK = 100;
/** Stands in for the length of a clip in estimates of work, where only the GPU's memory has it. */
export const LONG_CLIP_FRAMES = 2000;

/** Lines of WGSL, written out where a loop would index an array and so keep it out of registers. */
export const each = (count: number, line: (index: number) => string) => range(count).map(line).join('\n');

/** Runs `body` for each `i` below the product of the arguments in `count`. It goes through about `reads` values. */
export function eachValue<Field extends string>(
  count: NoInfer<Field>[],
  body: string,
  { declarations, reads = 1 }: { declarations?: string; reads?: number } = {},
): Plan<Field> {
  const guard = `let i = group * LANES + lane; if (i >= ${count.join(' * ')}) { return; }`;
  const shader = { lanes: LANES, declarations, body: guard + body };
  return (args) => ({
    shader,
    groups: Math.ceil(count.reduce((all, name) => all * args[name], 1) / LANES),
    groupWork: reads * LANES * VALUE_WORK,
  });
}

/** Runs `body` on each of some workgroups, which each go through about `values` values. */
export function eachGroup<Field extends string>(
  size: (args: Record<Field, number>) => [groups: number, values: number],
  body: string,
  declarations?: string,
): Plan<Field> {
  const shader = { lanes: LANES, declarations, body };
  return (args) => {
    const [groups, values] = size(args);
    return { shader, groups, groupWork: Math.max(LANES, values) * VALUE_WORK };
  };
}

/** The lanes' values are joined in a fixed order, so the result is repeatable. All lanes must call it. */
const reduction = (name: string, join: (a: string, b: string) => string) => /* wgsl */ `
fn ${name}(lane: i32, own: f32) -> f32 {
  ofLanes[lane] = own;
  workgroupBarrier();
  if (lane < TEAMS) {
    var joined = own;
    for (var i = lane + TEAMS; i < LANES; i += TEAMS) { joined = ${join('joined', 'ofLanes[i]')}; }
    ofTeams[lane] = joined;
  }
  workgroupBarrier();
  var joined = ofTeams[0];
  for (var i = 1; i < TEAMS; i++) { joined = ${join('joined', 'ofTeams[i]')}; }
  return joined;
}`;

// Loads from the heap may bypass the nearest cache, as on NVIDIA's GPUs: what lanes share belongs in workgroup memory.
// The heap is typed as integers, because a GPU may alter the bits of floats that are subnormal or not numbers.
const COMMON = /* wgsl */ `
@group(0) @binding(0) var<storage, read_write> heap: array<u32>;
@group(0) @binding(1) var<uniform> args: Arguments;
const SCRATCH = ${SCRATCH}i;
const LOWEST = -3e38f;
const TEAMS = 8;
var<workgroup> ofLanes: array<f32, LANES>;
var<workgroup> ofTeams: array<f32, TEAMS>;
var<workgroup> broadcast: i32;

fn load(at: i32) -> f32 { return bitcast<f32>(heap[at]); }
fn loadFour(at: vec4i) -> vec4f { return vec4(load(at.x), load(at.y), load(at.z), load(at.w)); }
fn store(at: i32, value: f32) { heap[at] = bitcast<u32>(value); }
fn loadInt(at: i32) -> i32 { return bitcast<i32>(heap[at]); }
fn storeInt(at: i32, value: i32) { heap[at] = bitcast<u32>(value); }
// For a value that decides whether a barrier is reached. All lanes must call it.
fn loadUniform(lane: i32, at: i32) -> i32 {
  if (lane == 0) { broadcast = loadInt(at); }
  return workgroupUniformLoad(&broadcast);
}
fn isFinite(value: f32) -> bool { return (bitcast<u32>(value) & 0x7f800000u) != 0x7f800000u; }
fn sigmoid(x: f32) -> f32 { return 1 / (1 + exp(-max(x, -60))); }
// Some drivers' tanh overflows on large inputs.
fn safeTanh(x: f32) -> f32 { return tanh(clamp(x, -10, 10)); }
${reduction('groupSum', (a, b) => `${a} + ${b}`)}
${reduction('groupMax', (a, b) => `max(${a}, ${b})`)}
fn dotOf(lane: i32, a: i32, b: i32, count: i32) -> f32 {
  var sum = 0f;
  for (var i = lane; i < count; i += LANES) { sum += load(a + i) * load(b + i); }
  return groupSum(lane, sum);
}
fn sumOf(lane: i32, first: i32, count: i32) -> f32 {
  var sum = 0f;
  for (var i = lane; i < count; i += LANES) { sum += load(first + i); }
  return groupSum(lane, sum);
}`;

/** The whole module. Its uniform holds the launch's first group and extra number, and then the kernel's arguments. */
export function sourceOf({ fields }: Kernel, { lanes, declarations = '', body }: Shader): string {
  const members = Object.entries(fields).map(([name, type]) => `${name}: ${type.replace('address', 'i32')}`);
  const names = ['extra', ...Object.keys(fields)].map((name) => `let ${name} = args.${name};`);
  return /* wgsl */ `
struct Arguments { firstGroup: i32, extra: i32, ${members.join(', ')} }
const LANES = ${lanes}i;
${COMMON}
${declarations}
@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) groupId: vec3u, @builtin(local_invocation_index) laneId: u32) {
  let group = args.firstGroup + i32(groupId.x);
  let lane = i32(laneId);
  ${names.join(' ')}
  ${body}
}`;
}
