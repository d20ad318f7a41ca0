/** Applies conditions to a test set. What a clip gets depends only on the seed and its id, and is the same at each level. */
import { loadAudio } from '../../audio/decode.ts';
import { remembered } from '../../audio/memo.ts';
import { addAtRatio, meanSquare, stretchOf, withinFullScale } from '../../audio/stress/mix.ts';
import { makeNoise } from '../../audio/stress/noise.ts';
import { reverberate } from '../../audio/stress/room.ts';
import { telephoneBand } from '../../audio/stress/telephone.ts';
import { groupBy } from '../../base/collections.ts';
import { fileError, isBadInput } from '../../base/errors.ts';
import type { FileSet, InputFile } from '../../base/files.ts';
import { sha256 } from '../../base/hash.ts';
import { Random } from '../../base/random.ts';
import { noiseFiles } from '../../datasets/mixing/noise.ts';
import type { Samples } from '../features/windows.ts';
import { conditionsOf, type Condition, type StressSettings } from './conditions.ts';
import type { Curve } from './curve.ts';
import type { Sound, TestSet } from './test-set.ts';

const MOST_DRAWS = 20;
/** A mean square 100 dB below full scale. */
const SILENT = 1e-10;
const HASHED_FILES = 64;
const HASHED_BYTES = 4096;

interface Noise {
  name: string;
  hash: string;
  draw(random: Random): Promise<Samples>;
}

/** The hash covers every file's name and size, and a little from the middle of some. */
async function recordedNoise(set: FileSet): Promise<Noise> {
  const files = noiseFiles({ ...set, files: set.files.filter(({ path }) => (set.chosen ?? path) === path) });
  const stride = Math.ceil(files.length / HASHED_FILES);
  const marks = files.map(async ({ path, size, read }, at) => {
    const middle = Math.floor(size / 2);
    return [path, size, at % stride ? '' : await sha256(await read(middle, middle + HASHED_BYTES))];
  });
  const load = remembered((file: InputFile) => loadAudio(file, { firstChannel: true }));
  return {
    name: set.name,
    hash: await sha256(JSON.stringify(await Promise.all(marks))),
    draw: (random) => load(files[random.below(files.length)]),
  };
}

function madeNoise({ madeNoise: colour, seed }: StressSettings): Noise {
  let wave: Samples | undefined;
  return {
    name: colour,
    hash: colour,
    draw: async () => (wave ??= makeNoise(colour, new Random('noise', seed))),
  };
}

/** Clips by speaker. Where fewer than all have one, the others are left out; where none has, each is its own. */
function voicesIn(pool: Sound[]): Sound[][] {
  const known = pool.filter(({ speaker }) => speaker !== undefined);
  return known.length > 0 ? [...groupBy(known, ({ speaker }) => speaker).values()] : pool.map((one) => [one]);
}

export class Degrader {
  /** Those of the settings that this test set allows. */
  readonly conditions: Condition[];
  readonly notes: string[];
  readonly facts: Curve['degradation'];
  private readonly voices: Sound[][];

  static async open(test: TestSet, settings: StressSettings, recordings?: FileSet): Promise<Degrader> {
    return new Degrader(test, settings, recordings ? await recordedNoise(recordings) : madeNoise(settings));
  }

  private constructor(
    private readonly test: TestSet,
    settings: StressSettings,
    private readonly noise: Noise,
  ) {
    const { seed, overlapPercent, overlapsDb } = settings;
    const pools = test.pools.map(voicesIn);
    const at = pools.findIndex((voices) => voices.length > 1);
    this.voices = pools[at] ?? [];
    this.conditions = conditionsOf(at < 0 ? { ...settings, overlapsDb: [] } : settings);
    if (this.conditions.length < 2)
      throw fileError(test.name, 'it has one speaker, so no other can overlap.');
    this.facts = { seed, noise: noise.name, noiseHash: noise.hash, overlapPercent };
    this.notes = [
      at < 0 && `${test.name} has one speaker, so no other can overlap.`,
      at > 0 && 'The test set has one speaker, so the second comes from the rest of the dataset.',
      at >= 0 &&
        this.voices[0][0].speaker === undefined &&
        'Speakers are not known, so the second speaker is another clip, which may be of the same person.',
    ].filter((note): note is string => note !== false && overlapsDb.length > 0);
  }

  /** Each clip keeps its length. */
  async hear(sound: Sound, condition: Condition): Promise<Samples[]> {
    const clips = await sound.load();
    if (condition.kind === 'clean') return clips;
    const degraded = clips.map((clip, at) =>
      this.degrade(clip, sound, condition, new Random(condition.kind, this.facts.seed, sound.id, at)),
    );
    return (await Promise.all(degraded)).map(withinFullScale);
  }

  private async degrade(clip: Samples, sound: Sound, condition: Condition, random: Random): Promise<Samples> {
    if (!('level' in condition)) return telephoneBand(clip);
    const { kind, level } = condition;
    if (kind === 'reverb') return reverberate(clip, level, random);
    const length =
      kind === 'noise' ? clip.length : Math.ceil((clip.length * this.facts.overlapPercent) / 100);
    for (let draw = 0; draw < MOST_DRAWS; draw++) {
      const source = await (kind === 'noise' ? this.noise.draw(random) : this.otherVoice(sound, random));
      const other = source && source.length > 0 ? stretchOf(source, length, random.next()) : undefined;
      if (other && meanSquare(other) > SILENT)
        return addAtRatio(clip, other, level, random.below(clip.length - length + 1));
    }
    const name = kind === 'noise' ? this.noise.name : this.test.name;
    throw fileError(name, `only silence was found in it to add to ${sound.id}.`);
  }

  /** Undefined for a clip that cannot be read: it need not be in the sample, and so is no reason to stop. */
  private async otherVoice({ id, speaker }: Sound, random: Random): Promise<Samples | undefined> {
    const { voices } = this;
    const isOwn = ([one]: Sound[]) => (one.speaker === undefined ? one.id === id : one.speaker === speaker);
    let voice: Sound[];
    do voice = voices[random.below(voices.length)];
    while (isOwn(voice));
    try {
      return (await voice[random.below(voice.length)].load()).at(0);
    } catch (error) {
      if (isBadInput(error)) return undefined;
      throw error;
    }
  }
}
