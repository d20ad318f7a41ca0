/** The order of the checks that need files, whichever front door opens them. */
import { distinctFaults, type Fault } from './faults.ts';
import { placed, type Cell } from './file.ts';

interface Stages<Given, Run> {
  check(given: Given, at: number): Promise<Run | Fault[]>;
  /** Says how it went, or nothing if it was left out. */
  smoke(run: Run, at: number): Promise<string | undefined | Fault[]>;
}

/** Every run is checked against its files before any has a smoke run, so that a slip shows soon. */
export async function checkInStages<Given extends { cell: Cell }, Run extends { cell: Cell; smoke?: string }>(
  all: readonly Given[],
  stages: Stages<Given, Run>,
): Promise<{ runs: Run[]; faults: Fault[] }> {
  const runs: Run[] = [];
  const faults: Fault[] = [];
  const refuse = (found: Fault[], { choices }: Cell) =>
    faults.push(...found.map((fault) => placed(fault, choices)));
  for (const [at, given] of all.entries()) {
    const outcome = await stages.check(given, at);
    if (Array.isArray(outcome)) refuse(outcome, given.cell);
    else runs.push(outcome);
  }
  for (const [at, run] of runs.entries()) {
    if (faults.length > 0) break;
    const outcome = await stages.smoke(run, at);
    if (Array.isArray(outcome)) refuse(outcome, run.cell);
    else run.smoke = outcome;
  }
  return { runs, faults: distinctFaults(faults) };
}
