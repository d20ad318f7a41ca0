/** The sets of Spoof-SUPERB, side by side as they were unpacked. ASVspoof 2019 LA also gives train and dev. */
import { chunks } from '../../base/collections.ts';
import { fileError } from '../../base/errors.ts';
import { baseName, folderOf, type InputFile } from '../../base/files.ts';
import { listSome } from '../../base/format.ts';
import { Stage } from '../../base/job.ts';
import { columnKey } from '../columns.ts';
import { fieldsOf, readLines } from '../lines.ts';
import { Listing } from '../listing.ts';
import { labelsOf, listsNamed, refusePacked } from '../multilingual/corpus.ts';
import { leftOut } from '../notes.ts';
import type { Reader, Source } from '../reader.ts';
import { splitNamed } from '../split-names.ts';
import { trialFinder } from '../spoofing/finder.ts';
import { BONA_FIDE, SPOOF, spoofKey } from '../spoofing/keys.ts';
import { PROTOCOLS, type ListedTrial, type Protocol, type SpoofSet } from '../spoofing/sets.ts';
import { parseDelimited } from '../tables/delimited.ts';
import { readList, startOf } from '../tables/text.ts';

const MULTILINGUAL: SpoofSet = 'MLAAD and M-AILABS';
const [MLAAD, M_AILABS] = [/(^|\/)mlaad[^/]*\//i, /(^|\/)m[-_]?ai[-_]?labs[^/]*\//i];

async function protocolsIn(source: Source): Promise<{ list: InputFile; protocol: Protocol }[]> {
  const found: { list: InputFile; protocol: Protocol }[] = [];
  for (const protocol of PROTOCOLS) {
    if (found.some((other) => other.protocol.set === protocol.set)) continue;
    for (const list of listsNamed(source, protocol.name))
      if (protocol.opening?.test(await startOf(list)) ?? true) found.push({ list, protocol });
  }
  return found;
}

async function trialsIn(
  list: InputFile,
  { columns, trialOf }: Protocol,
): Promise<(ListedTrial & { where: string })[]> {
  if (typeof columns === 'number') {
    const trials = (await readLines(list)).map(({ where, text }) => ({
      where,
      ...trialOf(fieldsOf(text, columns)),
    }));
    // A title may stand above the first trial.
    return trials.slice(
      Math.max(
        0,
        trials.findIndex(({ id }) => /_\d/.test(id)),
      ),
    );
  }
  const table = parseDelimited(list.path, await readList(list), {
    isHeader: (cells) => columns.every((column) => cells.map(columnKey).includes(column)),
    noHeader: `no header with the columns ${columns.join(', ')} was found.`,
  });
  const places = columns.map((column) => table.columns.map(columnKey).indexOf(column));
  return table.rows.map(({ number, cells }) => ({
    where: `${list.path}, row ${number}`,
    ...trialOf(places.map((at) => cells[at] ?? '')),
  }));
}

/** These two have no protocol: one is all spoofed, by the system that names each folder, and the other all bona fide. */
function multilingualTrials({ audio }: Source): (ListedTrial & { audio: InputFile })[] {
  const [spoofed, genuine] = [MLAAD, M_AILABS].map((folder) => audio.filter(({ path }) => folder.test(path)));
  if (spoofed.length === 0 || genuine.length === 0) return [];
  return [
    ...spoofed.map((file) => ({
      id: file.path,
      audio: file,
      key: SPOOF,
      attack: baseName(folderOf(file.path)),
    })),
    ...genuine
      .filter(({ path }) => !MLAAD.test(path))
      .map((file) => ({ id: file.path, audio: file, key: BONA_FIDE })),
  ];
}

function labelsFor(set: SpoofSet, { id, key, speaker, attack }: ListedTrial) {
  const label = spoofKey(key);
  return labelsOf({
    label,
    set,
    attack: label === SPOOF && attack !== '-' ? attack : undefined,
    speaker,
    trial: id,
  });
}

export const spoofProtocols: Reader = {
  layout: 'spoof-protocols',
  async read(source) {
    // M-AILABS has tables of this name in its folders, so only one at the top outranks the protocols.
    if (source.files.some(({ path }) => /^metadata\.(csv|tsv|jsonl)$/i.test(path))) return undefined;
    const [protocols, multilingual] = [await protocolsIn(source), multilingualTrials(source)];
    if (protocols.length === 0 && multilingual.length === 0) return undefined;
    if (source.audio.length === 0) refusePacked(source, protocols[0].protocol.set);

    // A few of Deepfake-Eval's recordings are MP4 files called `.dat`.
    const misnamed = source.files.filter(({ path }) => /(^|\/)audio-data\/[^/]+\.dat$/i.test(path));
    const [finder, listing, sets] = [
      trialFinder([...source.audio, ...misnamed]),
      new Listing(),
      new Set<SpoofSet>(),
    ];
    const stage = new Stage(source.job, 'Reading the dataset', protocols.length, 'files');
    const withoutAudio: InputFile[] = [];
    for (const { list, protocol } of protocols) {
      const [find, trials] = [finder(list, protocol), await trialsIn(list, protocol)];
      const split = splitNamed(/\.cm\.(\w+)/i.exec(baseName(list.path))?.[1] ?? '') ?? 'test';
      if (!trials.some(({ id }) => find(id).length > 0)) {
        if (split !== 'test' || protocols.length === 1)
          throw fileError(
            list.path,
            'none of the audio that it lists was found. Unpack it beside the protocols.',
          );
        withoutAudio.push(list);
        await stage.advance();
        continue;
      }
      sets.add(protocol.set);
      for (const some of chunks(trials, 2000)) {
        for (const trial of some) {
          const { where, id, key = '' } = trial;
          const files = find(id);
          if (files.length > 1) listing.reject(where, id, `could be ${files[0].path} or ${files[1].path}.`);
          else if (!spoofKey(key))
            listing.reject(where, id, `has "${key}" where bonafide or spoof belongs.`, files.at(0));
          else if (files.length === 0) listing.reject(where, id, 'was not found.');
          else listing.add(where, files[0], { split, labels: labelsFor(protocol.set, trial) });
        }
        await stage.skip(0);
      }
      await stage.advance();
    }
    if (multilingual.length > 0) sets.add(MULTILINGUAL);
    for (const trial of multilingual)
      listing.add(trial.id, trial.audio, { split: 'test', labels: labelsFor(MULTILINGUAL, trial) });

    const listed = listing.finish();
    return {
      ...listed,
      description: `Bona fide and spoofed speech from ${listSome([...sets], 10)}.`,
      firstColumns: ['label', 'attack', 'set', 'speaker'],
      notes: [
        ...listed.notes,
        ...leftOut(withoutAudio, 'protocol', 'whose audio is missing or still packed'),
      ],
    };
  },
};
