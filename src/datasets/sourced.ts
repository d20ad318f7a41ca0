/** Clips with their clean sources, for separation and enhancement: the dataset's own, or mixed from its clips. */
import { defined, groupBy } from '../base/collections.ts';
import { fileError, InputError } from '../base/errors.ts';
import type { FileSet } from '../base/files.ts';
import { plural } from '../base/format.ts';
import type { Job } from '../base/job.ts';
import { SPLITS, type Clip, type Manifest } from './manifest.ts';
import { describeKind } from './mixing/librimix.ts';
import { addNoise } from './mixing/noisy.ts';
import { rememberingLast } from './mixing/remember.ts';
import { mixSpeakers } from './mixtures.ts';
import { splitClips, type SplitResult } from './split.ts';

export interface SetOptions {
  /** 2 for separation, 1 for enhancement. */
  sources: number;
  seed: number;
  perClip: number;
  noise?: FileSet;
}

export interface SourcedSet extends SplitResult {
  manifest: Manifest;
  /** How an official corpus is not in the form that the protocol takes. */
  departure?: string;
}

export function withSpeakers(manifest: Manifest): { manifest: Manifest; opening: string } {
  if (manifest.layout !== 'class-folders') return { manifest, opening: '' };
  const clips = manifest.clips.map((clip) => ({ ...clip, speaker: clip.labels.get('label') }));
  return { manifest: { ...manifest, clips }, opening: 'Each folder is taken to be one speaker. ' };
}

/** Where speakers are not known, clips that share a reference still stay together. */
function splitOwn(clips: Clip[], seed: number): SplitResult {
  const referenceOf = ({ sources }: Clip) => defined(sources)[0].path;
  const options = { labels: [], seed };
  const groups = groupBy(clips, referenceOf);
  if (groups.size === clips.length || clips.some(({ speaker, split }) => speaker ?? split))
    return splitClips(clips, options);
  const { parts, rule } = splitClips(
    [...groups.values()].map(([first]) => first),
    options,
  );
  const [train, dev, test] = SPLITS.map((split) =>
    parts[split].flatMap((first) => defined(groups.get(referenceOf(first)))),
  );
  return {
    parts: { train, dev, test },
    rule: `${rule} Clips with one reference stay together.`,
    given: false,
  };
}

function ownSet(manifest: Manifest, { sources, seed }: SetOptions): SourcedSet {
  const countOf = (clip: Clip) => clip.sources?.length ?? 0;
  const clips = manifest.clips.filter((clip) => countOf(clip) === sources);
  const needs = `${sources > 1 ? 'separation' : 'enhancement'} takes ${sources}`;
  const causeOf = (clip: Clip) =>
    `${clip.id}: it has ${plural(countOf(clip), 'clean source')}, and ${needs}.`;
  if (clips.length === 0) throw new InputError(causeOf(manifest.clips[0]));
  const others = manifest.clips.filter((clip) => countOf(clip) !== sources);
  const badClips = [...manifest.badClips, ...others.map((clip) => ({ id: clip.id, reason: causeOf(clip) }))];
  return { manifest: { ...manifest, clips, badClips }, ...splitOwn(clips, seed) };
}

async function twoSpeakers(given: Manifest, options: SetOptions, job: Job): Promise<SourcedSet> {
  const mixtures = await mixSpeakers(given, { ...options, mode: 'min' }, job);
  const clips = mixtures.clips.map((clip) => ({ ...clip, speaker: clip.utterances?.[0].speaker }));
  if (clips.length === 0)
    throw fileError(given.name, `no mixture has its sources. ${mixtures.badClips[0].reason}`);
  const split = splitClips(clips, { labels: [], seed: options.seed });
  const kind = mixtures.libri2Mix?.[0] ?? { mode: 'min', noisy: options.noise !== undefined };
  const isNarrow = `/${given.name}/${clips[0].audio.path}`.includes('/wav8k/');
  const departs = mixtures.given && (kind.mode !== 'min' || kind.noisy || isNarrow);
  return {
    manifest: { ...mixtures, clips },
    parts: split.parts,
    rule: split.given ? mixtures.rule : `${mixtures.rule} ${split.rule}`,
    given: split.given && mixtures.given,
    departure: departs
      ? `The mixtures are ${describeKind(kind)}${isNarrow ? ', at 8 kHz' : ''}. The protocol’s are in a folder "wav16k/min", without noise.`
      : undefined,
  };
}

async function makeSet(given: Manifest, options: SetOptions, job: Job): Promise<SourcedSet> {
  const isMixed = given.libri2Mix !== undefined || given.clips.some((clip) => clip.sources);
  if (isMixed && (options.noise || options.perClip > 1))
    throw fileError(
      given.name,
      `it is mixed already, so it takes no ${options.noise ? 'noise' : '"mixtures" option'}.`,
    );
  if (isMixed && !(given.libri2Mix && options.sources > 1)) return ownSet(given, options);
  const { manifest, opening } = withSpeakers(given);
  if (options.sources > 1) {
    const set = await twoSpeakers(manifest, options, job);
    return { ...set, rule: opening + set.rule };
  }
  const { parts, rule } = addNoise(manifest, options);
  const clips = SPLITS.flatMap((split) => parts[split]);
  const description = `${plural(clips.length, 'noisy clip')}, made from ${given.name}.`;
  return {
    manifest: { ...manifest, layout: 'mixtures', description, clips },
    parts,
    rule: opening + rule,
    given: false,
  };
}

export const sourcedSet = rememberingLast(makeSet);
