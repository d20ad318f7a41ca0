/** A {@link Session} on onnxruntime, through the API that its Node and web builds share. */
import type * as Ort from 'onnxruntime-web';
import { InputError, messageOf } from '../../base/errors.ts';
import { plural } from '../../base/format.ts';
import type { Frames, Session } from '../frames.ts';
import type { OnnxDevice, OnnxModel } from './model.ts';

export type OnnxRuntime = Pick<typeof Ort, 'InferenceSession' | 'Tensor'>;

const ADVICE: [symptom: RegExp, advice: string][] = [
  [
    /bad_alloc|out of memory|failed to allocate|allocation failed|Aborted\(|integer overflow/i,
    'There is not enough memory. A smaller model needs less, and the command line can use more than a browser.',
  ],
  [/device (is |was )?lost/i, 'The GPU stopped answering. Run again, or choose another runtime.'],
  [/failed to get (a )?(web)?GPU adapter/i, 'No usable GPU was found. Choose another runtime.'],
];

function explain(error: unknown, doing: string): InputError {
  const detail = messageOf(error).trim();
  const advice = ADVICE.find(([symptom]) => symptom.test(detail))?.[1];
  return new InputError(`onnxruntime could not ${doing}. ${advice ?? `It says: ${detail}`}`, {
    cause: error,
  });
}

function framesFrom({ data, dims: [frames, width] }: Ort.Tensor): Frames {
  return { data: data as Float32Array<ArrayBuffer>, frames, width };
}

/** Holds no reference to the model, whose weights onnxruntime has copied. */
class OnnxSession implements Session {
  constructor(
    private readonly ort: OnnxRuntime,
    private readonly session: Ort.InferenceSession,
    private readonly io: Omit<OnnxModel, 'bytes' | 'externalData'>,
  ) {}

  async run(inputs: Frames[]): Promise<Frames[][]> {
    const outputs = [];
    for (const input of inputs) outputs.push(await this.runClip(input));
    return outputs;
  }

  private async runClip(input: Frames): Promise<Frames[]> {
    const { inputName, outputNames } = this.io;
    const tensors: Ort.Tensor[] = [new this.ort.Tensor(input.data, [input.frames, input.width])];
    try {
      const results = await this.session.run({ [inputName]: tensors[0] });
      tensors.push(...Object.values(results));
      return outputNames.map((name) => framesFrom(results[name]));
    } catch (error) {
      throw explain(
        error,
        `run the model on ${plural(input.frames, input.width === 1 ? 'sample' : 'frame')}`,
      );
    } finally {
      for (const tensor of tensors) tensor.dispose();
    }
  }

  dispose(): Promise<void> {
    return this.session.release();
  }
}

export async function openOnnxSession(
  ort: OnnxRuntime,
  { bytes, externalData, ...io }: OnnxModel,
  device: OnnxDevice | 'cuda',
  threads: number,
): Promise<Session> {
  try {
    const session = await ort.InferenceSession.create(bytes, {
      executionProviders: [device],
      externalData,
      intraOpNumThreads: threads,
      graphOptimizationLevel: 'all',
      // onnxruntime would keep a memory plan for every clip length that it has seen.
      enableMemPattern: false,
      // Failures arrive as exceptions; the log would only repeat them.
      logSeverityLevel: 4,
    });
    return new OnnxSession(ort, session, io);
  } catch (error) {
    throw explain(error, device === 'webgpu' ? 'load the model on WebGPU' : 'load the model');
  }
}
