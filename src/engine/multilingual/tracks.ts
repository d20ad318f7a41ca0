/** What differs between the tasks that write characters: their clips, their text, their head and their scores. */
import { SAMPLE_RATE } from '../../audio/formats.ts';
import { formatCount, listSome, plural } from '../../base/format.ts';
import type { Clip } from '../../datasets/manifest.ts';
import {
  FLEURS_LANGUAGES,
  MLS_LANGUAGES,
  VOXPOPULI_LANGUAGES,
} from '../../datasets/multilingual/languages.ts';
import type { Architecture } from '../../heads/encoders/head.ts';
import {
  FEW_SHOT,
  languageOfRun,
  ML_SUPERB_LANGUAGES,
  MONOLINGUAL_RUNS,
} from '../../tasks/ml-superb/corpus.ts';
import { encoderOf } from '../../tasks/ml-superb/training.ts';
import type { Task } from '../../tasks/task.ts';
import { lacksSpaces, TEXT_RULES, type TextRule } from '../../text/scripts.ts';
import type { RunRequest } from '../method.ts';
import { markingOf, type Marking } from './markings.ts';
import { CHARACTERS, type Heard } from './scores.ts';
import { inLanguage, languageOf, ofDataset, ofSize, withFewShots } from './selection.ts';

/** Of the data that a run ended up with. */
export interface Extent {
  languages: number;
  /** The mean for a language and dataset, leaving out few-shot languages. */
  trainMinutes: number;
}

export interface Track extends Marking {
  /** Those that the task uses. */
  clips: Clip[];
  architecture: Architecture;
  /** Absent where the head writes no text. */
  rule?: TextRule;
  /** Longer training clips are left out by the protocol. */
  trainSeconds?: number;
  apart?(clip: Clip): Heard['apart'];
  /** Whether the dataset's dev clips both choose the head and give the score. */
  scoresDev?: boolean;
  /** Says which of the dataset's clips the protocol does not use, where no option chose that. */
  unused?: string | false;
  /** Those that matter. */
  deviations(extent: Extent): (string | false)[];
}

type TrackMaker = (request: RunRequest, isOwnCorpus: boolean) => Omit<Track, 'scoring'> & Partial<Marking>;

const espnet = ({ manifest, recipe }: RunRequest) => ({
  clips: manifest.clips,
  architecture: { encoder: encoderOf(recipe.options) },
});

/** Sources count ML-SUPERB's languages in several ways, so a few fewer are still all. */
function fewerLanguages({ languages }: Extent, all: number, slack = 0): string | false {
  return languages < all - slack && `The test set has ${plural(languages, 'language')}, not ${all}.`;
}

function otherAmount({ trainMinutes }: Extent, wanted: number): string | false {
  const minutes = Number(trainMinutes.toPrecision(2));
  return (
    (trainMinutes < wanted / 2 || trainMinutes > 2 * wanted) &&
    `A language’s dataset has ${minutes} minutes of training audio, not about ${wanted}.`
  );
}

function version1Deviations({ recipe: { options = {} } }: RunRequest, extent: Extent) {
  return [
    encoderOf(options) !== 'transformer' && 'Version 1.0 has only the Transformer of two blocks.',
    otherAmount(extent, options.size === '1h' ? 60 : 10),
  ];
}

const monolingual: TrackMaker = (request, isOwnCorpus) => {
  const { manifest, recipe } = request;
  const { run, size, language: chosen } = recipe.options ?? {};
  const language = chosen ?? languageOfRun(run);
  const spoken = inLanguage(manifest, language);
  const fromSource =
    isOwnCorpus && !chosen ? ofDataset(manifest, spoken, run, MONOLINGUAL_RUNS[run]) : spoken;
  return {
    ...espnet(request),
    clips: ofSize(manifest, fromSource, size),
    rule: TEXT_RULES.monolingual,
    deviations: (extent) => [
      ...version1Deviations(request, extent),
      Boolean(chosen) && `The language, ${language}, was chosen by name, so this is none of the 13 runs.`,
      ['jpn', 'cmn'].includes(language) &&
        `The protocol turns ${language} into phones and scores those. They cannot be made here, so the head wrote characters.`,
    ],
  };
};

function multilingual(rule?: TextRule): TrackMaker {
  return (request, isOwnCorpus) => {
    const clips = ofSize(request.manifest, request.manifest.clips, request.recipe.options?.size);
    const isFewShot = (clip: Clip) => isOwnCorpus && FEW_SHOT.has(languageOf(clip));
    return {
      ...espnet(request),
      rule,
      ...withFewShots(clips),
      trainSeconds: 20,
      apart: (clip) => (isDialect(clip) ? 'dialect' : isFewShot(clip) ? 'few_shot' : undefined),
      deviations: (extent) => [
        ...version1Deviations(request, extent),
        fewerLanguages(extent, ML_SUPERB_LANGUAGES, 3),
        isChallenge(request) && 'The data is version 2.0’s.',
      ],
    };
  };
}

const isDialect = ({ labels }: Clip) => labels.get('variety') === 'dialect';
const isChallenge = ({ manifest }: RunRequest) =>
  manifest.layout === 'ml-superb' && manifest.labelColumns.includes('variety');

const version2: TrackMaker = (request, isOwnCorpus) => ({
  ...espnet(request),
  ...withFewShots(ofSize(request.manifest, request.manifest.clips, '1h')),
  rule: TEXT_RULES.challenge,
  apart: (clip) => (isDialect(clip) ? 'dialect' : undefined),
  scoresDev: isChallenge(request) && request.recipe.preset === 'official',
  deviations: (extent) => [
    fewerLanguages(extent, ML_SUPERB_LANGUAGES, 3),
    isOwnCorpus &&
      !isChallenge(request) &&
      'The data is version 1.0’s hour of each language, not the challenge’s.',
  ],
});

/** `hours` is how much of each language the protocol trains on, where that is not all. */
function xtreme(languages: readonly string[], hours?: number): TrackMaker {
  return (request, isOwnCorpus) => {
    // VoxPopuli's download has further languages, which would change the mean.
    const { clips } = request.manifest;
    const present = [...new Set(clips.map(languageOf))].filter(Boolean);
    const others = present.filter((name) => !languages.includes(name));
    const narrows = isOwnCorpus && others.length > 0 && others.length < present.length;
    return {
      ...espnet(request),
      clips: narrows ? clips.filter((clip) => !others.includes(languageOf(clip))) : clips,
      rule: isOwnCorpus ? TEXT_RULES.lowerCase : TEXT_RULES.general,
      unused: narrows && `As in the protocol, the clips in ${listSome(others.sort())} were not used.`,
      deviations: (extent) => [
        fewerLanguages(extent, languages.length),
        hours !== undefined && otherAmount(extent, 60 * hours),
        !request.recipe.tuning &&
          'The upstream was frozen. XTREME-S fine-tunes all of it, and fixes no head or schedule.',
      ],
    };
  };
}

const anyLanguage: TrackMaker = (request) => ({
  ...espnet(request),
  rule: TEXT_RULES.general,
  deviations: () => [],
});

const outOfDomain: TrackMaker = ({ manifest, recipe, upstream }, isOwnCorpus) => {
  const spoken = inLanguage(manifest, recipe.options?.language);
  const language = languageOf(spoken[0]);
  const mexican =
    isOwnCorpus && language === 'es'
      ? spoken.filter(({ labels }) => labels.get('accent') === 'mexicano')
      : [];
  return {
    clips: mexican.length > 0 ? mexican : spoken,
    architecture: {
      encoder: 'blstm',
      frameStep: Math.max(1, Math.round(SAMPLE_RATE / 50 / upstream.card.stride)),
    },
    unused:
      mexican.length > 0 &&
      mexican.length < spoken.length &&
      `As in the protocol, only rows with the accent “mexicano” were used: ${formatCount(mexican.length)} of ${formatCount(spoken.length)}.`,
    rule: TEXT_RULES.commonVoice,
    ...(lacksSpaces(language) && { scoring: { counts: [CHARACTERS] } }),
    deviations: () => [
      isOwnCorpus &&
        !['es', 'zh-CN', 'ar'].includes(language) &&
        'The protocol’s languages are es, zh-CN and ar.',
      isOwnCorpus &&
        language === 'es' &&
        mexican.length === 0 &&
        'No row has the accent “mexicano”, so all were used.',
      isOwnCorpus &&
        !/\b7\.0\b/.test(manifest.name) &&
        'The folder’s name does not show that this is release 7.0.',
    ],
  };
};

/** By task: the protocols that have rules of their own. */
const TRACKS: Partial<Record<string, TrackMaker>> = {
  'ml-mono': monolingual,
  'ml-asr': multilingual(TEXT_RULES.multilingual),
  'ml-lid': multilingual(),
  'ml-joint': multilingual(TEXT_RULES.multilingual),
  'ml-superb-2': version2,
  'fleurs-asr': xtreme(FLEURS_LANGUAGES),
  mls: xtreme([...MLS_LANGUAGES.values()], 10),
  voxpopuli: xtreme(VOXPOPULI_LANGUAGES),
  'ood-asr': outOfDomain,
};

export function trackOf({ id, corpus }: Task, request: RunRequest): Track {
  return {
    ...markingOf(id),
    ...(TRACKS[id] ?? anyLanguage)(request, request.manifest.layout === corpus?.layout),
  };
}
