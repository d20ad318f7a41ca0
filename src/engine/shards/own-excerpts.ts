/**
 * Which excerpts a run will want of some of its files, found without reading the others. A clip's excerpts depend on its
 * own length and on its enrolments', so guesses do for all other clips. Leaks between shards are left to the run.
 */
import { SAMPLE_RATE } from '../../audio/decode.ts';
import type { InputFile } from '../../base/files.ts';
import type { Job } from '../../base/job.ts';
import type { Clip } from '../../datasets/manifest.ts';
import { BadClips } from '../bad-clips.ts';
import { clipsOf, excerptsIn, inManifestOrder, type Part } from '../design.ts';
import { withEnrolments, type Excerpt, type SamplesOf } from '../features/excerpt.ts';
import type { Survey, Surveyed } from '../features/survey.ts';
import type { Method } from '../method.ts';
import { ensureNoneEmptied, withoutUnusable } from '../screen.ts';
import { worthStoring } from '../training/setups.ts';

/** An enrolment is taken to be fit until it is read. So a trial's are read in turn, only as far as the one it takes. */
const FIT_ENROLMENT_SAMPLES = 10 * SAMPLE_RATE;

export interface Shard {
  /** Of the run's clips. Their enrolments come with them. */
  owns(file: InputFile): boolean;
  survey: Survey;
  /** The files that the survey has found good. */
  surveyed: Set<InputFile>;
  estimate: SamplesOf;
}

export async function ownExcerpts(
  method: Method<unknown>,
  { owns, survey, surveyed, estimate }: Shard,
  skipBadClips: boolean,
  job: Job,
): Promise<{ stored: Excerpt[]; redrawn: number }> {
  const { design, manifest } = method;
  const isOwn = ({ clip }: Excerpt) => owns(clip.audio);
  const enrolments = new Set(clipsOf(excerptsIn(design.parts)).flatMap((clip) => clip.enrolments ?? []));
  const factsOf = (clip: Clip): Surveyed => {
    if (surveyed.has(clip.audio)) return survey.of(clip);
    const samples = enrolments.has(clip) ? FIT_ENROLMENT_SAMPLES : estimate(clip);
    return { samples, silent: false, fingerprint: clip.audio.path, audioHash: '' };
  };
  const samplesOf = (clip: Clip) => factsOf(clip).samples;
  const unreadIn = (excerpts: Excerpt[]) =>
    clipsOf(withEnrolments(excerpts.filter(isOwn))).filter(
      (clip) => !surveyed.has(clip.audio) && !survey.badClips.has(clip),
    );

  const ownIds = new Set(clipsOf(excerptsIn(design.parts).filter(isOwn)).map(({ id }) => id));
  let parts: Part[];
  let unread = unreadIn(inManifestOrder(excerptsIn(design.parts), manifest));
  do {
    if (unread.length > 0) await survey.read(unread, job);
    for (const clip of unread) if (!survey.badClips.has(clip)) surveyed.add(clip.audio);
    const readable = withoutUnusable(design.parts, survey.badClips);
    const fit = method.screen?.(readable.parts, factsOf) ?? { ...readable, removed: [] };
    const removed = [...readable.removed, ...fit.removed];
    const bad = removed.filter(({ id }) => ownIds.has(id));
    if (bad.length > 0 && !skipBadClips) throw new BadClips(bad);
    ensureNoneEmptied(manifest.name, design.parts, { parts: fit.parts, removed });
    [parts, unread] = [fit.parts, unreadIn(excerptsIn(fit.parts))];
  } while (unread.length > 0);

  const heard = new Set(withEnrolments(excerptsIn(parts).filter(isOwn)).map(({ clip }) => clip.audio));
  const isHeard = ({ clip }: Excerpt) => heard.has(clip.audio);
  const setup = method.setUp(parts, samplesOf);
  const stored = worthStoring(setup, parts, samplesOf).filter(isHeard);
  return { stored, redrawn: setup.excerpts.filter(isHeard).length - stored.length };
}
