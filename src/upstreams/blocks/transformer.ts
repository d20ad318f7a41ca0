import type { Activation, Node, RelativeBias } from '../../tensor/graph/node.ts';
import { activate, add, attention } from '../../tensor/graph/ops.ts';
import type { Weights } from '../weights.ts';
import { layerNorm, linear } from './layers.ts';

/** Where a code base keeps a block's modules. */
export interface BlockNames {
  /** Query, key, value and output. */
  attention: readonly string[];
  attentionNorm: string;
  /** In and out. */
  feedForward: readonly string[];
  feedForwardNorm: string;
}

export const projections = (module: string) => ['q', 'k', 'v', 'out'].map((name) => `${module}.${name}_proj`);

export const FAIRSEQ_BLOCK: BlockNames = {
  attention: projections('self_attn'),
  attentionNorm: 'self_attn_layer_norm',
  feedForward: ['fc1', 'fc2'],
  feedForwardNorm: 'final_layer_norm',
};

export type AttentionBias = (
  block: Weights,
  input: Node,
  query: Node,
) => { relative: RelativeBias; input: Node };

export interface BlockSpec {
  heads: number;
  /** Of the feed-forward part. */
  innerWidth?: number;
  activation: Activation;
  preNorm: boolean;
  epsilon?: number;
  keyHasBias?: boolean;
  attentionBias?: AttentionBias;
}

function headSize(x: Node, block: Weights, heads: number): number {
  if (x.width % heads !== 0)
    throw block.fault(
      `${block.prefix}* is ${x.width} wide, which does not divide into the ${heads} heads of its config`,
    );
  return x.width / heads;
}

export function selfAttention(x: Node, block: Weights, names: readonly string[], spec: BlockSpec): Node {
  const [query, key, value, output] = names.map((name) => block.at(name));
  const width = spec.heads * headSize(x, block, spec.heads);
  const q = linear(x, query, width);
  // The keys' bias adds one amount to all of a query's scores, which softmax cancels. Training lets it drift: in
  // wav2vec2-base-960h it lifts scores from 450 to 18,000, where fp32 loses two digits. So it is only checked.
  if (spec.keyHasBias ?? true) key.take('bias', [width]);
  const k = linear(x, key, width, false);
  const mixed = attention(q, k, linear(x, value, width), spec.heads, spec.attentionBias?.(block, x, q));
  return linear(mixed, output, width);
}

export function feedForward(
  x: Node,
  block: Weights,
  [into, outOf]: readonly string[],
  spec: Pick<BlockSpec, 'innerWidth' | 'activation'>,
): Node {
  return linear(
    activate(linear(x, block.at(into), spec.innerWidth), spec.activation),
    block.at(outOf),
    x.width,
  );
}

export function transformerBlock(input: Node, block: Weights, names: BlockNames, spec: BlockSpec): Node {
  const residual = (x: Node, normName: string, branch: (x: Node) => Node) => {
    const norm = (y: Node) => layerNorm(y, block.at(normName), spec.epsilon);
    return spec.preNorm ? add(x, branch(norm(x))) : norm(add(x, branch(x)));
  };
  const attended = residual(input, names.attentionNorm, (x) =>
    selfAttention(x, block, names.attention, spec),
  );
  return residual(attended, names.feedForwardNorm, (x) => feedForward(x, block, names.feedForward, spec));
}

export const normOrder = ({ preNorm }: BlockSpec) => (preNorm ? 'pre-norm' : 'post-norm');
