/** Which clips ask, what they search, and which answers are right. None of it depends on the features. */
import { defined, groupBy } from '../../base/collections.ts';
import { InputError } from '../../base/errors.ts';
import { listSome } from '../../base/format.ts';
import type { Random } from '../../base/random.ts';
import type { Clip } from '../../datasets/manifest.ts';
import { primaryCode } from '../../datasets/multilingual/languages.ts';
import type { Part } from '../design.ts';
import type { Excerpt } from '../features/excerpt.ts';

export const languageOf = ({ labels }: Clip) => defined(labels.get('language'));
export const sentenceOf = ({ labels }: Clip) => defined(labels.get('sentence_id'));
export const textOf = ({ labels }: Clip) => defined(labels.get('transcription'));

/** What is searched: clips, or their texts. With no language, each query searches its own. */
export interface Keys {
  of: 'speech' | 'text';
  language?: string;
}

/** A key is right for the queries that have its `answer`. */
export interface Item {
  excerpt: Excerpt;
  answer: string;
}

/** The queries of one language. */
export interface Pool {
  language: string;
  queries: Item[];
  keys: Item[];
}

export interface Questions {
  /** For each training sentence, draws a query and its key. */
  train: ((random: Random) => [query: Excerpt, key: Excerpt])[];
  dev: Pool[];
  test: Pool[];
  /** Test clips whose sentence no key has. */
  unasked: number;
}

/** `wanted` may leave out the region: `en` finds `en_us`. */
export function keysFor(of: Keys['of'], name: string, clips: readonly Clip[], wanted?: string): Keys {
  const languages = [...new Set(clips.map(languageOf))].sort();
  if (of === 'speech' && languages.length < 2)
    throw new InputError(`${name}: retrieval across languages needs two, and it has only ${languages[0]}.`);
  if (wanted === undefined) {
    const english = languages.find((language) => ['en', 'eng', 'english'].includes(primaryCode(language)));
    return { of, language: of === 'speech' ? (english ?? languages[0]) : undefined };
  }
  const exact = languages.filter((language) => language.toLowerCase() === wanted.toLowerCase());
  const found =
    exact.length > 0 ? exact : languages.filter((one) => primaryCode(one) === wanted.toLowerCase());
  if (found.length !== 1)
    throw new InputError(`options.keys: must be one of ${listSome(languages, 12)}, not "${wanted}".`);
  return { of, language: found[0] };
}

const byLanguage = (excerpts: readonly Excerpt[]) => groupBy(excerpts, ({ clip }) => languageOf(clip));
const bySentence = (excerpts: readonly Excerpt[]) => groupBy(excerpts, ({ clip }) => sentenceOf(clip));

/** Gives the clip whose text is a clip's key, if there is one. */
function textKeyFinder(excerpts: readonly Excerpt[], { language }: Keys) {
  const spoken = language === undefined ? undefined : bySentence(byLanguage(excerpts).get(language) ?? []);
  return (query: Excerpt) => (spoken ? spoken.get(sentenceOf(query.clip))?.[0] : query);
}

function speechPools(excerpts: readonly Excerpt[], keys: Keys): Pool[] {
  const itemOf = (excerpt: Excerpt) => ({ excerpt, answer: sentenceOf(excerpt.clip) });
  const languages = byLanguage(excerpts);
  const offered = (languages.get(defined(keys.language)) ?? []).map(itemOf);
  const answers = new Set(offered.map(({ answer }) => answer));
  return [...languages]
    .filter(([language]) => language !== keys.language)
    .map(([language, own]) => ({
      language,
      queries: own.map(itemOf).filter(({ answer }) => answers.has(answer)),
      keys: offered,
    }));
}

/** A text is one key, however many clips or sentences have it. */
function textPools(excerpts: readonly Excerpt[], keys: Keys): Pool[] {
  const [languages, keyOf] = [byLanguage(excerpts), textKeyFinder(excerpts, keys)];
  const distinct = (some: Excerpt[]) =>
    [...groupBy(some, ({ clip }) => textOf(clip))].map(([answer, [excerpt]]) => ({ excerpt, answer }));
  const shared = keys.language === undefined ? undefined : distinct(languages.get(keys.language) ?? []);
  return [...languages].map(([language, own]) => ({
    language,
    queries: own.flatMap((excerpt) => {
      const key = keyOf(excerpt);
      return key ? [{ excerpt, answer: textOf(key.clip) }] : [];
    }),
    keys: shared ?? distinct(own),
  }));
}

const pick = <T>(items: readonly T[], random: Random) => items[random.below(items.length)];

/** Any two languages of a sentence make a pair, whichever is searched at test. */
function speechPairs(train: readonly Excerpt[]): Questions['train'] {
  const sentences = [...bySentence(train).values()].map((own) => [...byLanguage(own).values()]);
  return sentences
    .filter((languages) => languages.length > 1)
    .map((languages) => (random) => {
      const first = random.below(languages.length);
      const second = (first + 1 + random.below(languages.length - 1)) % languages.length;
      return [pick(languages[first], random), pick(languages[second], random)];
    });
}

function textPairs(train: readonly Excerpt[], keys: Keys): Questions['train'] {
  const keyOf = textKeyFinder(train, keys);
  return [...bySentence(train.filter(keyOf)).values()].map((own) => (random) => {
    const query = pick(own, random);
    return [query, defined(keyOf(query))];
  });
}

export function questionsOf(name: string, part: Part, keys: Keys): Questions {
  const [dev, test] = (['dev', 'test'] as const).map((split) => {
    const pools = (keys.of === 'speech' ? speechPools : textPools)(part[split], keys).filter(
      (pool) => pool.queries.length > 0 && pool.keys.some(({ answer }) => answer !== pool.keys[0].answer),
    );
    if (pools.length > 0) return pools.sort((a, b) => (a.language < b.language ? -1 : 1));
    throw new InputError(
      `${name}: ${split} has nothing to retrieve. It needs two sentences${keys.language ? ` in ${keys.language}, with the same sentence_id as clips of other languages` : ' in one language'}.`,
    );
  });
  const asked = new Set(test.flatMap(({ queries }) => queries.map(({ excerpt }) => excerpt)));
  const isKey = ({ clip }: Excerpt) => keys.of === 'speech' && languageOf(clip) === keys.language;
  return {
    train: keys.of === 'speech' ? speechPairs(part.train) : textPairs(part.train, keys),
    dev,
    test,
    unasked: part.test.filter((excerpt) => !asked.has(excerpt) && !isKey(excerpt)).length,
  };
}
