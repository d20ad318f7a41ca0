/**
 * Debian's `asterisk-core-sounds-{en,es,fr,it,ru}` and their `-wav` packages: the same telephone prompts in five
 * languages, at 8 kHz, with transcripts. Each language has one speaker, and English and Spanish share theirs.
 */
import { existsSync, readFileSync, statSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { Random } from '../src/base/random.ts';
import type { Split } from '../src/datasets/manifest.ts';
import type { Spoken } from './corpora-xtreme.ts';

const PROMPT_LANGUAGES = ['en', 'es', 'fr', 'it', 'ru'];
const SPEAKERS: Record<string, string> = {
  en: 'allison',
  es: 'allison',
  fr: 'june',
  it: 'carlo',
  ru: 'ivrvoice',
};
const SOUNDS = '/usr/share/asterisk/sounds';
const listOf = (language: string) =>
  `/usr/share/doc/asterisk-core-sounds-${language}/core-sounds-${language}.txt.gz`;

/** Tests that need the prompts are skipped without them. */
export const HAS_PROMPTS = PROMPT_LANGUAGES.every(
  (language) => existsSync(listOf(language)) && existsSync(`${SOUNDS}/${language}/vm-from.wav`),
);

/** `id` is the same in every language, and alone decides the split: about 60%, 15% and 25%. */
export interface Prompt extends Spoken {
  path: string;
  seconds: number;
}

/** The prompts that each language of `sharedBy` has, and whose words no other prompt has. */
export function allPrompts(languages = PROMPT_LANGUAGES, sharedBy = PROMPT_LANGUAGES): Prompt[] {
  const texts = new Map(PROMPT_LANGUAGES.map((language) => [language, transcripts(language)]));
  const textOf = (language: string, id: string) => texts.get(language)?.get(id) ?? '';
  const said = new Set<string>();
  const ids = [...transcripts(sharedBy[0]).keys()].filter((id) => {
    if (!sharedBy.every((language) => textOf(language, id))) return false;
    const keys = sharedBy.map(
      (language) =>
        language +
        textOf(language, id)
          .toLowerCase()
          .replace(/[^\p{L}\p{N}]/gu, ''),
    );
    if (keys.some((key) => said.has(key))) return false;
    for (const key of keys) said.add(key);
    return true;
  });
  return languages.flatMap((language) =>
    ids.map((id) => {
      const path = `${SOUNDS}/${language}/${id}.wav`;
      return {
        id,
        language,
        text: textOf(language, id),
        translation: textOf('en', id),
        speaker: SPEAKERS[language],
        split: splitOf(id),
        path,
        seconds: (statSync(path).size - 44) / 16000,
        audio: () => readFileSync(path),
      };
    }),
  );
}

/** About four minutes a language: at most 3.5 s in each, without figures in the text or spelt letters. */
export function shortPrompts(languages = PROMPT_LANGUAGES, sharedBy = PROMPT_LANGUAGES): Prompt[] {
  const all = allPrompts(sharedBy, sharedBy);
  const isUnfit = ({ id, text, seconds }: Prompt) =>
    seconds > 3.5 || /\d/.test(text) || /^(letters|phonetic)\//.test(id);
  const unfit = new Set(all.filter(isUnfit).map(({ id }) => id));
  return all.filter(({ id, language }) => languages.includes(language) && !unfit.has(id));
}

/** Without tones and other entries whose brackets describe the sound. */
function transcripts(language: string): Map<string, string> {
  const texts = new Map<string, string>();
  const list = gunzipSync(readFileSync(listOf(language))).toString();
  for (const [, id, text] of list.matchAll(/^([\w/-]+): *(.*\S)/gm)) {
    if (!texts.has(id) && !/[[(<]/.test(text) && existsSync(`${SOUNDS}/${language}/${id}.wav`))
      texts.set(id, text.replace(/\s+/g, ' '));
  }
  return texts;
}

function splitOf(id: string): Split {
  const draw = new Random('prompt', id).next();
  return draw < 0.6 ? 'train' : draw < 0.75 ? 'dev' : 'test';
}
