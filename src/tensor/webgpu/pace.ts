/** Systems reset a GPU that is busy with one submission for two seconds. */
const SECONDS_PER_SUBMISSION = 0.1;
/** Multiply-adds per second of a slow integrated GPU. */
const LEAST_RATE = 5e10;

/** How much one submission may hold. A fast GPU needs more than a slow one can take, or most of it idles. */
export class Pace {
  workPerSubmission = SECONDS_PER_SUBMISSION * LEAST_RATE;
  private work = 0;
  private startMs = 0;

  /** Of multiply-adds that are about to be queued. */
  count(work: number): void {
    if (this.work === 0) this.startMs = performance.now();
    this.work += work;
  }

  /** Gives the function to call when all that was counted is done. The GPU is at least as fast as that shows. */
  lap(): () => void {
    const { work, startMs } = this;
    this.work = 0;
    return () => {
      // A page's clock may be as coarse as the millisecond that is added.
      const rate = (1000 * work) / (performance.now() - startMs + 1);
      this.workPerSubmission = Math.max(this.workPerSubmission, SECONDS_PER_SUBMISSION * rate);
    };
  }
}
