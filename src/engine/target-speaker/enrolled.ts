/** What the tasks of TS-SUPERB share: trials, the choice of each one's enrolment, and the speaker encoder's weights. */
import { SAMPLE_RATE } from '../../audio/formats.ts';
import { defined } from '../../base/collections.ts';
import { plural } from '../../base/format.ts';
import type { Job } from '../../base/job.ts';
import { SPLITS, type Clip, type Split } from '../../datasets/manifest.ts';
import { trialSet } from '../../datasets/target-speaker/set.ts';
import type { RoundedStates } from '../../heads/frame-head.ts';
import { softmax } from '../../metrics/softmax.ts';
import { trialOptionsOf } from '../../tasks/mixing.ts';
import { MOST_TRIAL_SECONDS } from '../../tasks/target-speaker.ts';
import type { Task } from '../../tasks/task.ts';
import { crop, excerptsIn, heardWith, mainParts, type Part } from '../design.ts';
import { deviationsOf } from '../deviations.ts';
import { longEnough, type Excerpt, type SamplesOf } from '../features/excerpt.ts';
import type { Surveyed } from '../features/survey.ts';
import { standardised } from '../frames/scalings.ts';
import type { Method, Outcome, RunRequest } from '../method.ts';
import { lengthFault, screen } from '../screen.ts';
import { overlapDeviation } from './overlaps.ts';

const ENROLMENT_SAMPLES = 3 * SAMPLE_RATE;

/** Test takes its enrolment whole, and the others 3 s of one that is that long. Until lengths are known, any will do. */
function enrol(parts: Part[], samplesOf: SamplesOf = () => Infinity): Part[] {
  const made = new Map<Excerpt, Excerpt>();
  const enrolled = (excerpt: Excerpt, split: Split) => {
    const [clip] = longEnough(
      defined(excerpt.clip.enrolments),
      split === 'test' ? 0 : ENROLMENT_SAMPLES,
      samplesOf,
    );
    const enrolment = {
      id: clip.id,
      clip,
      crop: split === 'test' ? undefined : crop(ENROLMENT_SAMPLES, clip.id),
    };
    if (!made.has(excerpt)) made.set(excerpt, { ...excerpt, enrolment });
    return defined(made.get(excerpt));
  };
  return parts.map((part) => {
    const [train, dev, test] = SPLITS.map((split) => part[split].map((excerpt) => enrolled(excerpt, split)));
    return { ...part, train, dev, test };
  });
}

function trialFault(task: Task, trial: Clip, surveyed: (clip: Clip) => Surveyed): string | undefined {
  for (const clip of heardWith(trial)) {
    const { samples, silent, fingerprint } = surveyed(clip);
    const tooLong = lengthFault(task, clip, samples, MOST_TRIAL_SECONDS);
    if (tooLong) return tooLong;
    if (clip === trial) continue;
    if (silent) return `${trial.id}: its enrolment ${clip.id} is silent.`;
    if (fingerprint === surveyed(trial).fingerprint)
      return `${trial.id}: its enrolment ${clip.id} is the mixture itself.`;
  }
  return undefined;
}

function withSpeakerWeights(outcome: Outcome): Outcome {
  const [keys, values] = ['key', 'value'].map((name) =>
    softmax(outcome.records['head-1'].tensors[`${name}LayerLogits`].data),
  );
  return { ...outcome, scores: { ...outcome.scores, speakerLayerWeights: { keys, values } } };
}

/** `methodFor` makes a method for clips, which it is given as trials. */
export function onTrials(
  methodFor: (task: Task, request: RunRequest) => Method<RoundedStates> | Promise<Method<RoundedStates>>,
) {
  return async (task: Task, request: RunRequest, job: Job): Promise<Method<RoundedStates>> => {
    const set = await trialSet(
      request.manifest,
      { ...trialOptionsOf(request.recipe), noise: request.noise },
      job,
    );
    const isQuick = request.recipe.preset === 'quick';
    // An embedding is a weighted mean over time, and FBANK's removal of each clip's mean leaves it little.
    const withMeans = isQuick ? request.upstream.forPooling : undefined;
    const upstream = withMeans ?? request.upstream;
    const inner = await methodFor(task, { ...request, upstream, manifest: set.manifest });
    const { splitRule, splitGiven, leftOut } = inner.design;
    return {
      ...inner,
      design: {
        ...inner.design,
        splitRule: splitGiven ? set.rule : `${set.rule} ${splitRule}`,
        splitGiven: splitGiven && set.given,
        leftOut: [...set.leftOut, ...leftOut],
      },
      screen(parts, surveyed) {
        const own = screen(
          parts,
          () =>
            ({ clip }) =>
              surveyed && trialFault(task, clip, surveyed),
        );
        const rest = inner.screen?.(own.parts, surveyed) ?? { ...own, removed: [] };
        return {
          parts: enrol(rest.parts, surveyed && ((clip) => surveyed(clip).samples)),
          removed: [...own.removed, ...rest.removed],
        };
      },
      setUp(parts, samplesOf) {
        const plain = inner.setUp(parts, samplesOf);
        const [{ train, test }] = mainParts(parts);
        const setup = isQuick ? standardised(plain, train, upstream.card.width) : plain;
        const short = excerptsIn(parts, ['train', 'dev']).filter(
          ({ enrolment }) => samplesOf(defined(enrolment).clip) < ENROLMENT_SAMPLES,
        ).length;
        const deviations = deviationsOf(
          [
            ...set.departures,
            overlapDeviation(task, set.manifest, test),
            isQuick &&
              'Features were standardised over a sample of the training trials, and the enrolment’s scaled to a tenth.',
            withMeans &&
              'Clips were not standardised each for itself, as in s3prl, since that takes much of the voice out of an enrolment.',
          ],
          [
            short > 0 &&
              `For ${plural(short, 'trial')} of train and dev no enrolment lasts 3 s, so a shorter one was taken.`,
          ],
        );
        return {
          ...setup,
          deviations: [...setup.deviations, ...deviations],
          execute: async (context) => withSpeakerWeights(await setup.execute(context)),
        };
      },
    };
  };
}
