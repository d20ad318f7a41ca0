import { fileError } from '../base/errors.ts';
import type { FileSet } from '../base/files.ts';
import { formatBytes, formatCount, plural } from '../base/format.ts';
import type { Job } from '../base/job.ts';
import type { Manifest } from '../datasets/manifest.ts';
import { ownOutputs } from '../datasets/own-outputs.ts';
import { summariseDataset } from '../datasets/summary.ts';
import { modelFacts, type Fact } from '../report/facts.ts';
import { looksLikeCheckpoint } from '../upstreams/checkpoints/open.ts';
import { openUpstream } from '../upstreams/open.ts';
import type { ModelCard } from '../upstreams/upstream.ts';
import { printFacts, printJson } from './terminal.ts';
import { findUpstream, type UpstreamFlags } from './upstream.ts';

const MOST_BAD_CLIPS = 10;
/** Their values are not classes, and they have lines of their own. */
const TEXT_COLUMNS = ['transcription', 'slots'];

const counted = (count: number, noun: string) => (count > 0 ? plural(count, noun) : undefined);

/** A dataset or a checkpoint may share its folder with a result. */
function isResult({ chosen, files }: FileSet): boolean {
  if (chosen !== undefined) return chosen === 'result.json';
  const isOutput = ownOutputs(files);
  const own = /^(result\.json|recipe\.json|report\.html|finished\.txt|head-\d+\.safetensors|scores-.*\.txt)$/;
  return (
    files.some(({ path }) => path === 'result.json') &&
    files.every(({ path }) => own.test(path) || isOutput(path))
  );
}

export async function inspect(
  path: string,
  flags: UpstreamFlags & { json?: boolean },
  job: Job,
): Promise<void> {
  const source = await findUpstream(path, flags.cache, job);
  if (typeof source !== 'string' && isResult(source))
    throw fileError(
      path,
      'this is a result, not a checkpoint or a dataset. Open its report.html, or give it to compare, layers or predict.',
    );
  const { document, facts } =
    typeof source === 'string' || (await looksLikeCheckpoint(source))
      ? describeModel((await openUpstream(source, flags, job)).card)
      : await describeDataset(await (await import('../datasets/read.ts')).readDataset(source, job));
  if (flags.json) printJson(document);
  else printFacts([...facts, ...document.notes.map((note): Fact => ['Note', note])]);
}

function describeModel(card: ModelCard) {
  const facts: Fact[] = [...modelFacts(card), ['Hash', card.hash]];
  return { document: { kind: 'checkpoint', ...card }, facts };
}

async function describeDataset(manifest: Manifest) {
  const { suggestTask } = await import('../tasks/suggest.ts');
  const summary = summariseDataset(manifest);
  const { splits, folds, speakers, turns, columns, badClips, badClipCount } = summary;
  const task = suggestTask(manifest).id;
  const given = Object.entries(splits).flatMap(([split, clips]) =>
    clips > 0 ? [`${formatCount(clips)} ${split === 'none' ? 'in no split' : split}`] : [],
  );
  const facts: Fact[] = [
    ['Name', summary.name],
    ['Contents', summary.description],
    ['Clips', `${formatCount(summary.clips)} (${formatBytes(summary.bytes)})`],
    [
      'Split',
      folds > 0
        ? plural(folds, 'fold')
        : splits.none === summary.clips
          ? 'none given; a run makes one'
          : given.join(', '),
    ],
    ['Speakers', speakers > 0 ? formatCount(speakers) : 'not known'],
    ['Transcripts', counted(summary.transcribed, 'clip')],
    ['Slots', counted(summary.slotTypes, 'type')],
    [
      'Turns',
      turns > 0
        ? `${formatCount(turns)}, with up to ${plural(summary.mostSpeakersPerRecording, 'speaker')} in a recording`
        : undefined,
    ],
    ['Trials', counted(summary.trials, 'pair')],
    ['Queries', counted(summary.queries, 'clip')],
    ['Hidden test', counted(summary.unlabelledTest, 'unlabelled clip')],
    ...columns
      .filter(({ name }) => !TEXT_COLUMNS.includes(name))
      .map(({ name, classCount, classes, unlabelled }): Fact => {
        const largest = classes.slice(0, 5).map((one) => `${one.name} (${formatCount(one.clips)})`);
        const shown = [...largest, ...(classCount > largest.length ? ['…'] : [])].join(', ');
        const blank = unlabelled > 0 ? `; ${plural(unlabelled, 'clip')} unlabelled` : '';
        return ['Label', `${name}, ${plural(classCount, 'class', 'classes')}: ${shown}${blank}`];
      }),
    ['Suggested task', task],
    ['Unusable', counted(badClipCount, 'clip')],
    ...badClips.slice(0, MOST_BAD_CLIPS).map((clip): Fact => ['', clip.reason]),
  ];
  return { document: { kind: 'dataset', ...summary, suggestedTask: task }, facts };
}
