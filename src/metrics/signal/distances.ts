/** Codec-SUPERB's distances between two waves of one length. The spectral ones are those of descript-audiotools. */
import { spacedEvenly, triangles } from '../../audio/filter-bank.ts';
import { slaneyEdges } from '../../audio/mel.ts';
import { remembered } from '../../audio/memo.ts';
import { framePlan, packBank, padded, tasksForFrames } from '../../audio/spectra.ts';
import { hann } from '../../audio/stft.ts';
import type { Core } from '../../tensor/core/core.ts';

const SCALES = [
  { size: 2048, bands: 150 },
  { size: 512, bands: 80 },
] as const;

const scalesAt = remembered((rate: number) =>
  SCALES.map(({ size, bands }) => ({
    bands,
    plan: framePlan(size, hann(size)),
    bank: packBank(triangles(slaneyEdges(bands, rate / 2), spacedEvenly(0, rate / 2, size / 2 + 1), 'area')),
  })),
);

/** Both come of the same transforms, on a core on WASM. NaN for waves of up to 1,024 samples, which cannot be mirrored. */
export function spectralDistances(
  core: Core,
  reference: Float32Array,
  estimate: Float32Array,
  rate: number,
): { stft: number; mel: number } {
  const margin = SCALES[0].size / 2;
  if (reference.length <= margin) return { stft: NaN, mel: NaN };
  return core.tidy(() => {
    const waves = [reference, estimate].map((wave) =>
      padded(core, wave, margin, margin)
        .write(wave.slice(1, margin + 1).reverse())
        .write(wave.slice(-margin - 1, -1).reverse(), margin + wave.length),
    );
    const distances = { stft: 0, mel: 0 };
    for (const { plan, bank, bands } of scalesAt(rate)) {
      const { size } = plan;
      const hop = size / 4;
      const frames = 1 + Math.floor(reference.length / hop);
      const sums = core.empty(Math.ceil(frames / 4), 2);
      const [first, second] = waves.map((wave) => wave.at(margin - size / 2));
      const tables = [core.from(plan.table).address, size, core.from(bank).address, bands] as const;
      const tasks = tasksForFrames(core, frames, plan);
      core.run('spectralDistances', tasks, sums.address, first, second, frames, hop, ...tables);
      sums.read().forEach((sum, at) => (distances[at % 2 ? 'mel' : 'stft'] += sum / frames));
    }
    return distances;
  });
}

/** The mean absolute difference of the samples. */
export function waveformDistance(reference: Float32Array, estimate: Float32Array): number {
  let total = 0;
  for (let i = 0; i < reference.length; i++) total += Math.abs(reference[i] - estimate[i]);
  return total / reference.length;
}
