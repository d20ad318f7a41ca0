/** The Voice Conversion Challenge 2020, task 1: `SEF1/E10001.wav` and so on, in one folder or as its archives unpack. */
import { baseName, compareText, folderOf, type InputFile } from '../../base/files.ts';
import { readLines, stemOf } from '../lines.ts';
import type { Split } from '../manifest.ts';
import type { DraftClip, Reader } from '../reader.ts';

export const VCC_TARGETS = ['TEF1', 'TEF2', 'TEM1', 'TEM2'];
const SPEAKER = /^[ST]E[FM][12]$/;
const SENTENCE = /^E[123]\d{4}$/;
const PROMPTS = /^((vcc2020_database_training_)?eng|vcc2020_database_evaluation)_transcriptions\.txt$/i;
const PROMPT = /^"?E?(\d{5})"?[\s,;|]+(.+)/i;

function splitOf(sentence: string): Split {
  if (sentence.startsWith('E3')) return 'test';
  return sentence >= 'E10061' && sentence <= 'E10070' ? 'dev' : 'train';
}

/** By sentence. The files give each id without its letter. The download has two, which recipes join into one. */
async function promptsOf(files: readonly InputFile[]): Promise<Map<string, string>> {
  const lists = files.filter(({ path }) => PROMPTS.test(baseName(path)));
  const lines = (await Promise.all(lists.map(readLines))).flat();
  const prompts = lines.map(({ text }) => PROMPT.exec(text)).filter((match) => match !== null);
  return new Map(prompts.map(([, number, words]) => [`E${number}`, words]));
}

export const vcc2020: Reader = {
  layout: 'vcc2020',
  async read({ audio, files }) {
    const found = audio.flatMap((file) => {
      const [speaker, sentence] = [baseName(folderOf(file.path)), stemOf(file.path)].map((name) =>
        name.toUpperCase(),
      );
      return SPEAKER.test(speaker) && SENTENCE.test(sentence) ? { file, speaker, sentence } : [];
    });
    if (found.length === 0) return undefined;
    const prompts = await promptsOf(files);
    // A recording may lie both where it was unpacked and where it was gathered. The reader's caller names the copy.
    const clips = new Map<string, DraftClip>();
    for (const { file, speaker, sentence } of found.sort((a, b) => compareText(b.file.path, a.file.path))) {
      const [id, words] = [`${speaker}_${sentence}`, prompts.get(sentence)];
      const labels = new Map(
        Object.entries({ speaker, sentence_id: sentence, ...(words && { transcription: words }) }),
      );
      clips.set(id, { id, audio: file, split: splitOf(sentence), labels });
    }
    return {
      description: 'VCC2020, task 1: source and target speakers who read the same sentences.',
      clips: [...clips.values()].sort((a, b) => compareText(a.id, b.id)),
      firstColumns: ['speaker'],
    };
  },
};
