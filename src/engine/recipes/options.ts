import type { Task } from '../../tasks/task.ts';
import { MOST_FAULTS, type Fault } from './faults.ts';
import { suggestion } from './suggest.ts';

interface Resolved {
  /** With the defaults filled in. Undefined if the task has none. */
  options: Record<string, string> | undefined;
  faults: Fault[];
}

/** Holds a recipe's options against its task's. */
export function resolveOptions({ id, options = {} }: Task, given: Record<string, string> = {}): Resolved {
  const names = Object.keys(options);
  const known = names.length > 0 ? ` Its options are ${names.join(', ')}.` : ' It has none.';
  const faults = Object.keys(given)
    .filter((name) => !names.includes(name))
    .slice(0, MOST_FAULTS)
    .map((name) => ({
      field: `options.${name}`,
      message: `${id} has no such option.${suggestion(name, names) ?? known}`,
    }));
  const resolved: Record<string, string> = {};
  for (const [name, { values }] of Object.entries(options)) {
    const value = given[name]?.trim();
    const allowed = values ? Object.keys(values) : value ? [value] : [];
    const match = value ? allowed.find((one) => one.toLowerCase() === value.toLowerCase()) : allowed.at(0);
    if (match !== undefined) resolved[name] = match;
    else if (value)
      faults.push({ field: `options.${name}`, message: `must be ${allowed.join(' or ')}, not "${value}".` });
  }
  return { options: names.length > 0 ? resolved : undefined, faults };
}
