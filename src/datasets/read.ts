import { isAudioPath } from '../audio/formats.ts';
import { fileError, InputError } from '../base/errors.ts';
import { extensionOf, type FileSet } from '../base/files.ts';
import { formatCount, plural } from '../base/format.ts';
import type { Job } from '../base/job.ts';
import { rankColumns } from './columns.ts';
import { classFolders } from './layouts/class-folders.ts';
import { commonVoice } from './layouts/common-voice.ts';
import { covost } from './layouts/covost.ts';
import { fileNames } from './layouts/file-names.ts';
import { fleurs } from './layouts/fleurs.ts';
import { fluentSpeechCommands } from './layouts/fluent-speech-commands.ts';
import { iemocap } from './layouts/iemocap.ts';
import { kaldi } from './layouts/kaldi.ts';
import { libri2Mix } from './layouts/libri2mix.ts';
import { libriSpeech } from './layouts/librispeech.ts';
import { minds14 } from './layouts/minds14.ts';
import { mlSuperb } from './layouts/ml-superb.ts';
import { mls } from './layouts/mls.ts';
import { pairedFolders } from './layouts/paired-folders.ts';
import { parquet } from './layouts/parquet.ts';
import { quesst14 } from './layouts/quesst14.ts';
import { rttmFolder } from './layouts/rttm-folder.ts';
import { snips } from './layouts/snips.ts';
import { speechCommands } from './layouts/speech-commands.ts';
import { spoofProtocols } from './layouts/spoof-protocols.ts';
import { foundTable, namedTable } from './layouts/table.ts';
import { targetSpeaker } from './layouts/target-speaker.ts';
import { HOW_TO_LABEL, unlabelled } from './layouts/unlabelled.ts';
import { vcc2020 } from './layouts/vcc2020.ts';
import { voiceBank } from './layouts/voicebank.ts';
import { voxCeleb1 } from './layouts/voxceleb1.ts';
import { voxPopuli } from './layouts/voxpopuli.ts';
import type { Clip, Manifest } from './manifest.ts';
import { leftOut } from './notes.ts';
import { ownOutputs } from './own-outputs.ts';
import { isHidden, type Draft, type Reader, type Source } from './reader.ts';
import { isRttm } from './rttm.ts';
import { slotTypesOf } from './slot-types.ts';
import { tallyLabels, unifySpellings } from './spellings.ts';
import { trialLists } from './target-speaker/lists.ts';
import { readTrials } from './trials.ts';

/** The first that knows the layout reads it. */
const READERS: Reader[] = [
  spoofProtocols,
  // Its metadata.json is no table of clips.
  targetSpeaker,
  namedTable,
  mlSuperb,
  fleurs,
  mls,
  voxPopuli,
  minds14,
  covost,
  commonVoice,
  voiceBank,
  vcc2020,
  libri2Mix,
  kaldi,
  libriSpeech,
  snips,
  quesst14,
  fluentSpeechCommands,
  iemocap,
  voxCeleb1,
  speechCommands,
  parquet,
  foundTable,
  rttmFolder,
  pairedFolders,
  classFolders,
  fileNames,
];
/** For a single file, whose neighbours say nothing about it. */
const FILE_READERS = [kaldi, covost, namedTable, fleurs, mls, voxPopuli, minds14, parquet];
/** Layouts whose labels come from paths, where a table may hold those that the user meant. */
const UNLISTED_LAYOUTS = [classFolders.layout, fileNames.layout];

const UNREAD_AUDIO = /\.(aac|aiff?|aifc|amr|ape|au|caf|gsm|pcm|raw|wma|wv|3gp)$/i;
const ARCHIVE = /\.(zip|tar|tgz|gz|bz2|xz|7z|rar)$/i;
const TABLE = /\.(csv|tsv|jsonl|xlsx?|ods)$/i;
const SPREADSHEET = /\.(xlsx?|ods|numbers)$/i;

/** Works out a dataset's layout and lists its clips, without reading any audio. */
export async function readDataset(set: FileSet, job: Job = {}): Promise<Manifest> {
  const isOutput = ownOutputs(set.files);
  const files = set.files.filter(({ path }) => path === set.chosen || !(isHidden(path) || isOutput(path)));
  const source: Source = { ...set, files, audio: files.filter(({ path }) => isAudioPath(path)), job };
  const { chosen } = set;
  if (chosen !== undefined) {
    if (isAudioPath(chosen))
      throw fileError(chosen, 'this is one recording. A dataset is a folder or a table.');
    refuseUnopened([chosen]);
  }
  for (const reader of chosen === undefined ? READERS : FILE_READERS) {
    job.signal?.throwIfAborted();
    const draft = await reader.read(source);
    if (draft) return finish(source, reader.layout, draft);
  }
  // A table that was passed over has the most useful complaint.
  const table = files.find(({ path }) => TABLE.test(path));
  if (table && chosen === undefined && source.audio.length > 0)
    return readDataset({ ...set, chosen: table.path }, job);
  const plain = chosen === undefined && (await unlabelled.read(source));
  if (plain) return finish(source, unlabelled.layout, plain);
  throw whyUnread(source);
}

async function finish(source: Source, layout: string, draft: Draft): Promise<Manifest> {
  const { description, firstColumns = [], badClips = [], explained = [] } = draft;
  const used = new Set([
    ...draft.clips.flatMap(({ audio, sources = [] }) => [audio, ...sources]),
    ...explained,
  ]);
  // Beside a train split, a clip with none could belong anywhere.
  const hasTrain = draft.clips.some((clip) => clip.split === 'train');
  const kept = draft.clips.filter(({ id, split }) => {
    if (hasTrain && !split) badClips.push({ id, reason: `${id}: it has no split, while other clips do.` });
    return !hasTrain || split;
  });
  if (kept.length === 0) {
    const cause = badClips.at(0)?.reason ?? draft.notes?.at(0) ?? 'Its lists are empty.';
    throw new InputError(`${source.name} has no clip that can be used. ${cause}`);
  }

  const tallies = tallyLabels(kept);
  const unused = source.audio.filter((file) => !used.has(file));
  const unread = source.files.filter((file) => UNREAD_AUDIO.test(file.path) && !used.has(file));
  const tables = UNLISTED_LAYOUTS.includes(layout) ? source.files.filter(({ path }) => TABLE.test(path)) : [];
  const notes = [
    ...(draft.notes ?? []),
    ...unifySpellings(kept, tallies),
    ...leftOut(
      unused,
      'audio file',
      layout === 'table' ? 'that no row refers to' : 'with no place in this layout',
    ),
    ...leftOut(tables, 'table', 'not in UTF-8 text with a "file_name" column'),
    ...leftOut(unread, 'file', 'in an audio format that cannot be read'),
  ];
  const clips: Clip[] = kept;
  for (const clip of clips) clip.speaker = clip.labels.get('speaker');
  const labelColumns = rankColumns(tallies, clips.length, firstColumns);
  const { notes: trialNotes, ...trials } = await readTrials(source.files, clips);
  return {
    name: source.name,
    layout,
    description,
    clips,
    labelColumns,
    badClips,
    notes: [...notes, ...trialNotes],
    ...draft.extras,
    ...trialLists(source, draft),
    ...trials,
    slotTypes: slotTypesOf(clips, draft.extras?.slotTypes),
  };
}

function refuseUnopened(paths: string[]): void {
  const spreadsheet = paths.find((path) => SPREADSHEET.test(path));
  if (spreadsheet)
    throw fileError(spreadsheet, 'spreadsheets are not read. Save it as "CSV UTF-8", beside the audio.');
  const archive = paths.find((path) => ARCHIVE.test(path));
  if (archive) throw fileError(archive, 'this is an archive. Unpack it, and use the folder.');
}

function whyUnread({ name, files, audio }: Source): InputError {
  const rttm = files.find(isRttm);
  if (rttm)
    return fileError(rttm.path, 'no SPEAKER line names a recording by the name of an audio file here.');
  if (audio.length > 0) {
    return fileError(
      name,
      `it holds ${plural(audio.length, 'audio file')}, but no labels were found. ${HOW_TO_LABEL}`,
    );
  }
  refuseUnopened(files.map(({ path }) => path));
  const unread = files.find(({ path }) => UNREAD_AUDIO.test(path));
  if (unread)
    return fileError(
      unread.path,
      `.${extensionOf(unread.path)} audio cannot be read. Convert it to WAV or FLAC.`,
    );
  return fileError(
    name,
    files.length === 0
      ? 'the folder is empty.'
      : `no audio is among its files (${formatCount(files.length)}).`,
  );
}
