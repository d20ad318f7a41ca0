import { parquetMetadataAsync, parquetReadObjects, parquetSchema } from 'hyparquet';
import type { AsyncBuffer, FileMetaData, RowGroup, SchemaTree } from 'hyparquet';
import { z } from 'zod';
import { fileError, InputError, messageOf } from '../../base/errors.ts';
import type { InputFile } from '../../base/files.ts';
import { formatBytes } from '../../base/format.ts';
import { cleanCell, NoAudio, verbatimCell, type Table } from './table.ts';
import { refuseImpostor } from './text.ts';

const LARGEST_ROW_GROUP_BYTES = 1.5e9;
const CACHED_ROW_GROUPS = 2;

const Features = z.object({
  info: z.object({
    features: z.record(
      z.string(),
      z
        .object({ names: z.array(z.string()) })
        .optional()
        .catch(undefined),
    ),
  }),
});

type RowGroupAudio = Promise<unknown[]>;

/** The row groups read last, shared by all the files of a dataset so that memory stays bounded. */
export class RowGroupCache {
  private readonly columns = new Map<string, LastGroups>();

  of(column: string): LastGroups {
    const groups = this.columns.get(column) ?? new LastGroups();
    this.columns.set(column, groups);
    return groups;
  }
}

class LastGroups {
  private readonly groups = new Map<RowGroup, RowGroupAudio>();

  get(key: RowGroup, read: () => RowGroupAudio): RowGroupAudio {
    const group = this.groups.get(key) ?? read();
    this.groups.delete(key);
    this.groups.set(key, group);
    const [oldest] = this.groups.keys();
    if (this.groups.size > CACHED_ROW_GROUPS) this.groups.delete(oldest);
    return group;
  }
}

export interface Embedded {
  column: number;
  /** One for each row. */
  audio: InputFile[];
}

export interface ParquetTable extends Table {
  /** Present where the file holds the audio itself: the first of `audioColumns`. */
  embedded?: Embedded;
  audioColumns: Embedded[];
  /** The names of the columns that are stored as strings. */
  strings: string[];
}

/**
 * Reads every scalar column, but no audio. Class numbers become their names, and an audio cell its path.
 * With `verbatim`, only the columns that it accepts are read, lists among them, and cells are left as they are.
 */
export async function openParquet(
  file: InputFile,
  cache: RowGroupCache,
  verbatim?: (column: string) => boolean,
): Promise<ParquetTable> {
  const { buffer, metadata } = await footerOf(file);
  const read = (options: Omit<Parameters<typeof parquetReadObjects>[0], 'file'>) =>
    guarded(file, async () => {
      const { compressors } = await import('hyparquet-compressors');
      return parquetReadObjects({ file: buffer, compressors, ...options });
    });

  const all = parquetSchema(metadata).children;
  const fields = all.filter((field) =>
    verbatim ? verbatim(nameOf(field)) : bytesOf(field) !== undefined || field.children.length === 0,
  );
  const columns = fields.map(nameOf);
  const audioFields = fields.filter(bytesOf);
  const audioNames = audioFields.map(nameOf);
  const records = await read({ metadata: audioFields.reduce(withoutAudio, metadata), columns });
  const classNames = classNamesOf(metadata);
  const cellOf = verbatim ? verbatimCell : cleanCell;
  const rows = records.map((record, at) => ({
    number: at + 1,
    cells: columns.map((name) => {
      const value = audioNames.includes(name) ? record[name]?.path : record[name];
      const names = classNames[name]?.names;
      // An unlabelled row has class -1.
      return cellOf(names && value !== null && typeof value !== 'string' ? names[Number(value)] : value);
    }),
  }));

  const audioColumns = audioNames.flatMap((audioName) => {
    const column = columns.indexOf(audioName);
    const audio: InputFile[] = [];
    let empty = 0;
    for (const group of metadata.row_groups) {
      const [rowStart, count] = [audio.length, Number(group.num_rows)];
      const chunk = group.columns.find(({ meta_data }) =>
        isAudioChunk(meta_data?.path_in_schema, audioName),
      )?.meta_data;
      const bytes = Number(chunk?.total_uncompressed_size ?? 0);
      if (bytes > LARGEST_ROW_GROUP_BYTES) {
        throw fileError(
          file.path,
          `a row group holds ${formatBytes(bytes)} of audio, and at most ${formatBytes(LARGEST_ROW_GROUP_BYTES)} can be read. Write it with a smaller row_group_size.`,
        );
      }
      empty += Number(chunk?.statistics?.null_count ?? 0);
      const readGroup = async () => {
        const rowEnd = rowStart + count;
        const cells = await read({ metadata, columns: [audioName], rowStart, rowEnd, utf8: false });
        return cells.map((record) => record[audioName]?.bytes);
      };
      rows.slice(rowStart, rowStart + count).forEach(({ number, cells }, at) => {
        const path = `${file.path}#${number}${cells[column] && `:${cells[column]}`}`;
        audio.push({
          path,
          size: Math.ceil(bytes / count),
          async read(from, to) {
            const content = (await cache.of(audioName).get(group, readGroup))[at];
            if (!(content instanceof Uint8Array)) throw new NoAudio(`${path}: this row holds no audio.`);
            return content.slice(from, to);
          },
        });
      });
    }
    return rows.length > 0 && empty === rows.length ? [] : [{ column, audio }];
  });
  const strings = fields.filter(isString).map(nameOf);
  return { path: file.path, columns, rows, embedded: audioColumns.at(0), audioColumns, strings };
}

/** Several readers ask about one file. */
const knownColumns = new WeakMap<InputFile, string[]>();

export async function parquetColumns(file: InputFile): Promise<string[]> {
  const columns =
    knownColumns.get(file) ?? parquetSchema((await footerOf(file)).metadata).children.map(nameOf);
  knownColumns.set(file, columns);
  return columns;
}

async function footerOf(file: InputFile) {
  refuseImpostor(file, await file.read(0, 512));
  const buffer: AsyncBuffer = {
    byteLength: file.size,
    slice: async (from, to) => exactBuffer(await file.read(from, to)),
  };
  const metadata = await guarded(file, () => parquetMetadataAsync(buffer, { initialFetchSize: 2 ** 16 }));
  return { buffer, metadata };
}

const nameOf = ({ element }: SchemaTree) => element.name;
const bytesOf = ({ children }: SchemaTree) => children.find((child) => nameOf(child) === 'bytes');
const isString = ({ element }: SchemaTree) =>
  element.converted_type === 'UTF8' || element.logical_type?.type === 'STRING';

function isAudioChunk(path: string[] | undefined, audioName: string): boolean {
  return path?.[0] === audioName && path[1] === 'bytes';
}

/** The library reads a structure whole, so the audio's bytes are hidden from it in order to get at the paths. */
function withoutAudio(metadata: FileMetaData, audioField: SchemaTree): FileMetaData {
  const bytes = bytesOf(audioField)?.element;
  return {
    ...metadata,
    schema: metadata.schema
      .filter((element) => element !== bytes)
      .map((element) =>
        element === audioField.element
          ? { ...element, num_children: audioField.children.length - 1 }
          : element,
      ),
    row_groups: metadata.row_groups.map((group) => ({
      ...group,
      columns: group.columns.filter(
        ({ meta_data }) => !isAudioChunk(meta_data?.path_in_schema, audioField.element.name),
      ),
    })),
  };
}

function classNamesOf(metadata: FileMetaData): z.infer<typeof Features>['info']['features'] {
  const text = metadata.key_value_metadata?.find(({ key }) => key === 'huggingface')?.value;
  try {
    return Features.parse(JSON.parse(text ?? '')).info.features;
  } catch {
    return {};
  }
}

function exactBuffer(bytes: Uint8Array<ArrayBuffer>): ArrayBuffer {
  return bytes.length === bytes.buffer.byteLength ? bytes.buffer : bytes.slice().buffer;
}

async function guarded<T>(file: InputFile, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw fileError(file.path, `this Parquet file is damaged or incomplete (${messageOf(error)}).`);
  }
}
