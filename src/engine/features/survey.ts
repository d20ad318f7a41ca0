/** Reads every clip once before the long work, so that bad ones are found early and all lengths are known. */
import { z } from 'zod';
import { decodeAudio } from '../../audio/decode.ts';
import { rawBoost } from '../../audio/rawboost.ts';
import { batchesOf, defined, groupBy } from '../../base/collections.ts';
import { changedInUse, isBadInput } from '../../base/errors.ts';
import type { InputFile } from '../../base/files.ts';
import { sha256 } from '../../base/hash.ts';
import { Stage, type Job } from '../../base/job.ts';
import { Random } from '../../base/random.ts';
import type { BadClip, Clip } from '../../datasets/manifest.ts';
import { decodeJson, encodeJson } from '../../store/record.ts';
import type { Bytes, Store } from '../../store/store.ts';
import type { Upstream } from '../../upstreams/upstream.ts';
import { ifRoom } from '../if-room.ts';
import { boundsOf, condition, type Conditioning, type Excerpt } from './excerpt.ts';
import { ensureLongEnough, type Samples } from './windows.ts';

/** Raise this when decoding, resampling, conditioning, pooling or rounding changes, so that nothing stale is used. */
const PREPROCESSING_VERSION = 1;

/** Files are read this many at a time, unless they are large. */
const FILES_AT_ONCE = 64;
const BYTES_AT_ONCE = 8e6;

const Facts = z.object({
  /** At 16 kHz, after conditioning. */
  samples: z.int().positive(),
  /** A hash of the decoded samples: the same for the same sound in any lossless format. */
  fingerprint: z.string(),
  /** Whether all samples are equal. */
  silent: z.boolean(),
});

export interface Surveyed extends z.infer<typeof Facts> {
  /** Of the file's bytes and all that is done to them before the upstream. */
  audioHash: string;
}

interface OpenedFile {
  audio: InputFile;
  clips: Clip[];
  bytes: Bytes;
  audioHash: string;
}

export class Survey {
  readonly badClips = new Map<Clip, BadClip>();
  private readonly known = new Map<InputFile, Surveyed>();
  private latest?: { audio: InputFile; samples: Promise<Samples> };

  constructor(
    private readonly store: Store,
    private readonly upstream: Upstream,
    private readonly conditioning: Conditioning,
  ) {}

  of = (clip: Clip): Surveyed => defined(this.known.get(clip.audio));
  samplesOf = (clip: Clip): number => this.of(clip).samples;

  /** What is learnt is stored, so a clip that was seen before is only hashed. Clips of one file share that. */
  async read(clips: readonly Clip[], job: Job): Promise<void> {
    const files = [...groupBy(clips, ({ audio }) => audio)];
    const stage = new Stage(job, 'Checking clips', files.length, 'clips');
    for (const group of batchesOf(
      files,
      ([audio]) => Math.max(audio.size, BYTES_AT_ONCE / FILES_AT_ONCE),
      BYTES_AT_ONCE,
    )) {
      const opened = (await Promise.all(group.map((file) => this.open(...file)))).flat();
      const stored = await this.store.get(
        'audio',
        opened.map(({ audioHash }) => audioHash),
      );
      const learnt = (await Promise.all(opened.map((file, at) => this.examine(file, stored[at])))).flat();
      if (learnt.length > 0) await ifRoom(this.store.put('audio', learnt));
      await stage.advance(group.length);
    }
  }

  /** Names an excerpt's samples, whichever file or crop they come by. */
  keyOf(excerpt: Excerpt): string {
    const { audioHash, samples } = this.of(excerpt.clip);
    return [
      audioHash,
      ...boundsOf(excerpt, samples),
      ...(excerpt.boost === undefined ? [] : [excerpt.boost]),
    ].join('-');
  }

  /** Neighbouring excerpts of one clip share its decoding. */
  async load(excerpt: Excerpt): Promise<Samples> {
    const { clip } = excerpt;
    if (this.latest?.audio !== clip.audio)
      this.latest = { audio: clip.audio, samples: this.decodeAgain(clip) };
    const samples = (await this.latest.samples).subarray(...boundsOf(excerpt, this.samplesOf(clip)));
    if (excerpt.boost === undefined) return samples;
    const random = new Random('boost', excerpt.boost);
    return rawBoost(samples, () => random.next());
  }

  private async decodeAgain(clip: Clip): Promise<Samples> {
    const bytes = await clip.audio.read();
    if ((await this.hash(bytes)) !== this.of(clip).audioHash) throw changedInUse(clip.audio.path);
    return condition(await decodeAudio(bytes, clip.audio.path), this.conditioning);
  }

  private async hash(bytes: Bytes): Promise<string> {
    const { gainDb, trimToAtLeast, repeatTo } = this.conditioning;
    return sha256(
      [
        PREPROCESSING_VERSION,
        await sha256(bytes),
        gainDb,
        trimToAtLeast,
        ...(repeatTo ? [repeatTo] : []),
      ].join(' '),
    );
  }

  private blame(clips: Clip[], error: unknown): [] {
    if (!isBadInput(error)) throw error;
    for (const clip of clips) this.badClips.set(clip, { id: clip.id, reason: error.message });
    return [];
  }

  /** Nothing, for a file that cannot be read. */
  private async open(audio: InputFile, clips: Clip[]): Promise<OpenedFile[]> {
    try {
      const bytes = await audio.read();
      return [{ audio, clips, bytes, audioHash: await this.hash(bytes) }];
    } catch (error) {
      return this.blame(clips, error);
    }
  }

  /** Gives the entry to store, if there is a new one. */
  private async examine(
    { audio, clips, bytes, audioHash }: OpenedFile,
    entry: Bytes | undefined,
  ): Promise<[string, Bytes][]> {
    const stored = entry && Facts.safeParse(decodeJson(entry)).data;
    try {
      const facts = stored ?? (await this.measure(await decodeAudio(bytes, audio.path)));
      ensureLongEnough(this.upstream, facts.samples, audio.path);
      this.known.set(audio, { ...facts, audioHash });
      return stored ? [] : [[audioHash, encodeJson(facts)]];
    } catch (error) {
      return this.blame(clips, error);
    }
  }

  private async measure(decoded: Samples): Promise<z.infer<typeof Facts>> {
    return {
      samples: condition(decoded, this.conditioning).length,
      fingerprint: await sha256(decoded),
      silent: decoded.every((sample) => sample === decoded[0]),
    };
  }
}
