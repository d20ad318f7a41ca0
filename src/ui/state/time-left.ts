import type { Progress } from '../../base/job.ts';
import type { Plan } from '../../engine/plan.ts';

/** The time left in a run: the plan's estimate, corrected by the pace of the stage that is under way. */
export class TimeLeft {
  /** As of the last report with a head. */
  private trainingLeft?: number;

  constructor(
    private readonly planned: Plan['seconds'],
    /** False for a task with no head, whose reports cannot tell its matching from its extraction. */
    private readonly trains: boolean,
  ) {}

  /** In seconds. It must be told of every report. */
  after({ head, done, total, secondsLeft }: Progress, secondsSpent: number): number {
    const { features, training } = this.planned;
    if (head) this.trainingLeft = secondsLeft ?? training * (1 - done / total);
    if (this.trainingLeft !== undefined) return Math.max(this.trainingLeft, secondsLeft ?? 0);
    const later = this.trains ? training : 0;
    return Math.max(secondsLeft ?? 0, features + training - later - secondsSpent) + later;
  }
}
