/** Extraction and personalised enhancement: the enrolled speaker's clean speech, out of a mixture. */
import { loadAudio } from '../../audio/decode.ts';
import { defined, mean } from '../../base/collections.ts';
import { plural } from '../../base/format.ts';
import { splitClips } from '../../datasets/split.ts';
import { atLevelIn, extractionCost, extractionHead } from '../../heads/target-speaker/extraction.ts';
import { filterbankFor, type Filterbank } from '../../heads/target-speaker/filterbank.ts';
import { labelColumnsFor } from '../../tasks/labels.ts';
import type { Frames } from '../../tensor/frames.ts';
import { designOf, newSpeakers, oneSplit } from '../design.ts';
import { deviationsOf } from '../deviations.ts';
import type { Excerpt } from '../features/excerpt.ts';
import { ROUNDED } from '../features/rounded.ts';
import type { Samples } from '../features/windows.ts';
import type { Objective } from '../frames/objective.ts';
import { setUpFrames } from '../frames/setup.ts';
import { measuresFor, type Reading } from '../masking/scores.ts';
import type { Recipe } from '../recipe.ts';
import { screen } from '../screen.ts';
import { concludeSounds } from '../sounds/conclude.ts';
import { deliverSounds } from '../sounds/outputs.ts';
import { devSample, outputNotes, QUICK_DEV_CLIPS, SoundScorer } from '../sounds/scorer.ts';
import type { Training } from '../training/setups.ts';
import { onTrials } from './enrolled.ts';
import { byOverlap, overlapStrata } from './overlaps.ts';

const KEPT_BYTES = 600e6;
/** Separation's come first, since SI-SDRi is the headline. */
const MEASURES = { ...measuresFor(2), ...measuresFor(1) };

const devLimit = ({ preset }: Recipe) => (preset === 'quick' ? QUICK_DEV_CLIPS : Infinity);

function objectiveOf(
  training: Training,
  scorer: SoundScorer,
  bank: Filterbank,
  recipe: Recipe,
): Objective<Samples, Reading> {
  const { train, dev, test } = training;
  async function soundsOf({ data }: Frames, { clip }: Excerpt) {
    const { input, references } = await scorer.waves(clip);
    return { input, references, outputs: [atLevelIn(input, data)] };
  }
  return {
    makeHead: (core, setup) => extractionHead(bank, core, setup),
    headCost: (shape) => extractionCost(bank, shape),
    outputs: 1,
    about: { bank },
    train,
    dev: devSample(dev, devLimit(recipe)),
    test,
    waveOf: async ({ clip }) => (await scorer.waves(clip)).input,
    target: async ({ clip }) => (await scorer.waves(clip)).references[0],
    read: async (output, _, excerpt) => scorer.score(excerpt.clip, await soundsOf(output, excerpt)),
    devMeasure: MEASURES.si_sdri,
    devScore: (readings) => mean(readings.map(({ scores }) => scores.si_sdri)),
    conclude(_, readings) {
      const [speakers, strata] = [newSpeakers([training], 'test'), overlapStrata(test)];
      const conclusion = concludeSounds(
        { test, measures: MEASURES, outputsPerClip: 1, speakers, seed: recipe.seed, strata },
        readings,
      );
      const meansOf = (places: number[]) =>
        Object.fromEntries(
          Object.keys(MEASURES).map((id) => [id, mean(places.map((at) => readings[at].scores[id]))]),
        );
      return {
        ...conclusion,
        breakdowns: byOverlap(test, MEASURES, meansOf),
        notes: [...conclusion.notes, ...outputNotes(test, readings, true)],
      };
    },
    deliver: deliverSounds(async (output, excerpt) => {
      const { input, outputs, references } = await soundsOf(output, excerpt);
      return {
        inputs: { Mixture: input, Enrolment: await loadAudio(defined(excerpt.enrolment).clip.audio) },
        pairs: [{ output: outputs[0], reference: references[0] }],
      };
    }),
  };
}

export const extraction = onTrials((task, request) => {
  const { upstream, manifest, recipe } = request;
  const scorer = new SoundScorer(KEPT_BYTES);
  const { answerOf, examine, withoutLeaks } = scorer;
  const bank = filterbankFor(upstream.card.stride, recipe.preset === 'official');
  const split = splitClips(manifest.clips, { labels: [], seed: recipe.seed });
  return {
    upstream,
    manifest,
    columns: labelColumnsFor(task, manifest, recipe.label),
    conditioning: { gainDb: 0 },
    reduction: ROUNDED,
    design: designOf(task, oneSplit(split), [], recipe, { badClips: manifest.badClips }),
    answerOf,
    examine,
    withoutLeaks,
    screen: (parts, surveyed) =>
      screen(parts, () => ({ id, clip }) => {
        const copy =
          surveyed &&
          clip.enrolments?.find((enrolment) => surveyed(enrolment).fingerprint === answerOf(clip));
        return copy && `${id}: its enrolment ${copy.id} is the same audio as its reference.`;
      }),
    setUp(parts, samplesOf) {
      const setup = setUpFrames(task, request, parts, samplesOf, {
        objectiveFor: (training) => objectiveOf(training, scorer, bank, recipe),
        settings: bank,
        deviations: ({ dev }) =>
          deviationsOf(
            [
              !bank.learned &&
                'The filters were a fixed Fourier transform. The protocol learns them, which takes its long schedule.',
            ],
            [
              dev.length > devLimit(recipe) &&
                `Dev was a fixed sample of ${plural(devLimit(recipe), 'trial')}.`,
            ],
          ),
      });
      return scorer.around(setup, parts, samplesOf, 1);
    },
  };
});
