import type { Job } from '../base/job.ts';

export interface Prompt {
  instruction: string;
  /** Further text inputs, in order. */
  texts?: readonly string[];
  /** Mono, at 16 kHz, in order. None when a judge is asked. */
  clips?: readonly Float32Array[];
}

export interface Answer {
  ok: true;
  text: string;
  /** The limit on tokens cut it short. */
  truncated?: boolean;
  /** The model hears only the first 30 s, and the audio was longer. */
  audioCut?: boolean;
  /** What a cascade's recogniser heard in each clip. */
  transcripts?: string[];
  /** It came from the cache, so its time says nothing about the system's pace. */
  cached?: boolean;
}

export type ReplyFailure = 'request' | 'empty' | 'timeout';

/** Never cached, so the next run asks again. */
export interface NoAnswer {
  ok: false;
  failure: ReplyFailure;
  message: string;
}

export type Reply = Answer | NoAnswer;

/** A model that answers in text, here or behind an endpoint. Decoding is greedy. */
export interface System {
  name: string;
  /** One sentence, with the settings that decide the replies. */
  description: string;
  /** Of the weights or the endpoint, and of those settings. */
  hash: string;
  /** A recogniser transcribes whatever it is asked, and a text model takes no clips. */
  takes: { instructions: boolean; audio: boolean };
  /** How many calls are worth having under way at once. More simply wait. */
  concurrency: number;
  /**
   * What goes wrong with one prompt is a {@link NoAnswer}. It rejects when cancelled, and with an InputError for what
   * would go wrong with every prompt, such as a refused key. A local model is loaded when it is first needed.
   */
  answer(prompt: Prompt, job?: Job): Promise<Reply>;
  /** Frees the memory. A later call loads the model again. */
  close(): Promise<void>;
}

export function noAnswer(failure: ReplyFailure, message: string): NoAnswer {
  return { ok: false, failure, message };
}

/** Nothing but white space is no answer. */
export function replyOf(text: string, truncated: boolean): Reply {
  if (text.trim()) return { ok: true, text, ...(truncated && { truncated }) };
  return noAnswer('empty', `The reply is empty${truncated ? ': the limit on tokens came first' : ''}.`);
}

export function promptText({ instruction, texts = [] }: Prompt): string {
  return [...texts, instruction].join('\n\n');
}
