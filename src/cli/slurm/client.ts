/** Slurm's own commands. No shell is involved. */
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { chunks } from '../../base/collections.ts';
import { InputError, messageOf } from '../../base/errors.ts';
import { say } from '../terminal.ts';

/** A job, or one task of an array. */
export interface Queued {
  /** `12`, or `12_3`. */
  id: string;
  name: string;
  /** 1 outside an array. */
  task: number;
  state: 'pending' | 'running' | 'stuck';
  /** Slurm's word for why it waits. */
  reason: string;
}

export class NoSlurm extends InputError {}

const LARGEST_OUTPUT_BYTES = 2 ** 28;
const CANCELLED_AT_ONCE = 1000;
/** What would hide jobs from us or change what is submitted; and what a job should not inherit from this machine. */
const WITHHELD =
  /^(SQUEUE_.*|SCANCEL_.*|SBATCH_(ARRAY_INX|WAIT|ERROR|CLUSTERS)|HF_TOKEN|CUDA_VISIBLE_DEVICES|SLURM_JOB_GPUS)$/;

async function call(program: string, words: string[]): Promise<string> {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !WITHHELD.test(name)));
  try {
    const { stdout, stderr } = await promisify(execFile)(program, words, {
      env,
      maxBuffer: LARGEST_OUTPUT_BYTES,
    });
    if (program === 'sbatch') say(...stderr.split('\n').filter(Boolean));
    return stdout;
  } catch (error) {
    const { code, stderr } = error as { code?: unknown; stderr?: string };
    if (code === 'ENOENT')
      throw new NoSlurm(
        `${program} is not on the PATH. Run submit on a machine from which Slurm takes jobs.`,
      );
    throw new InputError(`${program} failed: ${stderr?.trim() || messageOf(error)}`);
  }
}

/** The user's jobs, without those that have ended and are being cleared away. */
export async function readQueue(): Promise<Queued[]> {
  const text = await call('squeue', ['--me', '--all', '--array', '--noheader', '--format=%i|%T|%r|%E|%j']);
  return text.split('\n').flatMap((line): Queued[] => {
    const [id, slurmState, reason, dependency, name] = line.split('|');
    if (name === undefined || slurmState === 'COMPLETING') return [];
    const isStuck = reason === 'DependencyNeverSatisfied' || /^[^?]*\(failed\)[^?]*$/.test(dependency);
    const state = slurmState !== 'PENDING' ? 'running' : isStuck ? 'stuck' : 'pending';
    return [{ id, name, task: Number(id.split('_').at(1) ?? 1), state, reason }];
  });
}

/** Gives the job's id. */
export async function sbatch(words: string[]): Promise<string> {
  const reply = await call('sbatch', words);
  const [, id] = /^(?:Submitted batch job )?(\d+)(?:;.*)?$/m.exec(reply) ?? [];
  if (!id) throw new InputError(`sbatch gave no job id. It says: ${reply.trim()}`);
  return id;
}

export async function cancel(ids: string[]): Promise<void> {
  for (const some of chunks(ids, CANCELLED_AT_ONCE)) await call('scancel', ['--quiet', ...some]);
}
