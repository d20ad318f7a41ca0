/** The sets of Spoof-SUPERB, and how each one's protocol file lists its trials. */
import { BONA_FIDE, SPOOF } from './keys.ts';

/** With the number of their trials, in the benchmark's order. */
export const SPOOF_SETS = {
  'ASVspoof 2019 LA': 71_237,
  'ASVspoof 2021 LA': 181_566,
  'ASVspoof 2021 DF': 611_829,
  'ASVspoof 5': 680_774,
  'In-the-Wild': 31_779,
  'Deepfake-Eval 2024': 56_481,
  'Famous Figures': 348_135,
  'ASVspoof laundered': 2_065_873,
  'MLAAD and M-AILABS': 1_040_006,
  SpoofCeleb: 91_130,
};
export type SpoofSet = keyof typeof SPOOF_SETS;

export interface ListedTrial {
  /** As the protocol has it. */
  id: string;
  key?: string;
  speaker?: string;
  attack?: string;
}

export interface Protocol {
  set: SpoofSet;
  name: RegExp;
  /** What its first lines hold, where other files have the same name. */
  opening?: RegExp;
  /** The keys of its header's columns, in the order that `trialOf` takes them. Without a header, how many fields it needs. */
  columns: string[] | number;
  trialOf(fields: string[]): ListedTrial;
  /** Audio of another set or split, whose names may be the same. */
  foreign?: RegExp;
}

/** ASVspoof's lines begin with a speaker and an id. */
const asvspoof = (attack: number, key: number) => ({
  columns: key + 1,
  trialOf: (fields: string[]) => ({
    speaker: fields[0],
    id: fields.at(1) ?? '',
    attack: fields[attack],
    key: fields[key],
  }),
});

const OF_2021 = { ...asvspoof(4, 5), name: /^trial_metadata\.txt$/i, foreign: /ASVspoof2019_\w+\/flac\//i };
const idAndKey = ([id, key]: string[]) => ({ id, key });

export const PROTOCOLS: Protocol[] = [
  {
    ...asvspoof(3, 4),
    set: 'ASVspoof 2019 LA',
    name: /^ASVspoof2019\.LA\.cm\.(train\.trn|dev\.trl|eval\.trl)\.txt$/i,
    foreign: /ASVspoof2021_\w+\/flac\//i,
  },
  // The keys for speaker verification have the same name, and other words.
  { ...OF_2021, set: 'ASVspoof 2021 LA', opening: /^(?![^]*target)[^]*\bLA_E_\d/i },
  { ...OF_2021, set: 'ASVspoof 2021 DF', opening: /\bDF_E_\d/i },
  { ...asvspoof(7, 8), set: 'ASVspoof 5', name: /^ASVspoof5\.eval\.track_1\.tsv$/i },
  { ...asvspoof(2, 3), set: 'ASVspoof laundered', name: /^ASVspoofLaund?eredDatabase_\w+\.txt$/i },
  {
    set: 'In-the-Wild',
    name: /^meta\.csv$/i,
    opening: /^(?![^]*\b(split|train)\b)(?=[^]*speaker)[^]*bona-fide/i,
    columns: ['file', 'speaker', 'label'],
    trialOf: ([id, speaker, key]) => ({ id, speaker, key }),
  },
  // The benchmark's own pieces of 4 s come first, and take the place of whole recordings.
  {
    set: 'Deepfake-Eval 2024',
    name: /^protocol\.txt$/i,
    opening: /segment.?id/i,
    columns: ['segmentid', 'label'],
    trialOf: idAndKey,
  },
  {
    set: 'Deepfake-Eval 2024',
    name: /^audio-metadata-publish\.csv$/i,
    columns: ['filename', 'groundtruth'],
    trialOf: idAndKey,
    foreign: /(^|\/)(video-data|unsegmented)\//i,
  },
  {
    set: 'Famous Figures',
    name: /^protocol\.txt$/i,
    opening: /audio.?path/i,
    columns: ['audiopath', 'label'],
    trialOf([path, key]) {
      const [name, source = '', speaker = ''] = path.split(/[/\\]/).reverse();
      const id = [speaker, source === '-' ? 'Bonafide' : source, name].filter(Boolean).join('/');
      return { id, key, speaker, attack: source };
    },
  },
  {
    set: 'SpoofCeleb',
    name: /^evaluation\.csv$/i,
    opening: /^(?=[^]*attack)[^]*\ba\d\d\b/i,
    columns: ['file', 'speaker', 'attack'],
    trialOf(fields) {
      const [id, speaker, attack] = [fields[0], fields[1], fields[2].toUpperCase()];
      return {
        id,
        speaker,
        attack,
        key: attack === 'A00' ? BONA_FIDE : /^A\d+$/.test(attack) ? SPOOF : attack,
      };
    },
    foreign: /(^|\/)flac\/(train|development)\//i,
  },
];
