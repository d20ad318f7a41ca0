/** ML-SUPERB, XTREME-S's recognition and out-of-domain ASR: a head under CTC writes each clip's language or characters. */
import { SAMPLE_RATE } from '../../audio/formats.ts';
import { groupBy, sum } from '../../base/collections.ts';
import { InputError } from '../../base/errors.ts';
import { formatCount, plural } from '../../base/format.ts';
import type { BadClip, Clip } from '../../datasets/manifest.ts';
import { splitClips } from '../../datasets/split.ts';
import { framesOut } from '../../heads/encoders/head.ts';
import type { RoundedStates } from '../../heads/frame-head.ts';
import { labelColumnsFor } from '../../tasks/labels.ts';
import type { Task } from '../../tasks/task.ts';
import { Alphabet, type Writing } from '../../text/alphabet.ts';
import { NO_WORDS, transcriptionOf } from '../../text/transcriber.ts';
import { designOf, oneSplit, usableClips, type Part } from '../design.ts';
import { deviationsOf } from '../deviations.ts';
import type { SamplesOf } from '../features/excerpt.ts';
import { ROUNDED } from '../features/rounded.ts';
import { eased } from '../frames/eased.ts';
import { setUpFrames } from '../frames/setup.ts';
import type { Method, RunRequest } from '../method.ts';
import { lengthFault, screen } from '../screen.ts';
import { isEased, NO_LANGUAGE, objectiveOf, targetOf, type Lesson } from './objective.ts';
import { languageOf } from './selection.ts';
import { trackOf, type Extent, type Track } from './tracks.ts';

/** Attention's memory grows with the square of a clip's length, and CTC's with its length times its text's. */
export const MAX_SECONDS = 60;
const MOST_CHARACTERS = 5000;

/** What each clip is to be written as. A text that the protocol's rule empties is left out, and is no fault. */
function writingsOf(task: Task, { manifest }: RunRequest, { clips: chosen, rule, tag }: Track) {
  const isLabelled = ({ labels }: Clip) => labels.has(rule ? 'transcription' : 'language');
  const needsLanguage = tag !== undefined || chosen.some(languageOf);
  // The published corpora have rows without text.
  const needsText = rule && manifest.layout !== task.corpus?.layout;
  const { clips, badClips, hiddenTest } = usableClips({ ...manifest, clips: chosen }, isLabelled, (clip) => {
    if (needsLanguage && !languageOf(clip)) return 'it has no language.';
    if (rule && transcriptionOf(clip).length > MOST_CHARACTERS)
      return `its transcription has over ${formatCount(MOST_CHARACTERS)} characters.`;
    return needsText && !isLabelled(clip) ? NO_WORDS.fault : undefined;
  });
  const writings = new Map<Clip, Writing>();
  const leftOut: BadClip[] = [];
  const kept = clips.filter((clip) => {
    if (hiddenTest && clip.split === 'test') return true;
    const [given, opening] = [transcriptionOf(clip), `[${languageOf(clip)}]`];
    const text =
      rule?.apply(given.startsWith(opening) ? given.slice(opening.length) : given, languageOf(clip)) ?? '';
    if (rule && !text)
      leftOut.push({
        id: clip.id,
        reason: `${clip.id}: the task’s text rules leave nothing of its transcription.`,
      });
    else writings.set(clip, { language: tag && languageOf(clip), text });
    return writings.has(clip);
  });
  if (writings.size === 0)
    throw new InputError(`${manifest.name}: no clip can be used. For example, ${leftOut[0].reason}`);
  return { clips: kept, writings, badClips, leftOut, hiddenTest };
}

function splitOf(clips: Clip[], { scoresDev }: Track, labels: string[], seed: number) {
  const given = groupBy(clips, ({ split }) => split);
  const [train, dev] = [given.get('train'), given.get('dev')];
  if (!scoresDev || !train || !dev) return splitClips(clips, { labels, seed });
  const rule =
    'The challenge’s dev sets are scored. As in its recipe, the standard one also chooses the head, which flatters the score.';
  return { parts: { train, dev: [], test: dev }, rule, given: true };
}

function extentOf({ train, test }: Part, { apart }: Track, samplesOf: SamplesOf): Extent {
  const usual = train.map(({ clip }) => clip).filter((clip) => !apart?.(clip));
  const sources = new Set(usual.map((clip) => `${languageOf(clip)} ${clip.labels.get('dataset')}`));
  return {
    languages: new Set(test.map(({ clip }) => languageOf(clip))).size,
    trainMinutes: sum(usual.map(samplesOf)) / SAMPLE_RATE / 60 / Math.max(1, sources.size),
  };
}

export async function characters(task: Task, request: RunRequest): Promise<Method<RoundedStates>> {
  const { upstream, manifest, recipe } = request;
  const columns = labelColumnsFor(task, manifest, recipe.label);
  const track = trackOf(task, request);
  const { clips, writings, ...rest } = writingsOf(task, request, track);
  const languages = new Set(clips.map(languageOf));
  if (!track.rule && languages.size < 2)
    throw new InputError(
      `${manifest.name}: all its clips are in one language, so there is nothing to tell apart.`,
    );
  const strata = languages.size > 1 ? ['language'] : [];
  const split = splitOf(clips, track, strata, recipe.seed);
  const alphabet = Alphabet.of(split.parts.train.flatMap((clip) => writings.get(clip) ?? []));
  const lesson: Lesson = { track, alphabet, writings, hiddenTest: rest.hiddenTest };
  const { architecture, rule, trainSeconds = MAX_SECONDS } = track;

  return {
    upstream,
    manifest,
    columns,
    conditioning: { gainDb: 0 },
    reduction: ROUNDED,
    design: designOf(task, oneSplit(split), strata, recipe, rest),
    answerOf: (clip) => [writings.get(clip), languageOf(clip), track.apart?.(clip)],
    screen: (parts, surveyed) =>
      screen(
        parts,
        () =>
          ({ clip }, part) =>
            surveyed && part !== 'train'
              ? lengthFault(task, clip, surveyed(clip).samples, MAX_SECONDS)
              : undefined,
      ),
    setUp(whole, samplesOf) {
      const parts = whole.map((part) => ({
        ...part,
        train: part.train.filter(({ clip }) => samplesOf(clip) <= trainSeconds * SAMPLE_RATE),
      }));
      if (parts[0].train.length === 0)
        throw new InputError(
          `${manifest.name}: every training clip lasts over ${trainSeconds} s. Cut them into utterances.`,
        );
      const long = whole[whole.length - 1].train.length - parts[parts.length - 1].train.length;
      const skipped = long > 0 && `Training left out ${plural(long, 'clip')} of over ${trainSeconds} s.`;
      const setup = setUpFrames(task, request, parts, samplesOf, {
        objectiveFor: (training) => objectiveOf(lesson, training, recipe),
        settings: [alphabet.tokens, architecture],
        deviations(main) {
          const crowded = main.train.filter((excerpt) => {
            const frames = Math.ceil(samplesOf(excerpt.clip) / upstream.card.stride);
            return targetOf(lesson, excerpt).length > framesOut(architecture, frames);
          }).length;
          return deviationsOf(
            [...track.deviations(extentOf(main, track, samplesOf)), !track.trainSeconds && skipped],
            [
              track.unused,
              Boolean(track.trainSeconds) && skipped,
              crowded > 0 &&
                `As in the protocol, nothing was learnt from ${plural(crowded, 'training clip')} with more tokens than the head has frames.`,
            ],
          );
        },
      });
      return {
        ...(isEased(track, recipe.preset) ? eased(setup, parts, upstream.card.width) : setup),
        protocol: rule
          ? `${setup.protocol} Text is ${rule.about}; it is scored by code point.`
          : setup.protocol,
        slots: rule ? [] : [{ name: 'language', classes: [...alphabet.languages, NO_LANGUAGE] }],
      };
    },
  };
}
