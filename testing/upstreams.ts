import { readFileSync } from 'node:fs';
import { decodeAudio } from '../src/audio/decode.ts';
import { nodeGpuHost } from '../src/cli/gpu.ts';
import { openSession } from '../src/engine/features/runtimes.ts';
import { readSafetensors } from '../src/tensor/safetensors.ts';
import type { Upstream } from '../src/upstreams/upstream.ts';
import { diskFile } from './files.ts';
import { fixturePath } from './paths.ts';
import { testPlatform } from './platform.ts';

export const upstreamFixture = (...parts: string[]) => fixturePath('upstreams', ...parts);

/** 1.5 s of synthetic speech. */
export function speech() {
  return decodeAudio(new Uint8Array(readFileSync(upstreamFixture('speech.wav'))), 'speech.wav');
}

/** The two parts of it on which the tiny checkpoints' references were run. */
export async function referenceClips() {
  const samples = await speech();
  return [samples.slice(2000, 10123), samples.slice(12000, 15600)];
}

/** A tensor of a safetensors file, cut along its first dimension. */
export async function storedRows(path: string, name: string): Promise<Float32Array<ArrayBuffer>[]> {
  const tensor = (await readSafetensors(await diskFile(path))).tensors.get(name)!;
  const values = await tensor.load();
  const size = values.length / tensor.shape[0];
  return Array.from({ length: tensor.shape[0] }, (_, row) => values.slice(row * size, (row + 1) * size));
}

export const RUNTIMES = ['core', 'onnx'] as const;

/** Runs clips of one window each as one batch, and gives each clip's layers. */
export async function layersOf(
  upstream: Upstream,
  clips: Float32Array<ArrayBuffer>[],
  runtime: (typeof RUNTIMES)[number] | 'webgpu',
): Promise<Float32Array[][]> {
  if (upstream.network.kind !== 'graph') throw new Error('Expected a graph.');
  const { graph } = upstream.network;
  const platform = testPlatform({ gpu: nodeGpuHost() });
  const session = await openSession(platform, upstream, runtime === 'core' ? 'wasm' : runtime, {});
  const pieces = clips.map((clip) => upstream.frontEnd(clip));
  const outputs = await session.run(pieces.flat());
  await session.dispose();
  return pieces.map(({ length }, clip) => {
    const own = outputs.splice(0, length);
    const valid = upstream.validFrames?.(clips[clip].length) ?? Infinity;
    return graph.outputs.map(({ width }, layer) =>
      Float32Array.from(own.flatMap((piece) => Array.from(piece[layer].data.subarray(0, valid * width)))),
    );
  });
}
