import { loadAudio } from '../../audio/decode.ts';
import { InputError } from '../../base/errors.ts';
import type { Job } from '../../base/job.ts';
import type { Samples } from '../../engine/features/windows.ts';
import type { Result } from '../../engine/result.ts';
import { loadAnyResult } from '../../engine/results.ts';
import { openScoredAudio, type ScoredAudio } from '../../engine/scored-audio.ts';
import { isSystemResult } from '../../engine/system-result.ts';
import type { Store } from '../../store/store.ts';
import { takesEnrolment } from '../../tasks/mixing.ts';
import { SAMPLE_CREDIT } from '../examples.ts';
import type { NextFiles } from '../files/items.ts';
import type { LocalSource } from '../sources.ts';
import { Last } from './last.ts';
import { inputFile } from './local-files.ts';
import { Opener } from './opener.ts';

/** A stored result's id, or a result that is not stored. */
export type ResultRef = string | Result;

export interface AudioSources {
  dataset: LocalSource;
  noise?: LocalSource;
}

/** What it takes to find a result's audio. */
export interface AudioFacts {
  dataName: string;
  noiseName?: string;
  isSample: boolean;
  /** Whether its clips are made from the dataset's, and are no files of their own. */
  isMixed: boolean;
}

/** Decodes what is to be played. It has a worker of its own, so that it answers during a run. */
export class SoundService {
  private readonly opener: Opener;
  private readonly audio = new Last<ScoredAudio>();

  constructor(private readonly store: Store) {
    this.opener = new Opener(store);
  }

  decode(file: File): Promise<Samples> {
    return loadAudio(inputFile({ path: file.name, file }));
  }

  /** Undefined if there is no such result, or it names no audio. */
  async factsOf(ref: ResultRef): Promise<AudioFacts | undefined> {
    const result = await this.resultOf(ref);
    return (
      result && {
        dataName: result.data.name,
        noiseName: result.recipe.noise,
        isSample: result.data.description.includes(SAMPLE_CREDIT),
        isMixed:
          result.details.kind === 'diarization' ||
          result.details.kind === 'sounds' ||
          takesEnrolment(result.task.id),
      }
    );
  }

  /** Rejects if these are not the result's files. */
  async check(ref: ResultRef, sources: AudioSources, next: NextFiles, job: Job): Promise<void> {
    await this.open(ref, sources, next, job);
  }

  async clip(ref: ResultRef, id: string, sources: AudioSources, next: NextFiles, job: Job): Promise<Samples> {
    return (await this.open(ref, sources, next, job)).load(id);
  }

  private open(ref: ResultRef, sources: AudioSources, next: NextFiles, job: Job): Promise<ScoredAudio> {
    return this.audio.get([typeof ref === 'string' ? ref : ref.id, sources], async () => {
      const result = await this.resultOf(ref);
      if (!result) throw new InputError('This browser holds no such result. It may have been deleted.');
      const { manifest } = await this.opener.dataset(sources.dataset, next, job);
      const { noise } = await this.opener.inputs({ noise: sources.noise }, next, job);
      return openScoredAudio(this.store, result, { manifest, noise }, job);
    });
  }

  private async resultOf(ref: ResultRef): Promise<Result | undefined> {
    const result = typeof ref === 'string' ? await loadAnyResult(this.store, ref) : ref;
    return result && !isSystemResult(result) ? result : undefined;
  }
}
