import { hasTestScores, type ProbeSummary } from '../summary.ts';

/** Of a result's details. `rescore.ts` has an entry for each. */
export const STRESSED_KINDS = [
  'classes',
  'numbers',
  'transcripts',
  'translations',
  'verification',
  'spoof',
  'diarization',
] as const;

export function hasStressTest(result: ProbeSummary): boolean {
  return hasTestScores(result) && STRESSED_KINDS.some((kind) => kind === result.details.kind);
}
