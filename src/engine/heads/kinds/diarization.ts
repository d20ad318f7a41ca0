import { SAMPLE_RATE } from '../../../audio/formats.ts';
import { diarizationHead } from '../../../heads/diarization.ts';
import { turnsFrom } from '../../../metrics/turns.ts';
import type { Details, Result } from '../../result.ts';
import type { HeadKind } from '../kind.ts';
import { aboutOf } from '../stored.ts';
import { loadFrameHead, writerOf } from './frames.ts';
import { CHUNK_FRAMES, joinChunks } from '../../frames/diarization.ts';

function ruleOf({ details }: Result) {
  const { threshold, medianWidth } = details as Extract<Details, { kind: 'diarization' }>;
  return { threshold, medianWidth };
}

export const diarization: HeadKind<{ width: number; tracks: number }> = {
  load(head, tools) {
    const { tracks } = aboutOf(head);
    const { card, minSamples } = tools.upstream;
    const infer = loadFrameHead(diarizationHead, head, tracks, tools);
    const rule = { ...ruleOf(head.result), frameSeconds: card.stride / SAMPLE_RATE };
    const chunkSamples = CHUNK_FRAMES * card.stride;

    return async (clips, extract) => {
      const readings = [];
      for (const samples of clips) {
        const chunks = [];
        for (let start = 0; start + minSamples <= samples.length; start += chunkSamples)
          chunks.push(...(await infer([samples.subarray(start, start + chunkSamples)], extract)));
        const turns = turnsFrom(joinChunks(chunks, Math.floor(samples.length / card.stride)), rule)
          .map((turn) => ({ ...turn, speaker: `speaker-${Number(turn.speaker) + 1}` }))
          .sort((a, b) => a.start - b.start);
        readings.push({ kind: 'turns' as const, turns });
      }
      return readings;
    };
  },
  onnx(head, b, states) {
    const { threshold, medianWidth } = ruleOf(head.result);
    const value = writerOf(head, b, states).diarization();
    return {
      outputs: [{ name: 'activity', shape: ['frames', aboutOf(head).tracks], value }],
      metadata: { threshold, median_width: medianWidth, chunk_frames: CHUNK_FRAMES },
    };
  },
};
