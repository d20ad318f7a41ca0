import { InputError, messageOf } from '../base/errors.ts';
import { activate, input } from '../tensor/graph/ops.ts';
import type { OnnxDevice, OnnxHost, OnnxModel } from '../tensor/onnx/model.ts';
import { openOnnxSession } from '../tensor/onnx/session.ts';
import { writeOnnx } from '../tensor/onnx/write.ts';
import { hasGpuDevice } from './gpu.ts';
import { requireOnnxRuntime } from './onnxruntime.ts';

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
      const x = input(1);
      const probe = await open(await writeOnnx({ input: x, outputs: [activate(x, 'relu')] }), 'webgpu');
      await probe.dispose();
      return true;
    } catch {
      return false;
    }
  }

  return { open, hasGpu };
}
