import type { Manifest } from '../datasets/manifest.ts';
import { keyColumn } from '../datasets/spoofing/keys.ts';
import { asr } from './asr.ts';
import { asv } from './asv.ts';
import { classify } from './classify.ts';
import { findTask, TASKS } from './registry.ts';
import { sd } from './sd.ts';
import { sf } from './sf.ts';
import type { Task } from './task.ts';
import { translationTaskFor } from './translation.ts';

/** The task that a corpus belongs to, or that its labels suggest. */
export function suggestTask(manifest: Manifest): Task {
  const { layout, labelColumns, clips, trials } = manifest;
  const suggested = TASKS.find((task) => task.suggestedFor?.includes(layout));
  if (suggested) return suggested;
  if (clips.some((clip) => clip.turns)) return sd;
  const sources = clips.at(0)?.sources?.length;
  if (sources) return findTask(sources > 1 ? 'ss' : 'se');
  if (trials && !clips.some((clip) => clip.split === 'dev')) return asv;
  const own = TASKS.find((task) => task.corpus?.layout === layout);
  if (own && own.kind !== 'translation') return own;
  if (own ?? labelColumns.includes('translation')) return translationTaskFor(clips);
  if (labelColumns.includes('slots')) return sf;
  if (keyColumn(manifest)) return findTask('spoof');
  if (labelColumns[0] === 'language') return findTask('lid');
  return labelColumns.includes('transcription') &&
    labelColumns.every((column) => column === 'transcription' || column === 'speaker')
    ? asr
    : classify;
}
