import { InputError, messageOf } from '../base/errors.ts';
import type { Session } from '../tensor/frames.ts';
import { activate, input } from '../tensor/graph/ops.ts';
import type { OnnxDevice, OnnxHost, OnnxModel } from '../tensor/onnx/model.ts';
import { openOnnxSession } from '../tensor/onnx/session.ts';
import { writeOnnx } from '../tensor/onnx/write.ts';
import { isGivenGpu, mayUseCuda } from './cuda.ts';
import { hasGpuDevice } from './gpu.ts';
import { requireOnnxRuntime } from './onnxruntime.ts';
import { say } from './terminal.ts';

function loadRuntime() {
  try {
    const ort = requireOnnxRuntime();
    ort.env.logLevel = 'fatal';
    return ort;
  } catch (error) {
    throw new InputError(
      `onnxruntime does not load on this computer. Use --runtime wasm (${messageOf(error)})`,
    );
  }
}

async function probe(open: (model: OnnxModel) => Promise<Session>): Promise<void> {
  const x = input(1);
  await (await open(await writeOnnx({ input: x, outputs: [activate(x, 'relu')] }))).dispose();
}

export function nodeOnnxHost(threads: number): OnnxHost {
  async function open(model: OnnxModel, device: OnnxDevice) {
    const ort = loadRuntime();
    if (!ort.listSupportedBackends().some(({ name, bundled }) => name === device && bundled))
      throw new InputError("This platform's build of onnxruntime has no WebGPU. Choose another runtime.");
    return openOnnxSession(ort, model, device, threads);
  }

  async function hasGpu() {
    try {
      // onnxruntime does not say whether its adapter is a software one.
      if (!(await hasGpuDevice())) return false;
      await probe((model) => open(model, 'webgpu'));
      return true;
    } catch {
      return false;
    }
  }

  function openOnCuda(model: OnnxModel) {
    // NVIDIA's libraries would otherwise multiply with 10-bit mantissas, which changes the features under test.
    process.env.NVIDIA_TF32_OVERRIDE = '0';
    return openOnnxSession(loadRuntime(), model, 'cuda', threads);
  }

  async function tryCuda() {
    try {
      if (!mayUseCuda()) return false;
      await probe(openOnCuda);
      return true;
    } catch (error) {
      if (isGivenGpu())
        say(`Note: CUDA does not work here, and is not used. ${messageOf(error).split('\n')[0]}`);
      return false;
    }
  }

  let cudaWorks: Promise<boolean> | undefined;
  return { open, hasGpu, cuda: { works: () => (cudaWorks ??= tryCuda()), open: openOnCuda } };
}
