import { defined } from '../../base/collections.ts';
import { InputError } from '../../base/errors.ts';
import { baseName } from '../../base/files.ts';
import { formatBytes } from '../../base/format.ts';
import type { Job } from '../../base/job.ts';
import type { InstructionTask } from '../../datasets/instructions/task.ts';
import type { Manifest } from '../../datasets/manifest.ts';
import type { Samples } from '../../engine/features/windows.ts';
import { requireHead } from '../../engine/heads/stored.ts';
import { upstreamFor } from '../../engine/heads/upstream.ts';
import { TaskLibrary } from '../../engine/instructions/library.ts';
import type { Platform } from '../../engine/platform.ts';
import { requireProbeResult } from '../../engine/results.ts';
import { parseSettings, type Condition } from '../../engine/stress/conditions.ts';
import {
  deleteCurve,
  listCurves,
  loadCurve,
  readCurves,
  saveCurve,
  type Curve,
} from '../../engine/stress/curve.ts';
import { Degrader } from '../../engine/stress/degrader.ts';
import { exportAudio, readExportedTest, scorePredictions, TEST_FILE } from '../../engine/stress/elsewhere.ts';
import { headSubject, headTest, secondsFor } from '../../engine/stress/head.ts';
import { planStress, runStress, type StressPlan } from '../../engine/stress/run.ts';
import {
  readTasksOrDataset,
  systemSubject,
  systemTest,
  TEXT_METRICS,
  type Questions,
} from '../../engine/stress/system.ts';
import { joinClips } from '../../systems/clips.ts';
import { TASK_METRIC_IDS } from '../../tasks/dynamic/metrics.ts';
import type { Item, NextFiles } from '../files/items.ts';
import type { LocalSource, ModelSource } from '../sources.ts';
import type { OpenChoice, SystemChoice } from '../systems/choice.ts';
import { zipped } from './blob.ts';
import { InstructionSources } from './instruction-sources.ts';
import { Last } from './last.ts';
import { fileSet } from './local-files.ts';
import { Opener } from './opener.ts';
import type { AudioSources } from './sound.ts';

const MOST_ZIP_BYTES = 2e9;

/** Dropped files, or a task that was downloaded. */
export type DataSource = LocalSource | { kind: 'hub'; items: []; id: string };

export type StressTarget =
  | ({ kind: 'head'; id: string; model: ModelSource } & AudioSources)
  | { kind: 'data'; source: DataSource; task?: string; questions: Questions };

export interface StressRequest {
  target: StressTarget;
  /** As typed. They are checked here. */
  settings: unknown;
  recordings?: LocalSource;
}

/** What a system will be asked, and what else could be chosen. */
export interface Asking {
  tasks: string[];
  labels: string[];
  label?: string;
  instruction: string;
  metrics: string[];
  metric: string;
  normalizer?: string;
  takesJudge: boolean;
}

export interface Choices {
  system?: SystemChoice;
  judge?: SystemChoice;
}

/** Stress tests as the page uses them, in a worker. Every call names all that it needs. */
export class StressService {
  private readonly opener: Opener;
  private readonly tasks: InstructionSources;
  private readonly lastData = new Last<InstructionTask[] | Manifest>();
  private readonly lastOpened = new Last<Awaited<ReturnType<StressService['openAfresh']>>>();

  constructor(
    private readonly platform: Platform,
    private readonly openChoice: OpenChoice,
  ) {
    this.opener = new Opener(platform.store);
    this.tasks = new InstructionSources(platform.store);
  }

  async plan(request: StressRequest, next: NextFiles, job: Job): Promise<StressPlan & { asking?: Asking }> {
    const opened = await this.open(request, next, job);
    const { test, degrader } = opened;
    if (opened.kind === 'data') return { ...(await planStress(test, degrader)), asking: opened.asking };
    return planStress(test, degrader, (clips) => secondsFor(this.platform, opened.upstream, clips));
  }

  /** The sample's clip at a place, counted round and round. */
  async hear(
    request: StressRequest,
    condition: Condition,
    place: number,
    next: NextFiles,
    job: Job,
  ): Promise<Samples> {
    const { test, degrader } = await this.open(request, next, job);
    return new Float32Array(
      joinClips(await degrader.hear(test.sounds[place % test.sounds.length], condition)),
    );
  }

  async run(
    request: StressRequest,
    choices: Choices,
    next: NextFiles,
    onCurve: (curve: Curve) => unknown,
    job: Job,
  ) {
    const { platform } = this;
    const opened = await this.open(request, next, job);
    const open = (choice: SystemChoice) => this.openChoice(choice, next, job);
    const subjectOf = async () => {
      if (opened.kind === 'data')
        return systemSubject(
          await open(defined(choices.system)),
          opened.test,
          choices.judge && (await open(choices.judge)),
        );
      const head = await requireHead(platform.store, opened.result);
      return headSubject(platform, head, opened.upstream, opened.test, parseSettings(request.settings));
    };
    return runStress(platform.store, { ...opened, subject: await subjectOf(), onCurve }, job);
  }

  async exportAudio(request: StressRequest, next: NextFiles, job: Job): Promise<Blob> {
    const opened = await this.open(request, next, job);
    if (opened.kind !== 'data') throw new Error('Only a dataset or a task is exported.');
    const { bytes } = await planStress(opened.test, opened.degrader);
    if (bytes > MOST_ZIP_BYTES)
      throw new InputError(
        `This is about ${formatBytes(bytes)}, and a download holds up to ${formatBytes(MOST_ZIP_BYTES)}. Take a smaller sample, or use the command line’s "stress export".`,
      );
    return zipped(exportAudio(opened.test, opened.degrader, job));
  }

  async scorePredictions(items: Item[], name: string, { judge: choice }: Choices, next: NextFiles, job: Job) {
    const files = await this.opener.files.filesOf(items, next, job);
    const [own, other] = files.filter(({ path }) => baseName(path) === TEST_FILE);
    if (!own || other)
      throw new InputError(
        `Give the predictions with one ${TEST_FILE}: that of the audio that they were made from.`,
      );
    const judge = choice && (await this.openChoice(choice, next, job));
    const curve = await scorePredictions({ exported: await readExportedTest(own), files, name, judge }, job);
    await saveCurve(this.platform.store, curve);
    return curve;
  }

  /** A curve that is here already stays as it is. */
  async importCurves(items: Item[], next: NextFiles, job: Job): Promise<Curve[]> {
    const { store } = this.platform;
    const files = await this.opener.files.filesOf(items, next, job);
    const curves = (await Promise.all(files.map(readCurves))).flat();
    for (const curve of curves) if (!(await loadCurve(store, curve.id))) await saveCurve(store, curve);
    return curves;
  }

  listCurves() {
    return listCurves(this.platform.store);
  }

  deleteCurve(id: string): Promise<void> {
    return deleteCurve(this.platform.store, id);
  }

  async keptTasks(): Promise<string[]> {
    return (await new TaskLibrary(this.platform.store).list()).flatMap(({ id, complete }) =>
      complete ? id : [],
    );
  }

  private open(request: StressRequest, next: NextFiles, job: Job) {
    return this.lastOpened.get(request, () => this.openAfresh(request, next, job));
  }

  private async openAfresh(
    { target, settings: typed, recordings }: StressRequest,
    next: NextFiles,
    job: Job,
  ) {
    const { opener, platform } = this;
    const settings = parseSettings(typed);
    const noises = recordings && fileSet(await opener.files.list(recordings.items, next, job));
    if (target.kind === 'head') {
      const result = await requireProbeResult(platform.store, target.id);
      const upstream = upstreamFor(result, await opener.model(target.model, result.recipe, next, job));
      const { manifest } = await opener.dataset(target.dataset, next, job);
      const { noise } = await opener.inputs({ noise: target.noise }, next, job);
      const test = await headTest(platform.store, result, { manifest, noise }, settings, job);
      return {
        kind: 'head' as const,
        result,
        upstream,
        test,
        degrader: await Degrader.open(test, settings, noises),
      };
    }
    const { source } = target;
    const found = await this.lastData.get(source, async () =>
      source.kind === 'hub'
        ? (await this.tasks.tasks(source, next, job)).tasks
        : readTasksOrDataset(fileSet(await opener.files.list(source.items, next, job)), job),
    );
    const all = [found].flat();
    const chosen = all.find(({ name }) => name === target.task) ?? all[0];
    const test = await systemTest(chosen, target.questions, settings);
    const { marking, rows } = test.sheet;
    const asking: Asking = {
      ...marking,
      tasks: all.map(({ name }) => name),
      labels: 'rows' in chosen ? [] : chosen.labelColumns,
      label: test.label,
      instruction: rows[0].instruction,
      metrics: marking.by === 'desk' ? TEXT_METRICS : TASK_METRIC_IDS,
      takesJudge: marking.by === 'instructions',
    };
    return { kind: 'data' as const, asking, test, degrader: await Degrader.open(test, settings, noises) };
  }
}
