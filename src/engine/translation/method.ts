/** SUPERB-SG's ST and XTREME-S's CoVoST 2: an attention decoder writes each clip's translation. */
import { SAMPLE_RATE } from '../../audio/formats.ts';
import { defined, groupBy } from '../../base/collections.ts';
import { InputError } from '../../base/errors.ts';
import { formatCount, listSome, plural } from '../../base/format.ts';
import { SPLITS, type Clip } from '../../datasets/manifest.ts';
import { splitClips, type SplitResult } from '../../datasets/split.ts';
import type { Decoding } from '../../heads/decoder/head.ts';
import { MOST_FRAMES } from '../../heads/decoder/network.ts';
import type { RoundedStates } from '../../heads/frame-head.ts';
import type { Tokeniser } from '../../metrics/bleu-tokenisers.ts';
import { MOST_STRATA } from '../../metrics/tally.ts';
import { labelColumnsFor } from '../../tasks/labels.ts';
import type { Task } from '../../tasks/task.ts';
import { COVOST_GROUPS, FROM_ENGLISH_CLIPS } from '../../tasks/translation.ts';
import { clipCounts, clipsOf, designOf, excerptsIn, oneSplit, type Part } from '../design.ts';
import { deviationsOf } from '../deviations.ts';
import { ROUNDED } from '../features/rounded.ts';
import { setUpFrames } from '../frames/setup.ts';
import type { Method, RunRequest } from '../method.ts';
import type { Recipe } from '../recipe.ts';
import { upToSeconds } from '../screen.ts';
import { objectiveOf, tokensFor, type Lesson } from './objective.ts';
import { languageOf, referencesOf, tokeniserFor } from './references.ts';

const OFFICIAL_SEARCH = { beam: 20, maxTokens: 400 };
const QUICK_BEAM = 5;
const MOST_BEAM = 100;
/** The protocol's filters take far less than this share of a split. */
const FILTERED_SHARE = 0.01;

/** What the head’s 6,000 frames last at FBANK’s stride. */
export const MAX_SECONDS = 60;

function decodingOf({ preset, options }: Recipe, trainTexts: string[]): Decoding {
  const asked = options?.beam;
  if (asked !== undefined && !(/^\d+$/.test(asked) && Number(asked) >= 1 && Number(asked) <= MOST_BEAM))
    throw new InputError(`options.beam: must be a whole number from 1 to ${MOST_BEAM}, not "${asked}".`);
  const beam = Number(asked ?? (preset === 'quick' ? QUICK_BEAM : OFFICIAL_SEARCH.beam));
  if (preset === 'official') return { ...OFFICIAL_SEARCH, beam, devBeam: beam };
  const longest = trainTexts.reduce((most, { length }) => Math.max(most, length), 0);
  return { beam, devBeam: 1, maxTokens: Math.ceil(1.5 * longest) };
}

/** Where a split has to be made, clips with one translation stay together: a decoder learns sentences by heart. */
function splitOf(clips: Clip[], references: Map<Clip, string>, seed: number): SplitResult {
  if (new Set(references.values()).size === references.size) {
    const labels = groupBy(clips, languageOf).size > 1 ? ['language'] : [];
    return splitClips(clips, { labels, seed });
  }
  const originals = new Map(
    clips.map((clip): [Clip, Clip] => [
      { ...clip, labels: new Map([['sentence_id', references.get(clip) ?? clip.id]]) },
      clip,
    ]),
  );
  const split = splitClips([...originals.keys()], { labels: [], seed, bySentence: true });
  const [train, dev, test] = SPLITS.map((name) =>
    split.parts[name].map((clip) => defined(originals.get(clip))),
  );
  return { ...split, parts: { train, dev, test } };
}

/** How some of CoVoST 2 differs from what the task's protocol takes of it. */
function corpusDeviations(task: Task, part: Part, target?: string) {
  const sources = new Set(part.test.map(({ clip }) => languageOf(clip) ?? ''));
  if (task.translation?.byLanguage) {
    const missing = Object.values(COVOST_GROUPS).flatMap((codes) =>
      codes.filter((code) => !sources.has(code)),
    );
    return [
      target !== 'en' && 'The translations are not known to be English.',
      missing.length > 0 &&
        `The mean lacks ${missing.length} of the 21 source languages (${listSome(missing)}).`,
    ];
  }
  const counts = clipCounts(part);
  const sizes = (of: typeof counts) => SPLITS.map((split) => formatCount(of[split])).join(' / ');
  return [
    ([...sources].join() !== 'en' || target !== 'de') && 'The data is not known to be English into German.',
    SPLITS.some((split) => Math.abs(counts[split] / FROM_ENGLISH_CLIPS[split] - 1) > FILTERED_SHARE) &&
      `The splits (train / dev / test) have ${sizes(counts)} clips, and CoVoST 2 has ${sizes(FROM_ENGLISH_CLIPS)} before filtering.`,
  ];
}

export async function translation(task: Task, request: RunRequest): Promise<Method<RoundedStates>> {
  const { upstream, manifest, recipe } = request;
  const columns = labelColumnsFor(task, manifest, recipe.label);
  const { target: asked, tokenizer = 'auto' } = recipe.options ?? {};
  const { clips, references, target, otherTargets, isCovost, ...rest } = referencesOf(task, manifest, asked);
  const { byLanguage } = defined(task.translation);
  if (byLanguage && groupBy(clips, languageOf).size > MOST_STRATA)
    throw new InputError(`${manifest.name}: its "language" column has over ${MOST_STRATA} values.`);
  const split = splitOf(clips, references, recipe.seed);
  const trainTexts = split.parts.train.map((clip) => defined(references.get(clip)));
  const usualTokeniser = tokeniserFor(trainTexts);
  const tokeniser = tokenizer === 'auto' ? usualTokeniser : (tokenizer as Tokeniser);
  const [tokens, decoding] = [tokensFor(trainTexts), decodingOf(recipe, trainTexts)];
  const lesson: Lesson = { references, tokens, decoding, tokeniser, byLanguage, hiddenTest: rest.hiddenTest };
  const heardSamples = MOST_FRAMES * upstream.card.stride;
  const { beam, devBeam, maxTokens } = decoding;
  const isQuick = recipe.preset === 'quick';

  return {
    upstream,
    manifest,
    columns,
    conditioning: { gainDb: 0 },
    reduction: ROUNDED,
    design: designOf(task, oneSplit(split), byLanguage ? ['language'] : [], recipe, rest),
    // The tokeniser is part of it, so that results whose counts differ are never paired.
    answerOf: (clip) => [references.get(clip), languageOf(clip), tokeniser, byLanguage],
    // The protocol cuts CoVoST's few long clips. A user's would lose words unseen.
    screen: isCovost ? undefined : upToSeconds(task, MAX_SECONDS),
    setUp(parts, samplesOf) {
      const cut = clipsOf(excerptsIn(parts)).filter((clip) => samplesOf(clip) > heardSamples).length;
      const setup = setUpFrames(task, request, parts, samplesOf, {
        objectiveFor: (training) => objectiveOf(lesson, training, recipe),
        settings: [tokens, decoding, isQuick],
        deviations: (main) =>
          deviationsOf(
            [
              ...(isCovost ? corpusDeviations(task, main, target) : []),
              byLanguage && !recipe.tuning && 'The upstream was frozen. XTREME-S fine-tunes the whole model.',
              isQuick && 'Dev chrF of greedy translations chose the head, not dev BLEU.',
              !byLanguage &&
                beam !== OFFICIAL_SEARCH.beam &&
                `The beam was ${beam}, not ${OFFICIAL_SEARCH.beam}.`,
              tokeniser !== '13a' && `BLEU’s tokeniser was ${tokeniser}, not 13a.`,
            ],
            [
              otherTargets > 0 &&
                `The head writes ${target} alone, which left out ${plural(otherTargets, 'clip')} with another target language.`,
              cut > 0 &&
                `As in the protocol, the head heard only the first ${heardSamples / SAMPLE_RATE} s of ${plural(cut, 'clip')}.`,
            ],
          ),
      });
      const sentences = [
        setup.protocol,
        `The chosen head writes up to ${maxTokens} characters with a beam of ${beam}${devBeam < beam ? '; other heads are scored greedily' : ''}.`,
        byLanguage
          ? 'Translations are scored as written.'
          : 'Translations keep their case, and get Moses’s punctuation and NFKC.',
      ];
      return { ...setup, protocol: sentences.join(' ') };
    },
  };
}
