import { mean } from '../base/collections.ts';

/** By task id, and then by metric id. Rates are in percent. */
export type Scores = Partial<Record<string, Partial<Record<string, number>>>>;

export interface OverallScore {
  /** The mean of the tasks' points. Absent while any task is missing. */
  score?: number;
  /** By task id: 0 at FBANK's result, and 1000 at the best of 2021. */
  points: Record<string, number>;
  /** The ids of the tasks that lack a metric. */
  missing: string[];
}

/** The leaderboard's frozen anchors. Their order says whether lower is better. */
const ANCHORS = {
  pr: { per: [82.01, 3.53] },
  asr: { wer: [23.18, 3.62] },
  ks: { accuracy: [41.3826674, 96.66] },
  qbe: { mtwv: [0.58, 7.36] },
  sid: { accuracy: [20.058174, 90.3] },
  asv: { eer: [9.56, 5.11] },
  sd: { der: [10.05, 5.62] },
  ic: { accuracy: [9.649354219, 98.76] },
  sf: { slot_type_f1: [69.64, 89.81], slot_value_cer: [52.94, 21.76] },
  er: { accuracy: [48.23672168, 67.62] },
  st: { bleu: [2.32, 20.01] },
  se: { pesq: [2.55, 2.64], stoi: [93.6, 94.2] },
  ss: { si_sdri: [9.2341, 10.4514] },
} satisfies Record<string, Record<string, [fbank: number, best: number]>>;

/** `anchors` has the scores that earn 0 and 1000 points, by task id and then by metric id. */
export function anchoredScore(
  anchors: Record<string, Record<string, [number, number]>>,
  scores: Scores,
): OverallScore {
  const points: Record<string, number> = {};
  const missing: string[] = [];
  for (const [task, ends] of Object.entries(anchors)) {
    const earned = Object.entries(ends).map(
      ([metric, [fbank, best]]) => (1000 * ((scores[task]?.[metric] ?? NaN) - fbank)) / (best - fbank),
    );
    if (earned.every(Number.isFinite)) points[task] = mean(earned);
    else missing.push(task);
  }
  return { score: missing.length > 0 ? undefined : mean(Object.values(points)), points, missing };
}

function overall(tasks: (keyof typeof ANCHORS)[], scores: Scores): OverallScore {
  return anchoredScore(Object.fromEntries(tasks.map((task) => [task, ANCHORS[task]])), scores);
}

/** `superb_s`, over the ten original tasks. */
export function superbScore(scores: Scores): OverallScore {
  return overall(['pr', 'asr', 'ks', 'qbe', 'sid', 'asv', 'sd', 'ic', 'sf', 'er'], scores);
}

/** The same over the ten tasks of the SLT 2022 challenge, with the anchors of its public sets. */
export function slt2022Score(scores: Scores): OverallScore {
  return overall(['pr', 'asr', 'qbe', 'sid', 'asv', 'sd', 'er', 'st', 'se', 'ss'], scores);
}
