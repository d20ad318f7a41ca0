import type { CodecDetails } from './codec/details.ts';
import type { InstructionDetails } from './instructions/details.ts';
import type { Result } from './result.ts';
import type { ScoringDetails } from './scoring/details.ts';

type Shared =
  'formatVersion' | 'id' | 'createdAt' | 'task' | 'metrics' | 'intervalMethod' | 'bySpeaker' | 'chance';
type Findings = 'predictions' | 'tallies' | 'deviations' | 'notes';

/** The outcome for a system that answers in text, and so has no layers to probe. */
export interface SystemResult extends Pick<Result, Shared | Findings> {
  system: { name: string; description: string };
  data: { name: string; description: string };
  /** `testSet` covers the rows' ids and references. */
  hashes: { system: string; testSet: string };
  /** Every setting that the first metric depends on. Results are ranked together only if these are the same. */
  signature: string;
  details: ScoringDetails | InstructionDetails | CodecDetails;
}

/** What the `results` shelf and `result.json` hold. */
export type AnyResult = Result | SystemResult;

export function isSystemResult(result: AnyResult): result is SystemResult {
  return 'system' in result;
}
