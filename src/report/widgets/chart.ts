import { scaleLinear, scaleLog } from 'd3-scale';
import { range } from '../../base/collections.ts';

export interface Point {
  x: number;
  y: number;
  interval?: [low: number, high: number];
  /** Drawn with a ring: what was chosen. */
  marked?: boolean;
  /** Written beside the point. */
  label?: string;
  /** Shown on hovering, in place of the series' name. */
  name?: string;
}

export interface Series {
  name: string;
  points: Point[];
  /** Dots with no line between them. */
  scattered?: boolean;
}

export interface Axis {
  /** From a value to its place along the axis, in percent. */
  at(value: number): number;
  ticks: number[];
}

const LEAST_TICK_GAP_PERCENT = 14;
const SMALLEST_SHOWN = 1e-5;

/** Covers the values, out to round numbers. */
export function linearAxis(values: readonly number[]): Axis {
  const [low, high] = extent(values);
  const domain = low < high ? [low, high] : low >= 1 ? [low - 1, high] : [low, high + 1];
  const scale = scaleLinear(domain, [0, 100]).nice(4);
  return { at: scale, ticks: scale.ticks(4) };
}

/** For a few positive values that were tried, such as learning rates. They are its ticks, where there is room. */
export function settingsAxis(values: readonly number[]): Axis {
  const scale = scaleLog(extent(values), [6, 94]);
  const ticks: number[] = [];
  for (const value of values.toSorted((a, b) => b - a)) {
    const last = ticks.at(-1);
    if (last === undefined || scale(last) - scale(value) >= LEAST_TICK_GAP_PERCENT) ticks.push(value);
  }
  return { at: scale, ticks };
}

/** Logarithmic, out to powers of ten. What is smaller than it shows, zero included, lies on its edge. */
export function logAxis(values: readonly number[]): Axis {
  const [low, high] = extent(values).map((value) => Math.log10(Math.max(value, SMALLEST_SHOWN)));
  const first = Math.floor(low);
  const decades = Math.max(1, Math.ceil(high) - first);
  const stride = Math.ceil(decades / 5);
  const ticks = range(Math.ceil(decades / stride) + 1).map((index) => Number(`1e${first + index * stride}`));
  return { at: scaleLog(extent(ticks), [0, 100]).clamp(true), ticks };
}

const DET_TICKS = [0.1, 1, 5, 20, 50, 80, 95];

/** For rates in percent, in normal deviates (by Tukey's approximation), so that a DET curve comes out nearly straight. */
export function detAxis(mostPercent: number): Axis {
  const deviate = (rate: number) => (rate / 100) ** 0.14 - (1 - rate / 100) ** 0.14;
  const scale = scaleLinear([DET_TICKS[0], mostPercent].map(deviate), [0, 100]).clamp(true);
  return { at: (rate) => scale(deviate(rate)), ticks: DET_TICKS.filter((tick) => tick <= mostPercent) };
}

/** For the items of a list, by index. */
export function indexAxis(count: number): Axis {
  const scale = scaleLinear([0, count - 1], [4, 96]);
  return { at: scale, ticks: scale.ticks(Math.min(count, 7)).filter(Number.isInteger) };
}

export function extent(values: readonly number[]): [number, number] {
  if (values.length === 0) return [0, 1];
  return [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
}

const COLOURS = 6;
const DASHES = ['none', '7 4', '2 4'];

/** Neighbouring series differ in both colour and dash, so that they can be told apart in grey. */
export function seriesStyle(index: number): { colour: string; dash: string } {
  return {
    colour: `var(--series-${(index % COLOURS) + 1})`,
    dash: DASHES[(index + Math.floor(index / COLOURS)) % DASHES.length],
  };
}

/** A length in CSS or SVG. */
export function percent(value: number): string {
  return `${Number(value.toFixed(2))}%`;
}
