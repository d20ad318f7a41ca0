/** Heads on mean features. Several folds answer together, by the mean of their probabilities or values. */
import { range, sum } from '../../../base/collections.ts';
import { HeadWriter } from '../../../heads/onnx.ts';
import { UtteranceHead, type UtteranceValues } from '../../../heads/utterance.ts';
import { softmax } from '../../../metrics/softmax.ts';
import type { Builder } from '../../../tensor/onnx/builder.ts';
import { MEANS } from '../../features/mean.ts';
import type { Slot } from '../../result.ts';
import type { HeadKind, Reader, Tools } from '../kind.ts';
import type { Reading } from '../reading.ts';
import { aboutOf, type Head } from '../stored.ts';

/** `read` is given each fold's outputs. */
export function pooledReader(
  head: Head,
  { core, upstream }: Tools,
  read: (outputs: Float32Array[]) => Reading,
): Reader {
  const heads = [...head.folds.values()].map(({ tensors }) => {
    const [outputs, projection] = tensors.classifierWeight.shape;
    const { layers, width } = upstream.card;
    const shape = { layers: layers.length, featureWidth: width, projection, slotSizes: [outputs] };
    const values = Object.entries(tensors).map(([name, { shape, data }]) => [
      name,
      { values: data, columns: shape[1] },
    ]);
    return new UtteranceHead(core, shape, Object.fromEntries(values) as UtteranceValues, 0);
  });
  return async (clips, extract) =>
    (await extract(MEANS, clips)).map((features) => read(heads.map((one) => one.infer(features))));
}

export function writeFolds({ folds }: Head, b: Builder, states: string): string[] {
  return [...folds.values()].map(({ tensors }) => new HeadWriter(b, tensors, states).utterance());
}

/** Each slot, with its place among the head's outputs. */
function slotsOf(head: Head<{ slots: Slot[] }>) {
  let end = 0;
  return aboutOf(head).slots.map((slot) => ({ ...slot, start: end, end: (end += slot.classes.length) }));
}

export const classes: HeadKind<{ slots: Slot[] }> = {
  load: (head, tools) =>
    pooledReader(head, tools, (outputs) => ({
      kind: 'classes',
      slots: slotsOf(head).map(({ name, classes: names, start, end }) => {
        const folds = outputs.map((logits) => softmax(logits.subarray(start, end)));
        const classes = range(names.length).map((at) => ({
          name: names[at],
          probability: sum(folds.map((fold) => fold[at])) / folds.length,
        }));
        return { name, classes: classes.sort((a, b) => b.probability - a.probability) };
      }),
    })),
  onnx(head, b, states) {
    const [logits, slots] = [writeFolds(head, b, states), slotsOf(head)];
    const outputs = slots.map(({ start, end }, at) => {
      const own = logits.map((all) => b.op('Slice', [all, b.ints(start), b.ints(end), b.ints(1)]));
      const folds = own.map((some) => b.op('Softmax', [some]));
      const name = slots.length > 1 ? `probabilities_${at}` : 'probabilities';
      return { name, shape: [1, end - start], value: b.op('Mean', folds) };
    });
    return { outputs, metadata: aboutOf(head) };
  },
};

export const number: HeadKind<{ column: string; mean: number; deviation: number }> = {
  load(head, tools) {
    const { column, mean, deviation } = aboutOf(head);
    return pooledReader(head, tools, (outputs) => ({
      kind: 'number',
      name: column,
      value: mean + (deviation * sum(outputs.map(([standard]) => standard))) / outputs.length,
    }));
  },
  onnx(head, b, states) {
    const { column, mean, deviation } = aboutOf(head);
    const standard = b.op('Mean', writeFolds(head, b, states));
    const value = b.op('Add', [b.op('Mul', [standard, b.float(deviation)]), b.float(mean)]);
    return { outputs: [{ name: 'value', shape: [1, 1], value }], metadata: { label: column } };
  },
};
