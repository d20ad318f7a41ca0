/** An ONNX file's graph, as far as we look into it. */
import { fileError } from '../../base/errors.ts';
import type { OnnxTensor } from './tensors.ts';

export interface OnnxNode {
  op: string;
  /** An optional input that is left out is empty. */
  inputs: string[];
  /** Its inputs, and what its subgraphs take from outside. */
  reads: string[];
  outputs: string[];
  numbers: Map<string, number[]>;
  texts: Map<string, string>;
  graphs: Map<string, OnnxGraph>;
  encoded: Uint8Array;
}

export interface OnnxInput {
  name: string;
  type: number;
  /** Undefined for a dynamic dimension. */
  dims: (number | undefined)[];
}

export interface OnnxGraph {
  inputs: OnnxInput[];
  outputs: string[];
  /** Without the Constant nodes, which are among the tensors. */
  nodes: OnnxNode[];
  tensors: Map<string, OnnxTensor>;
}

export interface OnnxFile extends OnnxGraph {
  path: string;
  irVersion: number;
  /** Of the standard operators. */
  opset: number;
  /** Encoded. */
  opsets: Uint8Array[];
  functions: Uint8Array[];
}

function producersOf(nodes: OnnxNode[]): Map<string, OnnxNode> {
  return new Map(nodes.flatMap((node) => node.outputs.map((name) => [name, node])));
}

/** The nodes that these values need, each after its inputs. Converted files are often not stored in that order. */
export function nodesFor(file: OnnxFile, values: string[]): OnnxNode[] {
  const producers = producersOf(file.nodes);
  const ready = new Set(['', ...file.tensors.keys(), ...file.inputs.map(({ name }) => name)]);
  const entered = new Set<OnnxNode>();
  const ordered: OnnxNode[] = [];
  const pending: (string | OnnxNode)[] = values.toReversed();
  for (let next; (next = pending.pop()) !== undefined;) {
    if (typeof next !== 'string') {
      ordered.push(next);
      for (const name of next.outputs) ready.add(name);
    } else if (!ready.has(next)) {
      const node = producers.get(next);
      if (!node || entered.has(node)) {
        const fault = node ? 'depends on itself' : 'is used, but nothing computes it';
        throw fileError(file.path, `this ONNX file is damaged: ${next} ${fault}.`);
      }
      entered.add(node);
      pending.push(node);
      for (const name of node.reads.toReversed()) pending.push(name);
    }
  }
  return ordered;
}
