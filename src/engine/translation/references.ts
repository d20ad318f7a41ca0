/** Which clips a translation task uses, and the text that each is trained on and scored against. */
import { defined } from '../../base/collections.ts';
import { InputError } from '../../base/errors.ts';
import { formatCount, listSome } from '../../base/format.ts';
import type { BadClip, Clip, Manifest } from '../../datasets/manifest.ts';
import { primaryCode } from '../../datasets/multilingual/languages.ts';
import type { Tokeniser } from '../../metrics/bleu-tokenisers.ts';
import { splitWords } from '../../metrics/tokens.ts';
import type { Task } from '../../tasks/task.ts';
import { normalisePunctuation } from '../../text/moses.ts';
import { usableClips } from '../design.ts';

/** The protocol's decoder has 1,024 positions. */
const MOST_CHARACTERS = 1022;
const MOST_WORD_RATIO = 5;
const SAMPLED_TEXTS = 500;

export const languageOf = ({ labels }: Clip) => labels.get('language');
const targetOf = ({ labels }: Clip) => labels.get('target_language');

/** 13a, unless most letters are of a script that has no spaces between words. */
export function tokeniserFor(texts: readonly string[]): Tokeniser {
  const sample = texts.slice(0, SAMPLED_TEXTS).join('');
  const count = (letters: RegExp) => sample.match(letters)?.length ?? 0;
  const han = count(/\p{sc=Han}/gu);
  const others = count(/[\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/gu);
  if (han + others <= count(/\p{L}/gu) / 2) return '13a';
  return others > han / 10 ? 'char' : 'zh';
}

/** One head writes one language. */
function intoOneLanguage({ name, clips }: Manifest, usual: string, asked?: string) {
  const known = [...new Set(clips.flatMap((clip) => targetOf(clip) ?? []))].sort();
  if (known.length === 0) return { clips, target: asked };
  const wanted = asked ?? (known.length === 1 ? known[0] : usual);
  const target =
    known.find((code) => code.toLowerCase() === wanted.toLowerCase()) ??
    known.find((code) => primaryCode(code) === wanted.toLowerCase());
  if (target) return { clips: clips.filter((clip) => (targetOf(clip) ?? target) === target), target };
  throw new InputError(
    `${name}: it has no translations into ${wanted}. Set the option "target" to one of ${listSome(known, 20)}.`,
  );
}

/** Why SUPERB-SG's preparation drops a row. Words are not compared where the target has no spaces. */
function filtered({ labels }: Clip, countsWords: boolean): string | undefined {
  const texts = ['translation', 'transcription'].map((column) => labels.get(column) ?? '');
  if (texts.some((text) => text.includes('REMOVE'))) return 'the corpus marks it REMOVE.';
  const [fewer, more] = texts.map((text) => splitWords(text).length).sort((a, b) => a - b);
  if (!countsWords || fewer === 0 || more <= MOST_WORD_RATIO * fewer) return undefined;
  return `one of its texts has over ${MOST_WORD_RATIO} times the other’s words.`;
}

export function referencesOf(task: Task, manifest: Manifest, asked?: string) {
  const { into, byLanguage } = defined(task.translation);
  const { clips: chosen, target } = intoOneLanguage(manifest, into, asked);
  const isCovost = manifest.layout === task.corpus?.layout;
  const textOf = ({ labels }: Clip) => labels.get('translation') ?? '';
  const isLabelled = (clip: Clip) => textOf(clip) !== '';
  const needsLanguage = byLanguage && chosen.some(languageOf);
  const { clips, badClips, hiddenTest } = usableClips({ ...manifest, clips: chosen }, isLabelled, (clip) => {
    if (needsLanguage && !languageOf(clip)) return 'it has no language, while other clips do.';
    if ([...textOf(clip)].length > MOST_CHARACTERS)
      return `its translation has over ${formatCount(MOST_CHARACTERS)} characters. Cut it into sentences.`;
    return isCovost || isLabelled(clip) ? undefined : 'it has no translation.';
  });

  // s3prl's SentencePiece model applies NFKC.
  const normalise = (text: string) =>
    byLanguage ? text : normalisePunctuation(text, primaryCode(target ?? '')).normalize('NFKC');
  const filters = isCovost && !byLanguage;
  const countsWords = tokeniserFor(clips.map(textOf)) === '13a';
  const hasSources = clips.some(({ labels }) => labels.has('transcription'));
  const references = new Map<Clip, string>();
  const leftOut: BadClip[] = [];
  const kept = clips.filter((clip) => {
    if (hiddenTest && clip.split === 'test') return true;
    const text = splitWords(normalise(textOf(clip))).join(' ');
    const isEmpty = !text || (filters && hasSources && !clip.labels.has('transcription'));
    const cause = isEmpty ? 'one of its texts is empty.' : filters ? filtered(clip, countsWords) : undefined;
    if (cause) leftOut.push({ id: clip.id, reason: `${clip.id}: ${cause}` });
    else references.set(clip, text);
    return !cause;
  });
  if (references.size === 0)
    throw new InputError(`${manifest.name}: no clip can be used. For example, ${leftOut[0].reason}`);
  const otherTargets = manifest.clips.length - chosen.length;
  return { clips: kept, references, target, otherTargets, isCovost, badClips, leftOut, hiddenTest };
}
