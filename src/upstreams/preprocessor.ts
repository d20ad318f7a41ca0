/** Front ends as transformers' `preprocessor_config.json` describes them. */
import { SAMPLE_RATE } from '../audio/formats.ts';
import type { Checkpoint } from './checkpoints/checkpoint.ts';
import { waveform, type FrontEnd } from './front-end.ts';
import { documentSettings, missingFile, type Settings } from './settings.ts';
import { binsOf, stackedFrontEnd, whisperFrontEnd } from './spectral.ts';
import type { UpstreamOptions } from './upstream.ts';

const FILE_NAME = 'preprocessor_config.json';

export const PROCESSOR_FILE = 'processor_config.json';

/** transformers 5 saves a whole processor in one file, with the feature extractor as the section of this name. */
export function extractorSection(checkpoint: Checkpoint): string | undefined {
  const processor = documentSettings(checkpoint, PROCESSOR_FILE);
  return ['feature_extractor', 'audio_processor'].find((name) => processor?.has(name));
}

/** As in transformers, that section goes before a file of its own, which an earlier save may have left. */
export function preprocessorSettings(checkpoint: Checkpoint): Settings | undefined {
  const section = extractorSection(checkpoint);
  const settings = section
    ? documentSettings(checkpoint, PROCESSOR_FILE)?.section(section)
    : documentSettings(checkpoint, FILE_NAME);
  settings?.expect({ sampling_rate: SAMPLE_RATE });
  return settings;
}

/** For a model that takes the waveform. Asks about normalisation when neither the file nor `options` settles it. */
export function preprocessorWaveform(checkpoint: Checkpoint, options: UpstreamOptions): FrontEnd {
  const settings = preprocessorSettings(checkpoint);
  return waveform(checkpoint, options, { settings, key: 'do_normalize', epsilon: 1e-7 });
}

export function ensureWhisperMel(settings: Settings | undefined): void {
  settings?.expect({ hop_length: 160, n_fft: 400, padding_value: 0, do_normalize: false });
}

/** For a model that takes spectral features. Asks for the file when it is missing. */
export function preprocessorFeatures(checkpoint: Checkpoint): FrontEnd {
  const settings = preprocessorSettings(checkpoint);
  if (!settings) throw missingFile(checkpoint, FILE_NAME, 'which features the model takes');
  return settings.choice('feature_extractor_type', {
    WhisperFeatureExtractor() {
      ensureWhisperMel(settings);
      const frames = 100 * settings.count('chunk_length', 30);
      return whisperFrontEnd(binsOf(settings, 'feature_size', 80), frames, settings.file);
    },
    SeamlessM4TFeatureExtractor: () =>
      stackedFrontEnd(binsOf(settings, 'num_mel_bins', 80), settings.count('stride', 2), settings.file),
  })();
}
