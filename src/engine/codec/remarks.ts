/** Files that were not scored as they came. */
import { z } from 'zod';
import { groupBy } from '../../base/collections.ts';
import { listSome, plural } from '../../base/format.ts';

export const remarksSchema = z.array(z.object({ cause: z.string(), files: z.array(z.string()) }));
export type Remark = z.infer<typeof remarksSchema>[number];

export interface Mention {
  cause: string;
  file: string;
  /** The place of the one system that it concerns. */
  system?: number;
  /** Whether an original is missing from a score for it. */
  leftOut?: true;
}

export function mentionsFor(mentions: readonly Mention[], system: number): Mention[] {
  return mentions.filter((mention) => (mention.system ?? system) === system);
}

export function remarksFor(mentions: readonly Mention[], system: number): Remark[] {
  return Array.from(
    groupBy(mentionsFor(mentions, system), ({ cause }) => cause),
    ([cause, same]) => ({ cause, files: same.map(({ file }) => file) }),
  );
}

export function inWords({ cause, files }: Remark): string {
  return `${cause}: ${plural(files.length, 'file')} (${listSome(files, 3)}).`;
}
