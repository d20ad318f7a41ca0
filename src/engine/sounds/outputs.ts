/** The output audio of a whole test set, with its references. It passes through memory one clip at a time. */
import { encodeWav } from '../../audio/encode-wav.ts';
import { SAMPLE_RATE } from '../../audio/formats.ts';
import { withinFullScale, type Wave } from '../../audio/stress/mix.ts';
import { InputError } from '../../base/errors.ts';
import { Stage, type Job } from '../../base/job.ts';
import { deleteUnder } from '../../store/pieces.ts';
import { encodeJson } from '../../store/record.ts';
import { StorageFull, type Bytes, type Store } from '../../store/store.ts';
import type { Frames } from '../../tensor/frames.ts';
import type { Excerpt } from '../features/excerpt.ts';
import type { Deliver } from '../frames/objective.ts';
import type { SoundsDetails } from './details.ts';
import type { Result } from '../result.ts';
import { storeSound } from '../stored-sound.ts';

const EXAMPLE_SECONDS = 5;
const FORMAT_VERSION = 1;
const FOLDERS = ['output', 'reference'] as const;

/** At 16 kHz. */
export interface ClipSounds {
  /** By label: "Mixture", "Enrolment". */
  inputs: Record<string, Wave>;
  /** One for each of the clip's files. */
  pairs: Record<(typeof FOLDERS)[number], Wave>[];
}

const keyOf = (id: string, ...parts: (string | number)[]) => [id, 'sounds', ...parts].join('/');
/** Written last. */
const wholeKey = (id: string) => keyOf(id, 'whole');

/** What storing the outputs of so many samples takes. */
export const outputBytes = (samples: number) => 2 * FOLDERS.length * samples;

export async function hasOutputs(store: Store, id: string): Promise<boolean> {
  return (await store.get('heads', [wholeKey(id)]))[0] !== undefined;
}

/** By the clip's place in the test set, best first. With few clips places coincide, and the later name holds. */
function placesOf(scores: readonly number[], lowerIsBetter: boolean): Map<number, string> {
  const order = [...scores.keys()].sort((a, b) => (lowerIsBetter ? 1 : -1) * (scores[a] - scores[b]));
  return new Map([
    [order[0], 'Best'],
    [order[order.length >> 1], 'Median'],
    [order[order.length - 1], 'Worst'],
  ]);
}

function exampleSounds({ inputs, pairs }: ClipSounds): SoundsDetails['examples'][number]['sounds'] {
  const paired = pairs.flatMap(({ output, reference }, at): [string, Wave][] => {
    const number = pairs.length > 1 ? ` ${at + 1}` : '';
    return [
      [`Output${number}`, output],
      [`Reference${number}`, reference],
    ];
  });
  return [...Object.entries(inputs), ...paired].map(([label, wave]) => ({
    label,
    sound: storeSound(withinFullScale(wave.subarray(0, EXAMPLE_SECONDS * SAMPLE_RATE))),
  }));
}

/** An objective's `deliver`, for a conclusion from `concludeSounds`: stores every output, and adds the examples. */
export function deliverSounds(soundsOf: (output: Frames, excerpt: Excerpt) => Promise<ClipSounds>): Deliver {
  return async (conclusion, replay, { id, platform: { store } }) => {
    const { details, metrics, predictions, notes } = conclusion;
    if (details.kind !== 'sounds') throw new Error('These details hold no sounds.');
    const [[metric, { lowerIsBetter }]] = Object.entries(metrics);
    const places = placesOf(details.scores[metric], lowerIsBetter);
    const examples = new Map<number, SoundsDetails['examples'][number]>();
    const state = { isFull: false };
    const put = async (entries: [string, Bytes][]) => {
      try {
        if (!state.isFull) await store.put('heads', entries);
      } catch (error) {
        if (!(error instanceof StorageFull)) throw error;
        state.isFull = true;
      }
    };
    try {
      await replay('Writing the output audio', async (output, excerpt, clip) => {
        const sounds = await soundsOf(output, excerpt);
        const place = places.get(clip);
        if (place) examples.set(clip, { id: predictions[clip].id, place, sounds: exampleSounds(sounds) });
        await put(
          sounds.pairs.flatMap((pair, at) =>
            FOLDERS.map((folder): [string, Bytes] => [
              keyOf(id, `${clip}-${at}-${folder}`),
              encodeWav(withinFullScale(pair[folder])),
            ]),
          ),
        );
      });
      await put([[wholeKey(id), encodeJson({ version: FORMAT_VERSION })]]);
    } finally {
      if (!(await hasOutputs(store, id))) await deleteUnder(store, 'heads', keyOf(id));
    }
    const lost =
      'Storage is full, so the output audio was not kept. Free some space and run again to get it.';
    return {
      details: { ...details, examples: [...places.keys()].flatMap((clip) => examples.get(clip) ?? []) },
      notes: state.isFull ? [lost, ...notes] : notes,
    };
  };
}

/** `output/<name>` and `reference/<name>` for each name among the predictions, as 16-bit WAV files. */
export async function* outputFiles(
  store: Store,
  { id, predictions }: Pick<Result, 'id' | 'predictions'>,
  job: Job,
): AsyncGenerator<{ path: string; content: Bytes }> {
  const stage = new Stage(job, 'Saving the output audio', predictions.length, 'clips');
  for (const [clip, { predicted }] of predictions.entries()) {
    for (const [at, name] of predicted.entries()) {
      for (const folder of FOLDERS) {
        const [bytes] = await store.get('heads', [keyOf(id, `${clip}-${at}-${folder}`)]);
        if (!bytes) throw new InputError('This result’s output audio is not stored here. Run it again.');
        yield { path: `${folder}/${name}`, content: bytes };
      }
    }
    await stage.advance();
  }
}
