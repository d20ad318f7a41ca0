/** What the codec view has been given and is doing. It outlasts the view, so that a run goes on behind another. */
import url from '../../../../workers/codec.ts?worker&url';
import { defined } from '../../../base/collections.ts';
import { Connection, starter } from '../../bridge/connection.ts';
import type { Item } from '../../files/items.ts';
import type { CodecRun, CodecScores, CodecService, Folder, HeadChoice } from '../../services/codec.ts';
import { itemsOf } from '../../sources.ts';
import { whileAwake } from '../../state/awake.ts';
import { feedOf } from '../../state/requests.ts';
import { Task } from '../../state/task.svelte.ts';
import { itemsOfChoices, type SystemChoice } from '../../systems/choice.ts';

const service = new Connection<CodecService>(starter(url));

const numberIn = (text: string) => (text.trim() ? Number(text.replace(',', '.')) : undefined);

class FolderRow {
  kbps = $state('');
  pesq: Item | undefined = $state.raw();

  constructor(readonly folder: Folder) {}
}

export class HeadRow {
  /** Undefined until the result's model and dataset are at hand. */
  choice: HeadChoice | undefined = $state.raw();

  constructor(readonly id: string) {}
}

class CodecBench {
  rows: FolderRow[] = $state.raw([]);
  chosenOriginal: FolderRow | undefined = $state.raw();
  recognises = $state(false);
  recogniser: SystemChoice | undefined = $state.raw();
  transcripts: Item[] | undefined = $state.raw();
  heads: HeadRow[] = $state.raw([]);
  sample = $state('');
  readonly sorting = new Task<Folder[]>();
  readonly scores = new Task<CodecScores>();

  /** No folder is taken for it without a sign, since exchanged sides give plausible scores. */
  get original(): FolderRow | undefined {
    const { rows, chosenOriginal } = this;
    return rows.find((row) => row === chosenOriginal) ?? rows.find(({ folder }) => folder.namedAsOriginal);
  }

  /** What to do before a run is possible. */
  get lacks(): string | undefined {
    if (!this.original) return 'Mark the folder of originals.';
    if (this.rows.length < 2) return 'Add a folder of resynthesised audio.';
    if (this.recognises && !this.recogniser) return 'Choose the recogniser.';
    return this.heads.some(({ choice }) => !choice)
      ? 'A head still needs its model or its dataset.'
      : undefined;
  }

  async add(items: Item[] | Promise<Item[]>): Promise<void> {
    const found = await this.sorting.follow(async (job) => {
      const given = await items;
      return service.call((own, link) => own.sort(given, feedOf(given), link), job);
    });
    if (found) this.rows = [...this.rows, ...found.map((folder) => new FolderRow(folder))];
  }

  remove(row: FolderRow): void {
    this.rows = this.rows.filter((other) => other !== row);
  }

  run(): void {
    const { rows, original, recognises } = this;
    const run: CodecRun = {
      original: defined(original).folder,
      codecs: rows
        .filter((row) => row !== original)
        .map(({ folder, kbps, pesq }) => ({ folder, kbps: numberIn(kbps), pesq })),
      recogniser: recognises ? this.recogniser : undefined,
      transcripts: recognises ? this.transcripts : undefined,
      heads: this.heads.flatMap(({ choice }) => choice ?? []),
      sample: numberIn(this.sample.replaceAll(',', '')),
    };
    const feed = feedOf([
      ...rows.flatMap(({ folder, pesq }) => (pesq ? [folder.item, pesq] : folder.item)),
      ...itemsOfChoices(run.recogniser),
      ...(run.transcripts ?? []),
      ...run.heads.flatMap(({ model, dataset }) => itemsOf(model, dataset)),
    ]);
    void this.scores.start((job) =>
      whileAwake(() => service.call((own, link) => own.run(run, feed, link), job)),
    );
  }

  open(ids: string[]): void {
    void this.scores.start(() => service.call((own) => own.open(ids)));
  }
}

export const bench = new CodecBench();
