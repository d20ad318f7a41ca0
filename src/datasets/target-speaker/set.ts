/** A dataset as trials: on its own mixtures, or on mixtures of its clips. */
import { fileError } from '../../base/errors.ts';
import { compareText, type FileSet, type InputFile } from '../../base/files.ts';
import { plural } from '../../base/format.ts';
import type { Job } from '../../base/job.ts';
import { preferring } from '../../base/collections.ts';
import type { BadClip, Clip, Manifest } from '../manifest.ts';
import { describeKind } from '../mixing/librimix.ts';
import type { MixMode } from '../mixing/mix.ts';
import { rememberingLast } from '../mixing/remember.ts';
import { mixSpeakers } from '../mixtures.ts';
import { withSpeakers } from '../sourced.ts';
import { readTranscripts } from './lists.ts';
import { drawTrials, listedTrials } from './trials.ts';

export interface TrialOptions {
  /** Libri2Mix's two clean forms, or as SparseLibriMix: noisy, and overlapping only in part. */
  form: MixMode | 'sparse';
  needs: 'sources' | 'turns' | 'transcription';
  seed: number;
  perClip: number;
  noise?: FileSet;
}

export interface TrialSet {
  manifest: Manifest;
  rule: string;
  /** Whether the mixtures are the dataset's own. */
  given: boolean;
  leftOut: BadClip[];
  /** How an official corpus is not in the form that the protocol takes. */
  departures: string[];
}

interface Mixed {
  mixtures: Manifest & { rule: string; given: boolean };
  /** Of the mixtures, where it is known. */
  kind?: { mode?: MixMode; noisy: boolean };
}

async function mixturesOf(given: Manifest, options: TrialOptions, job: Job): Promise<Mixed> {
  const { form, needs, noise, perClip } = options;
  const mode = form === 'min' ? 'min' : 'max';
  const { libri2Mix } = given;
  if (!libri2Mix && !given.clips.some(({ sources }) => sources)) {
    const { manifest, opening } = withSpeakers(given);
    const mixtures = await mixSpeakers(manifest, { ...options, mode, staggered: form === 'sparse' }, job);
    return {
      mixtures: { ...mixtures, rule: opening + mixtures.rule },
      kind: { mode, noisy: noise !== undefined },
    };
  }
  if (noise || perClip > 1)
    throw fileError(
      given.name,
      `it is mixed already, so it takes no ${noise ? 'noise' : '"mixtures" option'}.`,
    );
  if (libri2Mix && needs !== 'turns') {
    const kinds = preferring(libri2Mix, (kind) => kind.mode === mode);
    const mixtures = await mixSpeakers(
      { ...given, libri2Mix: preferring(kinds, ({ noisy }) => noisy === (form === 'sparse')) },
      { ...options, mode },
      job,
    );
    return { mixtures, kind: mixtures.libri2Mix?.[0] };
  }
  return { mixtures: { ...given, rule: 'The dataset’s own mixtures are used.', given: true } };
}

/** Lists for other forms of the corpus may lie beside those that are wanted. */
function listsFor(all: InputFile[], { layout }: Manifest, mode: MixMode | undefined): InputFile[] {
  // Only Libri2Mix has modes.
  const lists = all.filter(({ path }) => layout !== 'sparselibrimix' || !/(^|\/)(min|max)\//.test(path));
  const other = mode === 'min' ? /(^|\/)max\// : /(^|\/)min\//;
  return [other, /(^|\/)wav8(k|000)\//, /train-360|sparse_3/].reduce(
    (some, unwanted) => preferring(some, ({ path }) => !unwanted.test(path)),
    lists,
  );
}

async function withTranscripts({ name, trialLists }: Manifest, trials: Clip[]): Promise<Clip[]> {
  if (trials.some(({ labels }) => labels.has('transcription'))) return trials;
  const texts = await readTranscripts(trialLists?.transcripts ?? []);
  if (texts.size === 0) {
    const remedy = trialLists
      ? 'Put LibriSpeech, or just its .trans.txt files, in the same folder.'
      : 'Add a "transcription" column.';
    throw fileError(name, `it does not say what is spoken. ${remedy}`);
  }
  return trials.map((trial) => {
    const text = texts.get(trial.utterances?.[0].id ?? '');
    return text ? { ...trial, labels: new Map([...trial.labels, ['transcription', text]]) } : trial;
  });
}

async function makeSet(given: Manifest, options: TrialOptions, job: Job): Promise<TrialSet> {
  const { name, trialLists } = given;
  const { form, needs, seed } = options;
  const { mixtures, kind } = await mixturesOf(given, options, job);
  const lists = listsFor(trialLists?.enrolments ?? [], given, kind?.mode);
  const listed = await listedTrials(mixtures.clips, lists, trialLists?.audio ?? [], job);
  const unknown = listed.unlisted.find(
    ({ utterances, sources }) => !sources || !utterances?.every(({ speaker }) => speaker),
  );
  if (unknown)
    throw fileError(
      name,
      `it does not give the sources of ${unknown.id}, or who speaks in them. Add a mixture2enrollment.csv, or give clips of single speakers to mix.`,
    );
  const drawn = drawTrials(
    listed.unlisted,
    mixtures.clips === given.clips || given.libri2Mix ? [] : given.clips,
    seed,
  );
  const trials = [...listed.clips, ...drawn.clips].sort((a, b) => compareText(a.id, b.id));
  const [badClips, leftOut] = [
    [...mixtures.badClips, ...listed.badClips],
    [...listed.leftOut, ...drawn.leftOut],
  ];
  if (trials.length === 0)
    throw fileError(name, `no trial can be made of it. ${[...badClips, ...leftOut].at(0)?.reason ?? ''}`);

  const isNarrow = /\/wav8(k|000)\//.test(`/${name}/${trials[0].audio.path}`);
  const isOther =
    form === 'sparse'
      ? trials[0].audio.path.includes('mix_clean/')
      : kind && (kind.mode !== form || kind.noisy);
  const drawing =
    'Each speaker of a mixture gives a trial, enrolled with another of their utterances in that split.';
  const rule = [
    mixtures.rule,
    listed.clips.length > 0 && 'Trials follow the enrolment lists.',
    drawn.clips.length > 0 && drawing,
  ];
  return {
    manifest: {
      name,
      layout: mixtures.layout,
      description: `${plural(trials.length, 'trial')}, each a mixture and an enrolment, from: ${given.description}`,
      clips: needs === 'transcription' ? await withTranscripts(given, trials) : trials,
      labelColumns: needs === 'transcription' ? ['transcription'] : [],
      badClips,
      notes: mixtures.notes,
    },
    rule: rule.filter(Boolean).join(' '),
    given: mixtures.given,
    leftOut,
    departures: [
      isOther &&
        `The mixtures are ${describeKind(kind ?? { noisy: false })}. The protocol’s are ${describeKind(form === 'sparse' ? { noisy: true } : { mode: form, noisy: false })}.`,
      isNarrow && 'The mixtures are at 8 kHz, not 16 kHz.',
      drawn.clips.length > 0 &&
        `We drew the enrolments of ${plural(drawn.clips.length, 'trial')}, for which there is no mixture2enrollment.csv.`,
    ].flatMap((departure) => (mixtures.given && departure ? departure : [])),
  };
}

/** The trials of the trials are themselves. */
export const trialSet = rememberingLast(makeSet, ({ manifest }) => manifest);
