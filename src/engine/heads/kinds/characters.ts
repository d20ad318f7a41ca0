import { SAMPLE_RATE } from '../../../audio/formats.ts';
import {
  charactersHead,
  frameStepOf,
  writeCharacters,
  type Architecture,
} from '../../../heads/encoders/head.ts';
import { splitWords } from '../../../metrics/tokens.ts';
import { Alphabet } from '../../../text/alphabet.ts';
import { BLANK, greedyPath } from '../../../text/transcriber.ts';
import { markingOf, readWriting } from '../../multilingual/markings.ts';
import { MAX_SECONDS } from '../../multilingual/method.ts';
import type { HeadKind } from '../kind.ts';
import { aboutOf } from '../stored.ts';
import { loadFrameHead, writerOf, type MakeHead } from './frames.ts';
import { piecesOf } from './transcription.ts';

/** A head that names the language writes it as a word of the transcript: `[deu] GUTEN MORGEN`. */
export const characters: HeadKind<{ width: number; tokens: string[]; architecture: Architecture }> = {
  maxSeconds: MAX_SECONDS,
  load(head, tools) {
    const { tokens, architecture } = aboutOf(head);
    const makeHead: MakeHead = (core, setup) => charactersHead(architecture, core, setup);
    const infer = loadFrameHead(makeHead, head, tokens.length, tools);
    const alphabet = new Alphabet(tokens);
    const frameSeconds = (frameStepOf(architecture) * tools.upstream.card.stride) / SAMPLE_RATE;
    return async (clips, extract) =>
      (await infer(clips, extract)).map((logProbs) => ({
        kind: 'transcript',
        text: splitWords(alphabet.spell(greedyPath(logProbs))).join(' '),
        written: readWriting(markingOf(head.result.task.id), alphabet, greedyPath(logProbs)),
        pieces: piecesOf(logProbs, (ids) => alphabet.spell(ids), frameSeconds),
      }));
  },
  onnx(head, b, states) {
    const { tokens, architecture, width } = aboutOf(head);
    const shape = { width, featureWidth: head.result.upstream.width, outputs: tokens.length };
    const value = writeCharacters(architecture, shape, writerOf(head, b, states));
    return {
      outputs: [{ name: 'log_probabilities', shape: ['steps', tokens.length], value }],
      metadata: { tokens, blank: BLANK, frames_per_step: frameStepOf(architecture) },
    };
  },
};
