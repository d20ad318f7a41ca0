/** Finds what can be trained in a network by its graph, whatever the architecture. */
import { defined } from '../../base/collections.ts';
import { nodesInOrder, paramsOf, type Graph, type Node } from '../../tensor/graph/node.ts';
import { storedIn, type Param } from '../../tensor/graph/param.ts';

/** Adapters that the model has already. */
const ADAPTER = /\.(houlsby|adapter_layer)\./;

/** A linear map of a Transformer block. */
export interface Projection {
  node: Node;
  /** Its weight's name without `.weight`. */
  module: string;
  layer: number;
  part: 'attention' | 'feed-forward';
  /** Whether it gives its part's output. */
  closes: boolean;
}

export interface Weight {
  param: Param;
  name: string;
  layer: number;
  /** Folded with others at loading, so that no gradient reaches it. */
  folded: boolean;
  isPositionTable: boolean;
}

function foldedIn({ origin }: Param): Param[] {
  return origin?.sources.flatMap(origin.kind === 'computed' ? storedIn : foldedIn) ?? [];
}

/** The first layer that depends on each node's values. Of its later inputs, `trim` and `poolTo` take only the length. */
function layersOf({ outputs }: Graph): Map<Node, number> {
  const layers = new Map<Node, number>();
  outputs.forEach((output, layer) => {
    const pending = [output];
    for (const node of pending) {
      if (layers.has(node)) continue;
      layers.set(node, layer);
      pending.push(...(node.op === 'trim' || node.op === 'poolTo' ? node.inputs.slice(0, 1) : node.inputs));
    }
  });
  return layers;
}

/** A weight belongs to the first layer that depends on it. */
export function weightsOf(graph: Graph, tensors: ReadonlyMap<string, Param>): Map<Param, Weight> {
  const names = new Map([...tensors].map(([name, param]) => [param, name]));
  const [nodes, layers] = [nodesInOrder(graph), layersOf(graph)];
  const folded = new Set(nodes.flatMap(paramsOf).flatMap(foldedIn));
  const weights = new Map<Param, Weight>();
  for (const node of nodes) {
    for (const param of paramsOf(node).flatMap(storedIn)) {
      if (weights.has(param)) continue;
      weights.set(param, {
        param,
        name: defined(names.get(param)),
        layer: defined(layers.get(node)),
        folded: folded.has(param),
        isPositionTable: node.op === 'addPositions',
      });
    }
  }
  return weights;
}

export function projectionsOf(graph: Graph, weights: ReadonlyMap<Param, Weight>): Projection[] {
  const weightOf = (node: Node | undefined) => {
    const origin = node?.op === 'conv' ? node.weight.origin : undefined;
    const weight = origin?.kind === 'reshaped' ? weights.get(origin.sources[0]) : undefined;
    return weight?.param.shape.length === 2 && !ADAPTER.test(weight.name) ? weight : undefined;
  };
  const found = (node: Node, part: Projection['part'], closes: boolean): Projection[] => {
    const weight = weightOf(node);
    return weight
      ? [{ node, module: weight.name.replace(/\.weight$/, ''), layer: weight.layer, part, closes }]
      : [];
  };
  return nodesInOrder(graph).flatMap((node) => {
    if (node.op === 'attention')
      return node.inputs.slice(0, 3).flatMap((own) => found(own, 'attention', false));
    if (!weightOf(node)) return [];
    const [source] = node.inputs;
    if (source.op === 'attention') return found(node, 'attention', true);
    return source.op === 'activate' && weightOf(source.inputs[0])
      ? [...found(source.inputs[0], 'feed-forward', false), ...found(node, 'feed-forward', true)]
      : [];
  });
}
