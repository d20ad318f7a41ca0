import { fileError, type InputError } from '../base/errors.ts';
import { folderOf } from '../base/files.ts';
import { isRecord } from '../base/json.ts';
import type { Activation } from '../tensor/graph/node.ts';
import type { Checkpoint, TensorCheckpoint } from './checkpoints/checkpoint.ts';
import { NeedsAnswer } from './upstream.ts';

/** No size in a config may exceed this. */
const LARGEST_COUNT = 100_000;

const ACTIVATIONS = {
  gelu: 'gelu',
  gelu_python: 'gelu',
  relu: 'relu',
  tanh: 'tanh',
  swish: 'swish',
  silu: 'swish',
} satisfies Record<string, Activation>;

const isCount = (value: unknown): value is number =>
  typeof value === 'number' && Number.isInteger(value) && value > 0 && value <= LARGEST_COUNT;

/**
 * One level of a checkpoint's config. Each reader refuses a value of the wrong kind by name, and gives its
 * `fallback` (the reference code's default) for an absent one. With no fallback, the value is required.
 */
export class Settings {
  private readonly values: Record<string, unknown>;

  constructor(
    values: unknown,
    readonly file: string,
    private readonly prefix = '',
  ) {
    this.values = isRecord(values) ? values : {};
  }

  /** Unchecked. Python's None counts as absent. */
  raw(key: string): unknown {
    return Object.hasOwn(this.values, key) ? (this.values[key] ?? undefined) : undefined;
  }

  has(key: string): boolean {
    return this.raw(key) !== undefined;
  }

  keys(): string[] {
    return Object.keys(this.values);
  }

  section(key: string): Settings {
    return new Settings(this.raw(key), this.file, `${this.prefix}${key}.`);
  }

  /** "task.normalize in model.pt". */
  locate(key: string): string {
    return `${this.prefix}${key} in ${this.file}`;
  }

  /** The error for a value that cannot be used; `expected` completes "but it must be". */
  refuse(key: string, expected: string): InputError {
    const found = this.has(key) ? JSON.stringify(this.raw(key)).slice(0, 80) : 'missing';
    return fileError(this.file, `${this.prefix}${key} is ${found}, but it must be ${expected}`);
  }

  private read<T>(key: string, fits: (value: unknown) => value is T, expected: string, fallback?: T): T {
    const value = this.raw(key) ?? fallback;
    if (!fits(value)) throw this.refuse(key, expected);
    return value;
  }

  count(key: string, fallback?: number): number {
    return this.read(key, isCount, `a whole number from 1 to ${LARGEST_COUNT}`, fallback);
  }

  /** For a size that the tensors also show: it is checked against them when it is stated. */
  size(key: string): number | undefined {
    return this.has(key) ? this.count(key) : undefined;
  }

  /** A count that may be zero. */
  whole(key: string, fallback?: number): number {
    return (this.raw(key) ?? fallback) === 0 ? 0 : this.count(key, fallback);
  }

  counts(key: string, fallback?: number[]): number[] {
    const fits = (value: unknown) => Array.isArray(value) && value.length > 0 && value.every(isCount);
    const expected = `a list of whole numbers from 1 to ${LARGEST_COUNT}`;
    return this.read(key, (value): value is number[] => fits(value), expected, fallback);
  }

  number(key: string, fallback?: number): number {
    // YAML reads 1e-12 as text, and s3prl's configs rely on converting it.
    const value = this.raw(key) ?? fallback;
    const number = typeof value === 'string' ? parseFloat(value) : value;
    if (typeof number !== 'number' || !Number.isFinite(number)) throw this.refuse(key, 'a number');
    return number;
  }

  positive(key: string, fallback?: number): number {
    const value = this.number(key, fallback);
    if (value <= 0) throw this.refuse(key, 'above zero');
    return value;
  }

  flag(key: string, fallback?: boolean): boolean {
    return this.read(key, (value) => typeof value === 'boolean', 'true or false', fallback);
  }

  text(key: string, fallback?: string): string {
    return this.read(key, (value) => typeof value === 'string', 'text', fallback);
  }

  /** What `options` holds under the stated name. */
  choice<T>(key: string, options: Record<string, T>, fallback?: string): T {
    const known = (value: unknown): value is string =>
      typeof value === 'string' && Object.hasOwn(options, value);
    const expected = `one of those implemented here: ${Object.keys(options).join(', ')}`;
    return options[this.read(key, known, expected, fallback)];
  }

  activation(key: string, fallback?: string): Activation {
    return this.choice<Activation>(key, ACTIVATIONS, fallback);
  }

  /** For settings that are implemented only at these values, which are also the reference's defaults. */
  expect(only: Record<string, string | number | boolean>): void {
    for (const [key, value] of Object.entries(only)) {
      if ((this.raw(key) ?? value) !== value)
        throw this.refuse(key, `${JSON.stringify(value)}: no other value is implemented here`);
    }
  }
}

/** A JSON file beside the weights, by its lower-case name. */
export function documentSettings(checkpoint: Checkpoint, name: string): Settings | undefined {
  if (!checkpoint.documents.has(name)) return undefined;
  const folder = folderOf(checkpoint.path);
  return new Settings(checkpoint.documents.get(name), folder ? `${folder}/${name}` : name);
}

/** Asks for a file that must lie beside the weights. */
export function missingFile(checkpoint: Checkpoint, fileName: string, purpose: string): NeedsAnswer {
  return new NeedsAnswer(
    `${checkpoint.path}: ${fileName} is missing. It says ${purpose}; add it beside the weights.`,
    {
      kind: 'file',
      fileName,
    },
  );
}

/** The config that a PyTorch file holds under the first of these keys that has `field`, or any field. */
export function storedConfig(checkpoint: TensorCheckpoint, keys: string[], field?: string): Settings {
  const top = new Settings(checkpoint.settings, checkpoint.path);
  const config = keys
    .map((key) => top.section(key))
    .find((section) => (field ? section.has(field) : section.keys().length > 0));
  if (!config) throw missingConfig(checkpoint, keys);
  return config;
}

export function missingConfig({ path }: Checkpoint, keys: string[]): InputError {
  const cause = `holds weights but not their config (under ${keys.join(' or ')})`;
  return fileError(path, `${cause}; open the whole checkpoint that training saved`);
}
