/** Mixtures of two speakers, each with its clean sources and the times at which each talks. */
import { loadAudio, SAMPLE_RATE } from '../audio/decode.ts';
import { isAudioPath } from '../audio/formats.ts';
import { meanSquare } from '../audio/stress/mix.ts';
import { defined, range } from '../base/collections.ts';
import { fileError, InputError, isBadInput } from '../base/errors.ts';
import { compareText, type FileSet, type InputFile } from '../base/files.ts';
import { plural } from '../base/format.ts';
import { Stage, type Job } from '../base/job.ts';
import { Random } from '../base/random.ts';
import { shuffledClips } from './hold-out.ts';
import { stemOf } from './lines.ts';
import { SPLITS, type BadClip, type Clip, type Manifest } from './manifest.ts';
import { describeKind, followRecipes, whyNoTurns } from './mixing/librimix.ts';
import { mixtureFiles, utteranceOf, type MixMode } from './mixing/mix.ts';
import { noiseFiles, splitNoise } from './mixing/noise.ts';
import { splitSources } from './mixing/sources.ts';
import { findSpeech, SPEECH_RULE, type Speech } from './mixing/speech-times.ts';
import { sortedTurns } from './rttm.ts';
import { speakersOf, strangers } from './voices.ts';

export interface MixOptions {
  seed: number;
  noise?: FileSet;
  /** In how many mixtures each clip is the first speaker. 1 unless given. */
  perClip?: number;
  /**
   * As in LibriMix, both start together, and no speaker is in two splits. Without it they are conversations: the
   * second starts later, and a dataset that has turns of its own is not mixed.
   */
  mode?: MixMode;
  /** With a mode too, the second starts later. */
  staggered?: boolean;
}

/** `given` when nothing was drawn by us: the dataset's own conversations, or LibriMix's recipes. */
export type Mixtures = Manifest & { rule: string; given: boolean };

const MOST_PER_CLIP = 100;
/** LibriMix's ranges of loudness, here as RMS in decibels below full scale. */
const SPEECH_LEVELS = [-33, -25];
const NOISE_LEVELS = [-38, -30];
const OFFSET_STEP_SAMPLES = SAMPLE_RATE / 100;

export async function mixSpeakers(manifest: Manifest, options: MixOptions, job: Job = {}): Promise<Mixtures> {
  const { name, libriMix, libri2Mix } = manifest;
  const recordings = manifest.clips.some(({ turns }) => turns) ? manifest.clips : manifest.recordings;
  const { seed, perClip = 1, mode, staggered = !mode } = options;
  const made = (layout: string, clips: Clip[], badClips: BadClip[], rule: string, given: boolean) => ({
    name,
    layout,
    description: rule,
    clips: clips.toSorted((a, b) => compareText(a.id, b.id)),
    labelColumns: [],
    badClips: [...manifest.badClips, ...badClips],
    notes: manifest.notes,
    rule,
    given,
  });
  if (libri2Mix && mode) {
    const faults = (kind: (typeof libri2Mix)[number]) => 2 * Number(kind.mode !== mode) + Number(kind.noisy);
    const [{ clips, badClips, ...kind }] = libri2Mix.toSorted((a, b) => faults(a) - faults(b));
    const rule = `Libri2Mix's own mixtures are used: ${describeKind(kind)}.`;
    return {
      ...made('libri2mix', clips, [], rule, true),
      badClips,
      libri2Mix: [{ ...kind, clips, badClips }],
    };
  }
  if (libri2Mix && !recordings) throw whyNoTurns(name, libri2Mix);
  if (recordings && !mode) {
    return made(manifest.layout, recordings, [], "The dataset's whole recordings and turns are used.", true);
  }
  const noise = options.noise && noiseFiles(options.noise);
  if (libriMix) {
    const { clips, badClips } = await followRecipes(
      manifest.clips,
      {
        ...libriMix,
        noise: noise ?? (mode ? undefined : libriMix.noise),
      },
      mode,
    );
    return made(
      'libri2mix',
      clips,
      badClips,
      `Mixtures follow LibriMix's recipes${mode ? `: ${describeKind({ mode, noisy: noise !== undefined })}` : ' and speech times'}.`,
      true,
    );
  }
  if (!Number.isInteger(perClip) || perClip < 1 || perClip > MOST_PER_CLIP) {
    throw new InputError(
      `Mixtures per clip must be a whole number from 1 to ${MOST_PER_CLIP}, not ${perClip}.`,
    );
  }

  const sources = splitSources(manifest, seed, mode !== undefined);
  const noises = noise && splitNoise(noise, seed);
  const { speech, badClips } = await listen(Object.values(sources.parts).flat(), job);
  const clips = new Map<string, Clip>();
  for (const split of SPLITS) {
    const random = new Random('mixtures', split, seed);
    const pool = shuffledClips(sources.parts[split], 'mixtures', seed).filter((clip) => speech.has(clip));
    if (speakersOf(pool).size < 2) {
      throw new InputError(
        `The ${split} split of ${name} has under two speakers whose clips can be used. ${badClips.at(0)?.reason ?? ''}`,
      );
    }
    const partnerOf = strangers(pool, (clip) => clip.speaker, random);
    for (const at of range(perClip * pool.length)) {
      const first = pool[at % pool.length];
      const pair = [first, defined(partnerOf(first))];
      const stem = pair.map(({ id }) => (isAudioPath(id) ? stemOf(id) : id)).join('_');
      const id = clips.has(stem) ? `${stem}_${clips.size}` : stem;
      const background = noises?.parts[split][random.below(noises.parts[split].length)];
      clips.set(id, { ...drawMixture(id, pair, speech, background, random, { mode, staggered }), split });
    }
  }
  const sentences = [
    `${plural(clips.size, 'mixture')} of two speakers are made with seed ${seed}, each from clips of one split.`,
    sources.rule,
    !staggered
      ? `Both start together, and a mixture is as long as its ${mode === 'min' ? 'shorter' : 'longer'} clip.`
      : `The second speaker starts at a random time within the first clip, where LibriMix starts both together. ${SPEECH_RULE}`,
    noises?.rule ?? 'No noise is added.',
  ];
  return made('mixtures', [...clips.values()], badClips, sentences.join(' '), false);
}

async function listen(clips: Clip[], job: Job) {
  const stage = new Stage(job, 'Finding the speech to mix', clips.length, 'clips');
  const speech = new Map<Clip, Speech>();
  const badClips: BadClip[] = [];
  // By path, so that the parts of one recording follow each other.
  for (const clip of clips.sort((a, b) => compareText(a.audio.path, b.audio.path))) {
    try {
      const found = findSpeech(await loadAudio(clip.audio));
      if (found.spans.length === 0) throw fileError(clip.audio.path, 'it holds no speech to mix.');
      speech.set(clip, found);
    } catch (error) {
      if (!isBadInput(error)) throw error;
      badClips.push({ id: clip.id, reason: error.message });
    }
    await stage.advance();
  }
  return { speech, badClips };
}

function drawMixture(
  id: string,
  pair: Clip[],
  speech: Map<Clip, Speech>,
  noise: InputFile | undefined,
  random: Random,
  { mode, staggered }: Pick<MixOptions, 'mode' | 'staggered'>,
): Clip {
  const drawLevel = ([least, most]: number[]) => 10 ** ((least + (most - least) * random.next()) / 20);
  const heard = pair.map((clip) => defined(speech.get(clip)));
  const offsets = [
    0,
    staggered ? OFFSET_STEP_SAMPLES * random.below(heard[0].samples / OFFSET_STEP_SAMPLES) : 0,
  ];
  const voices = pair.map(({ audio }, at) => ({
    audio,
    gain: drawLevel(SPEECH_LEVELS) / Math.sqrt(heard[at].power),
    offsetSamples: offsets[at],
  }));
  const noiseLevel = drawLevel(NOISE_LEVELS);
  const gainFor = (wave: Float32Array) => noiseLevel / (Math.sqrt(meanSquare(wave)) || 1);
  const turns = pair.flatMap((clip, at) => {
    const shifted = (seconds: number) => Math.round(seconds * SAMPLE_RATE + offsets[at]) / SAMPLE_RATE;
    const speaker = defined(clip.speaker);
    return heard[at].spans.map(({ start, end }) => ({ speaker, start: shifted(start), end: shifted(end) }));
  });
  const samples = Math[mode ?? 'max'](heard[0].samples, offsets[1] + heard[1].samples);
  const seconds = samples / SAMPLE_RATE;
  return {
    id,
    ...mixtureFiles(id, samples, voices, noise && { audio: noise, gainFor }, mode),
    utterances: pair.map(utteranceOf),
    labels: new Map(),
    turns: sortedTurns(
      turns
        .filter(({ start }) => start < seconds)
        .map((turn) => ({ ...turn, end: Math.min(turn.end, seconds) })),
    ),
  };
}
