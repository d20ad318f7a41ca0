/** The head of extraction and personalised enhancement. Its target and its output are waveforms, a sample to a row. */
import { joinSamples } from '../../audio/join.ts';
import { amplified } from '../../audio/normalise.ts';
import type { Wave } from '../../audio/stress/mix.ts';
import { defined } from '../../base/collections.ts';
import { pickRows } from '../../tensor/autograd/clips.ts';
import { conv1d, transposedConv1d } from '../../tensor/autograd/conv.ts';
import { negativeSiSdr } from '../../tensor/autograd/signal-losses.ts';
import { times } from '../../tensor/autograd/values.ts';
import { rowTable } from '../../tensor/core/clips.ts';
import type { Core } from '../../tensor/core/core.ts';
import { assemble } from '../assemble.ts';
import type { FrameHead, FrameHeadCost, FrameHeadSetup, FrameHeadShape } from '../frame-head.ts';
import type { HeadWriter } from '../onnx.ts';
import { filterbankShapes, FILTERS, fourierFilters, windowOf, type Filterbank } from './filterbank.ts';
import { scaledMix, writeScaled } from '../scaling.ts';
import { runSteered, steeredCost, steeredShapes, writeSteered, type Steered } from './steered.ts';

const DROPOUT = 0.3;

function maskNetwork(width: number): Steered {
  return (net, x, steer) => {
    const states = ['middle', 'upper'].reduce(
      (soFar, name) => net.dropout(net.blstm(name, soFar, width), DROPOUT),
      steer(net.blstm('lower', x, width)),
    );
    return net.activate(net.linear('mask', states, FILTERS), 'sigmoid');
  };
}

export function extractionHead(bank: Filterbank, core: Core, setup: FrameHeadSetup): FrameHead<Wave> {
  const [network, { stride }, { before, after }] = [maskNetwork(setup.width), bank, windowOf(bank)];
  const joined = (waves: readonly Wave[]) => core.from(joinSamples(waves), 1);
  const head = assemble<string, Wave>(core, setup, {
    shapes: { ...steeredShapes(network, setup), ...filterbankShapes(bank) },
    maxNorm: 5,
    forward(pass) {
      const { tape, parameters: p, batch } = pass;
      const waves = batch.map(({ wave }) => defined(wave));
      const lengths = waves.map(({ length }) => length);
      const bands = conv1d(tape, { tensor: joined(waves), lengths }, p.encoder, undefined, {
        stride,
        padding: [before, after],
      });
      const mixed = scaledMix(pass);
      // Zeros make up the frames that the upstream has fewer.
      const picks = rowTable(mixed.lengths, bands.lengths, (frame, length) => (frame < length ? frame : -1));
      const mask = runSteered(network, pass, { ...bands, tensor: pickRows(tape, mixed.tensor, picks) });
      const masked = { ...bands, tensor: times(tape, mask.tensor, bands.tensor) };
      return transposedConv1d(tape, masked, p.decoder, undefined, { stride, padding: before, lengths });
    },
    addLoss: (loss, outputs, targets, share) => negativeSiSdr(loss, outputs, joined(targets), share),
    finish: (waves) => waves,
  });
  if (!bank.learned) {
    const filters = fourierFilters(stride);
    for (const name of ['encoder', 'decoder']) head.parameters[name].write(filters);
  }
  return head;
}

/** SI-SDR leaves an output's gain and sign to chance. This gives it those with which it best fits its mixture. */
export function atLevelIn(mixture: Float32Array, output: Wave): Wave {
  let shared = 0, energy = 0; // prettier-ignore
  for (let i = 0; i < output.length; i++) {
    shared += mixture[i] * output[i];
    energy += output[i] * output[i];
  }
  return amplified(output, shared / energy || 1);
}

export function extractionCost(bank: Filterbank, shape: FrameHeadShape): FrameHeadCost {
  const { taps } = windowOf(bank);
  // No gradient goes back to the waveform, nor to fixed filters.
  const products = bank.learned ? 5 : 3;
  return steeredCost(maskNetwork(shape.width), shape, {
    shapes: filterbankShapes(bank),
    macs: (products * FILTERS * taps) / 3,
    heldValues: 4 * FILTERS + taps + 4 * bank.stride,
  });
}

/** `mixture` is [samples], and so is the result. */
export function writeExtraction(
  bank: Filterbank,
  { width, featureWidth }: Pick<FrameHeadShape, 'width' | 'featureWidth'>,
  writer: HeadWriter,
  mixture: string,
): string {
  const { b } = writer;
  const { taps, before, after } = windowOf(bank);
  const strides = [bank.stride];
  const filters = (name: string) => b.weight(writer.param(name), [FILTERS, 1, taps]);
  const bands = b.op('Conv', [b.reshape(mixture, 1, 1, -1), filters('encoder')], {
    strides,
    pads: [before, after],
  });
  const lacking = b.op('Sub', [b.op('Shape', [bands], { start: 2 }), writer.frameCount(writer.mixed())]);
  const padded = b.op('Pad', [
    writeScaled(writer, 'mixture'),
    b.op('Concat', [b.ints(0, 0), lacking, b.ints(0)], { axis: 0 }),
  ]);
  const mask = b.transpose(writeSteered(maskNetwork(width), writer, featureWidth, padded), 1, 0);
  const wave = b.op('ConvTranspose', [b.op('Mul', [bands, mask]), filters('decoder')], { strides });
  const end = b.op('Add', [writer.frameCount(mixture), b.ints(before)]);
  return b.op('Slice', [b.reshape(wave, -1), b.ints(before), end]);
}
