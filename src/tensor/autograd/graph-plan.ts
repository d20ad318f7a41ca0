/** Which part of a network a gradient passes through, and what that costs, worked out without running it. */
import { defined, product, sum } from '../../base/collections.ts';
import { InputError } from '../../base/errors.ts';
import { lastReaders, macsOf } from '../graph/count.ts';
import { framesOut, nodesInOrder, paramsOf, type Graph, type Node } from '../graph/node.ts';
import type { Param } from '../graph/param.ts';
import { MOST_KEYS_KEPT } from './attention.ts';
import { tapeLayer } from './graph-ops.ts';

/** Sets or maps of the weights that are trained, and of the nodes that are wrapped. */
export interface Choice {
  trained: Pick<ReadonlySet<Param>, 'has'>;
  wrapped?: Pick<ReadonlySet<Node>, 'has'>;
}

export function planTuning(graph: Graph, { trained, wrapped }: Choice) {
  const moves = (param: Param): boolean => trained.has(param) || (param.origin?.sources.some(moves) ?? false);
  /** A weight that does not move, or those of its sources that do not. */
  const fixedIn = (param: Param): Param[] =>
    !moves(param) ? [param] : trained.has(param) ? [] : defined(param.origin).sources.flatMap(fixedIn);
  const readsInputAgain = (node: Node) =>
    node.op === 'conv' || node.op === 'affine'
      ? moves(paramsOf(node)[0])
      : ['layerNorm', 'activate', 'multiply', 'attention', 'recurrent'].includes(node.op);
  const [onTape, readers] = [new Set<Node>(), lastReaders(graph)];
  for (const node of nodesInOrder(graph)) {
    const isWrapped = wrapped?.has(node);
    if (!isWrapped && !paramsOf(node).some(moves) && !node.inputs.some((input) => onTape.has(input)))
      continue;
    onTape.add(node);
    if (isWrapped || readsInputAgain(node)) for (const input of node.inputs) readers.delete(input);
    if (isWrapped || node.op === 'recurrent') readers.delete(node);
  }
  return { moves, fixedIn, onTape, readers };
}

/** Refuses what no gradient can pass. Off the CPU, the frozen part needs the tape's operations too. */
export function ensureTrainable(graph: Graph, choice: Choice, onCpu = true): void {
  const { moves, onTape } = planTuning(graph, choice);
  const isOpaque = (param: Param): boolean =>
    moves(param) &&
    !choice.trained.has(param) &&
    (param.origin?.kind === 'computed' || defined(param.origin).sources.some(isOpaque));
  for (const node of nodesInOrder(graph)) {
    if (node.op === 'input' || (onCpu && !onTape.has(node))) continue;
    const name = node.op === 'recurrent' ? node.cell : node.op;
    if (!tapeLayer(node))
      throw new InputError(
        `tuning: this model's ${name} operation has no gradient. Train only the layers above it, on the CPU.`,
      );
    if (paramsOf(node).some(isOpaque))
      throw new InputError(
        `tuning: the weights of this model's ${name} operation are folded together at loading, so they cannot be trained.`,
      );
  }
}

export interface TuningCost {
  /** Multiply-adds of the forward and the backward pass. */
  macs: number;
  frozenBytes: number;
  /** The network's trained weights with their gradients and Adam's moments. A wrapper's own are not among them. */
  trainedBytes: number;
  /** The most that one batch takes besides, with a gradient for every output. */
  workingBytes: number;
}

/** A wrapper is taken to keep this many values of its node's size, as LoRA with dropout does. */
const WRAPPER_COPIES = 3;

/** For a batch of clips with these many input frames. */
export function tuningCost(graph: Graph, choice: Choice, inputFrames: readonly number[]): TuningCost {
  const { moves, fixedIn, onTape, readers } = planTuning(graph, choice);
  const nodes = nodesInOrder(graph);
  const frames = new Map<Node, readonly number[]>([[graph.input, inputFrames]]);
  const framesOf = (node: Node) => defined(frames.get(node));
  const sizeOf = (node: Node) => sum(framesOf(node)) * node.width;
  const sizeOfAll = (params: Param[]) => sum([...new Set(params)].map(({ shape }) => product(shape)));
  let [macs, held, forward, backward] = [0, 0, 0, 0];
  for (const node of nodes) {
    if (node !== graph.input)
      frames.set(
        node,
        inputFrames.map((_, clip) =>
          framesOut(
            node,
            node.inputs.map((x) => framesOf(x)[clip]),
          ),
        ),
      );
    const [lengths, params, taped] = [framesOf(node), paramsOf(node), onTape.has(node)];
    const [longest, read, weights] = [Math.max(...lengths), sum(node.inputs.map(sizeOf)), sizeOfAll(params)];
    const passes = !taped ? 1 : node.op === 'attention' || params.some(moves) ? 3 : 2;
    macs += passes * sum(lengths.map((length) => macsOf(node, length)));
    let [kept, passing] = [0, 0];
    if (node.op === 'attention') {
      kept = node.heads * sum(lengths.map((length) => (length <= MOST_KEYS_KEPT ? length ** 2 : 0)));
      passing = node.heads * longest ** 2 * (node.relative ? 4 : 2);
    } else if (node.op === 'conv' && node.groups * node.weight.shape[2] > 1) {
      kept = node.weight.origin ? 4 * weights : weights;
      passing = (longest * weights) / node.width;
    } else if (node.op === 'groupNorm' || node.op === 'recurrent')
      kept = (node.op === 'groupNorm' ? 1 : 5) * sizeOf(node);
    held +=
      sizeOf(node) +
      (taped ? kept : 0) +
      (choice.wrapped?.has(node) ? WRAPPER_COPIES * Math.max(read, sizeOf(node)) : 0);
    forward = Math.max(forward, held + (taped ? passing : read));
    if (taped) backward = Math.max(backward, passing + 2 * (read + sizeOf(node) + weights));
    for (const input of new Set(node.inputs)) if (readers.get(input) === node) held -= sizeOf(input);
  }
  const trainedIn = (param: Param): Param[] =>
    choice.trained.has(param) ? [param] : (param.origin?.sources.flatMap(trainedIn) ?? []);
  const params = nodes.flatMap(paramsOf);
  return {
    macs,
    frozenBytes: 4 * sizeOfAll(params.flatMap(fixedIn)),
    trainedBytes: 16 * sizeOfAll(params.flatMap(trainedIn)),
    workingBytes: 4 * Math.max(forward, held + sum(graph.outputs.map(sizeOf)) + backward),
  };
}
