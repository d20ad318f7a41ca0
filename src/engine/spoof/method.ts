/** Spoof-SUPERB: the method on means, with its own labels, sets and augmentation. */
import { groupBy } from '../../base/collections.ts';
import { InputError } from '../../base/errors.ts';
import { formatCount, listSome } from '../../base/format.ts';
import { shuffledClips } from '../../datasets/hold-out.ts';
import { SPLITS, type Clip, type Manifest } from '../../datasets/manifest.ts';
import { BONA_FIDE, keyColumn, SPOOF, spoofKey } from '../../datasets/spoofing/keys.ts';
import { SPOOF_SETS } from '../../datasets/spoofing/sets.ts';
import { excerptsIn, mainParts, type Part } from '../design.ts';
import { deviationsOf } from '../deviations.ts';
import type { Excerpt } from '../features/excerpt.ts';
import type { MethodMaker } from '../method.ts';
import { pooled } from '../pooled/method.ts';
import { KEY_COLUMN, setOf } from './question.ts';

/** Each has a prediction in the result, which is one JSON document. */
const MOST_TRIALS = 700_000;
const MOST_SETS = 100;

const keyOf = ({ labels }: Clip) => labels.get(KEY_COLUMN);

/** With `bonafide` or `spoof` as each clip's label, whatever the dataset's column and words. */
function withKeys(manifest: Manifest): Manifest {
  const column = keyColumn(manifest);
  if (column === undefined)
    throw new InputError(
      `${manifest.name}: spoof needs a column that says "${BONA_FIDE}" or "${SPOOF}" (or "real" or "fake"), and none does among ${listSome(manifest.labelColumns, 12) || 'its columns'}.`,
    );
  const badClips = [...manifest.badClips];
  const clips = manifest.clips.flatMap((clip) => {
    const word = clip.labels.get(column);
    const key = spoofKey(word);
    if (word !== undefined && !key) {
      badClips.push({
        id: clip.id,
        reason: `${clip.id}: its ${column} "${word}" is neither ${BONA_FIDE} nor ${SPOOF}.`,
      });
      return [];
    }
    if (keyOf(clip) === key) return clip;
    const others = [...clip.labels].filter(([name]) => name !== KEY_COLUMN);
    return { ...clip, labels: new Map(key ? [...others, [KEY_COLUMN, key]] : others) };
  });
  return { ...manifest, clips, badClips, labelColumns: [...new Set([KEY_COLUMN, ...manifest.labelColumns])] };
}

/** About `sample` trials of each set, with both kinds in their proportions. The draw does not follow the run's seed. */
function sampled(test: Excerpt[], sample: string | undefined): Excerpt[] {
  if (sample === undefined) return test;
  if (!/^\d+$/.test(sample) || Number(sample) < 2)
    throw new InputError(`options.sample: must be a whole number of at least 2, not "${sample}".`);
  const clips = shuffledClips(
    test.map(({ clip }) => clip),
    'trials',
  );
  const taken = new Set(
    [...groupBy(clips, setOf).values()].flatMap((set) =>
      [...groupBy(set, keyOf).values()].flatMap((own) =>
        own.slice(0, Math.max(1, Math.round((Number(sample) * own.length) / set.length))),
      ),
    ),
  );
  return test.filter(({ clip }) => taken.has(clip));
}

function ensureScorable(name: string, parts: Part[]): void {
  for (const split of SPLITS) {
    const keys = new Set(excerptsIn(parts, [split]).flatMap(({ clip }) => keyOf(clip) ?? []));
    if (keys.size === 1)
      throw new InputError(
        `${name}: every clip in ${split} is ${[...keys][0]}, and an equal error rate needs both kinds.`,
      );
  }
  const [{ test }] = parts;
  if (test.length > MOST_TRIALS)
    throw new InputError(
      `${name}: it has ${formatCount(test.length)} test trials, and one result holds ${formatCount(MOST_TRIALS)}. Score fewer sets at a time, or set the option "sample".`,
    );
  if (new Set(test.map(({ clip }) => setOf(clip))).size > MOST_SETS)
    throw new InputError(`${name}: its column "set" names over ${MOST_SETS} sets.`);
}

function setDeviations({ test }: Part): (string | false)[] {
  const sets = groupBy(test, ({ clip }) => setOf(clip));
  const missing = Object.keys(SPOOF_SETS).filter((name) => !sets.has(name));
  return [
    missing.length > 0 && `The protocol’s mean is of ten sets, and this one lacks ${listSome(missing, 10)}.`,
    ...Object.entries(SPOOF_SETS).map(([name, trials]) => {
      const scored = sets.get(name)?.length ?? trials;
      return (
        scored !== trials &&
        `${name} has ${formatCount(scored)} trials here, and ${formatCount(trials)} in the protocol.`
      );
    }),
  ];
}

export const spoof: MethodMaker = async (task, request) => {
  const { recipe } = request;
  if (recipe.tuning) throw new InputError(`tuning: the upstream cannot be trained with ${task.id}.`);
  const method = await pooled(
    { ...task, labels: [KEY_COLUMN] },
    { ...request, manifest: withKeys(request.manifest) },
  );
  const { manifest, design } = method;
  const boosts = recipe.preset === 'official' && recipe.options?.augmentation !== 'none';
  const boosted = new Map(
    (boosts ? excerptsIn(design.parts, ['train']) : []).map((excerpt) => [excerpt, { ...excerpt, boost: 0 }]),
  );
  const parts = design.parts.map((part) => ({
    ...part,
    train: part.train.map((excerpt) => boosted.get(excerpt) ?? excerpt),
    test: sampled(part.test, recipe.options?.sample),
  }));
  ensureScorable(manifest.name, parts);
  return {
    ...method,
    design: { ...design, parts },
    answerOf: (clip) => [keyOf(clip), setOf(clip), clip.labels.get('attack')],
    setUp(usable, samplesOf) {
      ensureScorable(manifest.name, usable);
      const setup = method.setUp(usable, samplesOf);
      const own = deviationsOf(
        [
          ...(manifest.layout === task.corpus?.layout ? setDeviations(mainParts(usable)[0]) : []),
          parts[0].test.length < design.parts[0].test.length &&
            `A sample of ${formatCount(parts[0].test.length)} of the ${formatCount(design.parts[0].test.length)} test trials was scored.`,
          !boosts && 'Training clips were not augmented with RawBoost.',
          !setup.schedule?.averagesImprovements &&
            'The best step’s head was scored, not the mean of all that improved on dev.',
        ],
        [boosts && 'RawBoost was applied after each clip was cut or repeated to its length, not before.'],
      );
      return { ...setup, settings: boosts, deviations: [...own, ...setup.deviations] };
    },
  };
};
