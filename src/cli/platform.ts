import { cpus, totalmem } from 'node:os';
import type { Platform } from '../engine/platform.ts';
import { FolderStore } from '../store/folder.ts';
import { nodeGpuHost } from './gpu.ts';
import { nodeOnnxHost } from './onnx-host.ts';
import { openScratch } from './scratch.ts';
import { nodeThreadHost } from './threads.ts';

export function nodePlatform(cacheDir: string): Platform {
  const threads = nodeThreadHost();
  return {
    store: new FolderStore(cacheDir),
    openScratch: () => openScratch(cacheDir),
    threads,
    gpu: nodeGpuHost(),
    onnx: nodeOnnxHost(threads.threads),
    nativeOnnx: true,
    // A container's or a cluster job's limit, where there is one.
    memoryBytes: Math.min(totalmem(), process.constrainedMemory() || Infinity),
    deviceName: `${cpus().at(0)?.model ?? process.arch}, ${threads.threads} threads, Node ${process.versions.node}`,
  };
}
