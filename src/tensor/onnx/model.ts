import type { Session } from '../frames.ts';

/** An ONNX model as onnxruntime takes it. Its one input and all its outputs are fp32 [frames, width]. */
export interface OnnxModel {
  bytes: Uint8Array;
  /** Files that the model refers to by these paths. */
  externalData: { path: string; data: Uint8Array }[];
  inputName: string;
  outputNames: string[];
}

export type OnnxDevice = 'cpu' | 'webgpu';

/** onnxruntime as one platform offers it. */
export interface OnnxHost {
  /** Whether a real GPU is there. A software adapter is not one. */
  hasGpu(): Promise<boolean>;
  open(model: OnnxModel, device: OnnxDevice): Promise<Session>;
  /** On a platform that may have it. */
  cuda?: { works(): Promise<boolean>; open(model: OnnxModel): Promise<Session> };
}
