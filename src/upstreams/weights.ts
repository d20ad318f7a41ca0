import { product, range, sum } from '../base/collections.ts';
import { fileError, type InputError } from '../base/errors.ts';
import { listSome } from '../base/format.ts';
import type { Param } from '../tensor/graph/param.ts';
import type { TensorCheckpoint } from './checkpoints/checkpoint.ts';

/** An undefined size is whatever the tensor has. */
export type ExpectedShape = readonly (number | undefined)[];

/** Copies of a model that training keeps beside it. */
const MOVING_AVERAGE = /(^|\.)_?ema(\.|_)/;
const BOOKKEEPING = /\.(num_batches_tracked|version|_float_tensor)$/;
const BUFFER = /\.(running_mean|running_var|conv_mask)$/;

/** With no tensors to check it against, a slip in a config could otherwise ask for a network that takes hours to lay out. */
const MOST_INVENTED = 256;

/** A checkpoint's tensors under one prefix. It checks each shape, and remembers which tensors were taken. */
export class Weights {
  constructor(
    private readonly checkpoint: TensorCheckpoint,
    readonly prefix = '',
    private readonly used = new Set<string>(),
  ) {}

  at(name: string | number): Weights {
    return new Weights(this.checkpoint, `${this.prefix}${name}.`, this.used);
  }

  has(name: string): boolean {
    return this.checkpoint.tensors.has(this.prefix + name);
  }

  /** The model that holds these tensors, whatever a head or a training wrapper has put before their names. */
  around(marker: string, ...others: string[]): Weights | undefined {
    const prefixes = this.names()
      .filter((name) => `.${name}`.endsWith(`.${marker}`) && !MOVING_AVERAGE.test(name))
      .map((name) => name.slice(0, -marker.length))
      .filter((prefix) => others.every((name) => this.checkpoint.tensors.has(prefix + name)));
    if (prefixes.length > 1)
      throw this.fault(`holds several models (${listSome(prefixes)}); save the one to evaluate by itself`);
    return prefixes.length === 0 ? undefined : new Weights(this.checkpoint, prefixes[0], this.used);
  }

  /** The numbered children 0, 1, ...: `stated` of them, or else as many as there are. */
  list(stated?: number): Weights[] {
    if (this.checkpoint.invent && stated) {
      if (stated > MOST_INVENTED)
        throw this.fault(
          `it states ${stated} of ${this.prefix}*, and a random start may have ${MOST_INVENTED}`,
        );
      return range(stated).map((index) => this.at(index));
    }
    const indices = new Set(this.names().map((name) => parseInt(name.slice(this.prefix.length))));
    indices.delete(NaN);
    if (indices.size === 0) throw this.fault(`has no tensors under ${this.prefix}0`);
    if (stated !== undefined && stated !== indices.size) {
      const odd =
        stated < indices.size
          ? `${this.prefix}${stated} is left over`
          : `${this.prefix}${indices.size} is missing`;
      throw this.fault(`holds ${indices.size} of ${this.prefix}*, but its config states ${stated}: ${odd}`);
    }
    return Array.from(indices, (_, index) => this.at(index));
  }

  take(name: string, expected: ExpectedShape): Param {
    const fullName = this.prefix + name;
    this.checkpoint.invent?.(fullName, expected);
    const tensor = this.checkpoint.tensors.get(fullName);
    if (!tensor) throw this.fault(`the tensor ${fullName} is missing`);
    const { shape, dtype } = tensor;
    if (
      shape.length !== expected.length ||
      shape.some((size, i) => !size || size !== (expected[i] ?? size))
    ) {
      const wanted = expected.map((size) => size ?? 'any').join(', ');
      throw this.fault(`the tensor ${fullName} is [${shape.join(', ')}], but the model needs [${wanted}]`);
    }
    if (!/^B?F(16|32|64)$/.test(dtype) && !BUFFER.test(fullName))
      throw this.fault(`the tensor ${fullName} is ${dtype}; quantised weights are not supported`);
    this.used.add(fullName);
    return tensor;
  }

  /** A tensor that is left over here would have changed the features, so the model is not the one we built. */
  ensureAllTaken(): void {
    const left = this.names().filter((name) => !this.used.has(name) && !BOOKKEEPING.test(name));
    if (left.length > 0)
      throw this.fault(`its config and architecture do not account for the tensor ${listSome(left, 3)}`);
  }

  fault(cause: string): InputError {
    return fileError(this.checkpoint.path, cause);
  }

  /** What has been taken so far, for the model card. */
  inventory(): { used: string[]; ignored: string[]; parameters: number } {
    const used = [...this.checkpoint.tensors].filter(([name]) => this.used.has(name));
    return {
      used: used.map(([name]) => name),
      ignored: this.names().filter((name) => !this.used.has(name)),
      parameters: sum(used.map(([name, { shape }]) => (BUFFER.test(name) ? 0 : product(shape)))),
    };
  }

  private names(): string[] {
    return [...this.checkpoint.tensors.keys()].filter((name) => name.startsWith(this.prefix));
  }
}
