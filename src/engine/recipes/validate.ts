/** The checks that need the model and the data: a plan, and then a smoke run. */
import { isBadInput, type InputError } from '../../base/errors.ts';
import { formatDuration, plural } from '../../base/format.ts';
import type { Job } from '../../base/job.ts';
import { FURTHER_INPUTS } from '../../tasks/task.ts';
import { NeedsAnswer, type Upstream } from '../../upstreams/upstream.ts';
import { BadClips } from '../bad-clips.ts';
import type { RunRequest } from '../method.ts';
import type { Plan } from '../plan.ts';
import { recipeSchema, type Recipe } from '../recipe.ts';
import type { Workbench } from '../workbench.ts';
import { RecipeFaults, type Fault } from './faults.ts';

function faultOf(error: InputError, likeliest: string, recipe: Partial<Recipe>): Fault {
  const { tuning, label, options = {} } = recipe;
  const { message } = error;
  if (error instanceof BadClips)
    return { field: 'data', message: `${message}\nSet skipBadClips to true to leave them out.` };
  if (error instanceof NeedsAnswer) {
    const { kind } = error.question;
    if (kind === 'normalize' || kind === 'layerOutputs')
      return { field: kind, message: `must be given. ${message}` };
    if (kind === 'weights')
      return { field: likeliest, message: `${message} Only a tuning of method "random" needs none.` };
  }
  const [, field = '', cause] = /^([\w.]+): (.*)$/s.exec(message) ?? [];
  if (Object.hasOwn(recipeSchema.shape, field) || /^(tuning|options)\.\w+$/.test(field))
    return { field, message: cause };
  if (
    tuning?.method === 'random' &&
    (tuning.width ?? tuning.heads) &&
    /does not divide|no whole shape/.test(message)
  )
    return { field: tuning.heads && message.includes('heads') ? 'tuning.heads' : 'tuning.width', message };
  const input = FURTHER_INPUTS.find((name) =>
    [recipe[name] ?? []].flat().some((path) => message.startsWith(`${path}: `)),
  );
  if (input) return { field: input, message };
  const option = Object.keys(options).find((name) => message.includes(`option "${name}"`));
  if (option) return { field: `options.${option}`, message };
  if (/ runtime: |another runtime/.test(message)) return { field: 'runtime', message };
  return { field: label !== undefined && message.includes(`"${label}"`) ? 'label' : likeliest, message };
}

/** Bad input that `work` meets becomes a fault of the field that it concerns, or else of `likeliest`. A full disk is none. */
export async function blaming<T>(
  likeliest: string,
  recipe: Partial<Recipe>,
  work: () => Promise<T>,
): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!isBadInput(error) || error instanceof RecipeFaults) throw error;
    throw new RecipeFaults([faultOf(error, likeliest, recipe)]);
  }
}

export async function orFaults<T>(work: () => Promise<T>): Promise<T | Fault[]> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof RecipeFaults) return error.faults;
    throw error;
  }
}

/** It takes a moment, and reads only a few clips. */
export async function checkAgainstFiles(
  workbench: Workbench,
  recipe: Partial<Recipe>,
  open: { upstream(): Promise<Upstream>; request(upstream: Upstream): Promise<RunRequest> },
  job: Job,
): Promise<{ request: RunRequest; plan: Plan }> {
  const upstream = await blaming('upstream', recipe, open.upstream);
  const request = await blaming('data', recipe, () => open.request(upstream));
  return blaming('recipe', recipe, async () => {
    const plan = await workbench.plan(request, job);
    if (plan.badClips.length > 0 && !recipe.skipBadClips) throw new BadClips(plan.badClips);
    return { request, plan };
  });
}

/** Says how it went. */
export async function checkBySmoke(workbench: Workbench, request: RunRequest, job: Job): Promise<string> {
  const smoke = await blaming('recipe', request.recipe, () => workbench.smoke(request, job));
  if (!smoke) return 'No smoke run: a few clips of this data do not make a task.';
  const steps = smoke.steps > 0 ? ` and ${plural(smoke.steps, 'step')}` : '';
  return `A smoke run of ${plural(smoke.clips, 'clip')}${steps} passed in ${formatDuration(smoke.seconds)}.`;
}
