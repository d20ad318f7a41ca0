import type { FileSet } from '../../base/files.ts';
import type { Job } from '../../base/job.ts';
import type { Manifest } from '../manifest.ts';

/**
 * Mixing may read every clip, so a plan and its run share what was last made of a manifest. `alsoOf` gives a further
 * manifest of which the same would be made.
 */
export function rememberingLast<Options extends { noise?: FileSet }, Made>(
  make: (manifest: Manifest, options: Options, job: Job) => Promise<Made>,
  alsoOf?: (made: Made) => Manifest,
): typeof make {
  const last = new WeakMap<Manifest, { key: string; noise?: FileSet; made: Made }>();
  return async (manifest, options, job) => {
    const { noise, ...plain } = options;
    const [key, known] = [JSON.stringify(plain), last.get(manifest)];
    if (known?.key === key && known.noise === noise) return known.made;
    const made = await make(manifest, options, job);
    for (const one of [manifest, alsoOf?.(made) ?? manifest]) last.set(one, { key, noise, made });
    return made;
  };
}
