import { defined } from '../../base/collections.ts';
import { Gate } from '../../base/gate.ts';
import type { Job } from '../../base/job.ts';
import { hiddenStatesFile, pooledFeaturesFile, type FeatureFile } from '../../engine/heads/features.ts';
import { headKindOf } from '../../engine/heads/kinds/index.ts';
import { headAsOnnx } from '../../engine/heads/onnx.ts';
import { Predictor, type NamedClip } from '../../engine/heads/predictor.ts';
import type { Reading } from '../../engine/heads/reading.ts';
import {
  loadHead,
  onlyFold,
  readHeadFiles,
  requireHead,
  saveHead,
  type Head,
} from '../../engine/heads/stored.ts';
import { findByHash, likeliestFirst, upstreamFor } from '../../engine/heads/upstream.ts';
import type { Platform } from '../../engine/platform.ts';
import type { Result } from '../../engine/result.ts';
import { requireProbeResult } from '../../engine/results.ts';
import { cardUnder } from '../../engine/tuning/adapted.ts';
import { adaptedFiles } from '../../engine/tuning/save.ts';
import { ModelLibrary } from '../../store/models.ts';
import type { NextFiles } from '../files/items.ts';
import type { FoundFile } from '../files/tree.ts';
import { BASELINES, librarySource, type ModelSource, type RunRequest } from '../sources.ts';
import { blobOf, zipped } from './blob.ts';
import { headFacts, type HeadFacts } from './head-facts.ts';
import { inputFile } from './local-files.ts';
import { Opener } from './opener.ts';

/** A result's id, and where its model is. */
export interface HeadRequest {
  id: string;
  model: ModelSource;
}

const asBlob = ({ pieces }: FeatureFile) => blobOf(pieces);

/** Uses stored heads, in a worker apart from the engine's, so that it answers during a run. */
export class HeadsService {
  private readonly opener: Opener;
  private open?: { key: string; result: Result; predictor: Predictor };
  private readonly turns = new Gate(1);

  constructor(private readonly platform: Platform) {
    this.opener = new Opener(platform.store);
  }

  async factsOf(id: string): Promise<HeadFacts> {
    const result = await this.resultOf(id);
    headKindOf(result);
    return headFacts(result, (await loadHead(this.platform.store, result)) !== undefined);
  }

  /** For a result that was imported: the files that the command line wrote beside it. */
  async keepHead(id: string, files: FoundFile[]): Promise<void> {
    await saveHead(this.platform.store, await readHeadFiles(await this.resultOf(id), files.map(inputFile)));
  }

  /** Among the baselines, the `known` models and those that are downloaded. Gives an index for one that is known. */
  async findModel(
    id: string,
    known: ModelSource[],
    next: NextFiles,
    job: Job,
  ): Promise<ModelSource | number | undefined> {
    const result = await this.resultOf(id);
    const baselines = BASELINES.map((name): ModelSource => ({ kind: 'baseline', name }));
    const kept = likeliestFirst(result, await new ModelLibrary(this.platform.store).list()).map(
      librarySource,
    );
    const found = await findByHash(result, [...baselines, ...known, ...kept], (source) =>
      this.opener.model(source, result.recipe, next, job),
    );
    return found && (known.includes(found.candidate) ? known.indexOf(found.candidate) : found.candidate);
  }

  /** Rejects unless it is the result's model. */
  async checkModel({ id, model }: HeadRequest, next: NextFiles, job: Job): Promise<void> {
    const result = await this.resultOf(id);
    upstreamFor(result, await this.opener.model(model, result.recipe, next, job));
  }

  predict(request: HeadRequest, clip: NamedClip, fold: number | undefined, next: NextFiles, job: Job) {
    return this.withPredictor(request, next, job, async (predictor): Promise<Reading> => {
      return (await predictor.predict([clip], job, fold))[0];
    });
  }

  hiddenStates(request: HeadRequest, clip: NamedClip, next: NextFiles, job: Job): Promise<Blob> {
    return this.withPredictor(request, next, job, async (predictor) =>
      asBlob(hiddenStatesFile(await predictor.hiddenStates(clip, job), cardUnder(defined(this.open).result))),
    );
  }

  async onnx(id: string, fold: number | undefined): Promise<Blob> {
    const { bytes } = await headAsOnnx(onlyFold(await this.headOf(id), fold));
    return new Blob([bytes as Uint8Array<ArrayBuffer>]);
  }

  /** A zip of its folder. */
  async adaptedUpstream({ id, model }: HeadRequest, fold: number | undefined, next: NextFiles, job: Job) {
    const head = onlyFold(await this.headOf(id), fold);
    const files = adaptedFiles(head, await this.opener.model(model, head.result.recipe, next, job), job);
    async function* blobs() {
      for (const file of files) yield { path: file.name, content: await blobOf(file.pieces) };
    }
    return zipped(blobs());
  }

  async pooledFeatures(id: string, sources: Omit<RunRequest, 'settings'>, next: NextFiles, job: Job) {
    const result = await this.resultOf(id);
    const upstream = await this.opener.model(sources.model, result.recipe, next, job);
    const { manifest } = await this.opener.dataset(sources.dataset, next, job);
    const { lexicon, noise } = await this.opener.inputs(sources.inputs, next, job);
    return asBlob(
      await pooledFeaturesFile(this.platform, result, { upstream, manifest, lexicon, noise }, job),
    );
  }

  /** Frees the model. It is loaded again if it is needed again. */
  close(): Promise<void> {
    return this.turns.pass(() => this.unload());
  }

  private async unload(): Promise<void> {
    await this.open?.predictor.dispose();
    this.open = undefined;
  }

  private withPredictor<T>(
    request: HeadRequest,
    next: NextFiles,
    job: Job,
    work: (predictor: Predictor) => Promise<T>,
  ): Promise<T> {
    return this.turns.pass(async () => {
      job.signal?.throwIfAborted();
      const key = JSON.stringify(request);
      if (this.open?.key !== key) {
        await this.unload();
        const head = await this.headOf(request.id);
        const upstream = await this.opener.model(request.model, head.result.recipe, next, job);
        this.open = { key, result: head.result, predictor: new Predictor(this.platform, head, upstream) };
      }
      return work(this.open.predictor);
    });
  }

  private resultOf(id: string): Promise<Result> {
    return requireProbeResult(this.platform.store, id);
  }

  private async headOf(id: string): Promise<Head> {
    return requireHead(this.platform.store, await this.resultOf(id));
  }
}
