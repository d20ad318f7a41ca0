import { groupBy } from '../../base/collections.ts';
import { baseName, folderOf, type InputFile } from '../../base/files.ts';
import { Listing } from '../listing.ts';
import type { Split } from '../manifest.ts';
import { leftOut } from '../notes.ts';
import type { Source } from '../reader.ts';
import { audioBelow, labelsOf, listsNamed, refusePacked } from './corpus.ts';

export interface Entry {
  where: string;
  /** Of its audio. */
  name?: string;
  /** Why the row cannot be used, as it continues a sentence that begins with the name. */
  fault?: string;
  split?: Split;
  labels: Record<string, string | undefined>;
}

/** Collects the clips of several lists. One whose audio was never downloaded is noted, and is no fault. */
export class CorpusListing {
  readonly find: ReturnType<typeof audioBelow>;
  private readonly listing = new Listing();
  private readonly withoutAudio: InputFile[] = [];
  private hasAudio = false;
  private folders?: Map<string, string[]>;

  constructor(private readonly source: Source) {
    this.find = audioBelow(source);
  }

  /** Those with audio anywhere below them. */
  foldersNamed(name = ''): string[] {
    if (!this.folders) {
      const all = new Set(this.source.audio.map(({ path }) => folderOf(path)));
      for (const folder of all) all.add(folderOf(folder));
      all.delete('');
      this.folders = groupBy(all, (folder) => baseName(folder).toLowerCase());
    }
    return this.folders.get(name.toLowerCase()) ?? [];
  }

  /** The audio lies below the first of `folders` that has any of it. */
  add(list: InputFile, folders: string[], entries: Entry[]): void {
    if (entries.length === 0) return;
    const folder = folders.find((one) => entries.some(({ name = '' }) => this.find(one, name)));
    if (folder === undefined) return void this.withoutAudio.push(list);
    this.hasAudio = true;
    for (const { where, name = '', fault, split, labels } of entries) {
      const audio = this.find(folder, name);
      if (fault) this.listing.reject(where, name, fault, audio);
      else if (audio) this.listing.add(where, audio, { split, labels: labelsOf(labels) });
      else this.listing.reject(where, name, name ? 'was not found.' : 'names no audio file.');
    }
  }

  reject(...what: Parameters<Listing['reject']>): void {
    this.listing.reject(...what);
  }

  /** Nothing where no list has its audio and the corpus is here in another form, as in a clone from the Hub. */
  finish(corpus: string, remedy: string, otherForms = /\.parquet$/i) {
    const first = this.withoutAudio.at(0);
    if (first && !this.hasAudio) {
      if (listsNamed(this.source, otherForms).length > 0) return undefined;
      refusePacked(this.source, corpus);
      this.listing.reject(first.path, 'its audio', `was not found. ${remedy}`);
    }
    const listed = this.listing.finish();
    const missing = leftOut(this.withoutAudio, 'list', 'whose audio is missing or still packed');
    return { ...listed, notes: [...listed.notes, ...missing] };
  }
}
