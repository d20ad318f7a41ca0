import { fileError, InputError } from '../../base/errors.ts';
import { listSome, plural } from '../../base/format.ts';
import { sha256 } from '../../base/hash.ts';
import type { Job } from '../../base/job.ts';
import { Gate } from '../../base/gate.ts';
import type { EndpointSpec } from '../spec.ts';
import { noAnswer, replyOf, type Prompt, type Reply, type System } from '../system.ts';
import { leavesMachine, routeOf, uploadNotice } from './address.ts';
import type { Exchange, HttpRequest, HttpResponse } from './http.ts';
import { contentOf, readCompletion, readError, readModels } from './messages.ts';
import { isWorthRetrying, Pacer, retryDelayMs, sleep } from './pace.ts';

export interface EndpointAccess {
  send(request: HttpRequest, job: Job): Promise<Exchange>;
  /** It goes to the endpoint alone, and is never stored. */
  key?: string;
  /** The user has agreed that prompts may leave this machine. */
  allowUpload?: boolean;
}

const LISTING_SECONDS = 30;
/** A shorter key, such as vLLM's "EMPTY", is no secret, and may well be a word of a reply. */
const SHORTEST_SECRET = 8;
const UNREACHABLE =
  'there is no connection. Check the address and that the server runs; for a browser, it must allow this origin (CORS).';

export async function openEndpoint(spec: EndpointSpec, access: EndpointAccess, job: Job): Promise<System> {
  if (leavesMachine(spec.url) && !access.allowUpload)
    throw new InputError(`${uploadNotice(spec.url, 'Audio and text')} Nothing is sent until you allow that.`);
  const client = new Client(spec, access);
  const served = await client.findModel(job);
  const { url, maxTokens, joinClips, concurrency } = spec;
  const model = spec.model ?? served.id;
  const route = routeOf(url, 'chat/completions');
  const { host } = new URL(url);
  const gate = new Gate(concurrency);
  return {
    // llama.cpp may name a model by the whole path of its file.
    name: `${model.replace(/^([a-z]:)?[/\\].*[/\\]/i, '')} at ${host}`,
    description: `An endpoint at ${route}, asked at temperature 0 for at most ${plural(maxTokens, 'token')}${joinClips ? ', with clips joined' : ''}.`,
    hash: await sha256(JSON.stringify([route, model, served, maxTokens, joinClips])),
    takes: { instructions: true, audio: true },
    concurrency,
    answer: (prompt, job = {}) => gate.pass(() => client.complete(model, prompt, job)),
    close: () => Promise.resolve(),
  };
}

class Client {
  private readonly pacer: Pacer;
  private readonly send: EndpointAccess['send'];
  readonly #key: string;
  /** OpenAI's newer models refuse the name that every other server knows. */
  private limitName = 'max_tokens';

  constructor(
    private readonly spec: EndpointSpec,
    { send, key = '' }: EndpointAccess,
  ) {
    this.pacer = new Pacer(spec.requestsPerMinute);
    this.send = send;
    this.#key = key.trim();
    if (/[^\x21-\x7e]/.test(this.#key))
      throw new InputError('The key has a space or another stray character in it. Copy it again.');
  }

  /**
   * What the server says that it serves is part of the system's hash: llama.cpp answers to any name, so replies from
   * the model that it served yesterday would otherwise pass for today's.
   */
  async findModel(job: Job): Promise<{ id: string }> {
    const { url, model, timeoutSeconds } = this.spec;
    const limit = Math.min(timeoutSeconds, LISTING_SECONDS);
    const exchange = await this.send(this.request('models', undefined, limit), job);
    if (exchange.kind !== 'response') throw fileError(url, this.describe(exchange, limit));
    // A server that is still loading cannot say yet. A key may be good for chats and not for this list.
    if (exchange.status === 503 || (!model && exchange.status === 401))
      throw fileError(url, this.describe(exchange));
    const listed = readModels(exchange.text);
    const served = listed.length === 1 ? listed[0] : listed.find(({ id }) => id === model);
    if (served) return served;
    if (model) return { id: model };
    const names = listSome(listed.map(({ id }) => id));
    throw fileError(url, `name the model to ask. The server lists ${names || 'none'}.`);
  }

  async complete(model: string, prompt: Prompt, job: Job): Promise<Reply> {
    const { url, maxTokens, joinClips } = this.spec;
    const { limitName } = this;
    const messages = [{ role: 'user', content: contentOf(prompt, joinClips) }];
    const body = JSON.stringify({ model, messages, temperature: 0, [limitName]: maxTokens });
    const exchange = await this.persist(this.request('chat/completions', body), job);
    if (exchange.kind === 'response') {
      const { status, text } = exchange;
      const completion = status < 300 && readCompletion(text);
      if (completion) return replyOf(this.hide(completion.text), completion.truncated);
      if (status === 400 && limitName === 'max_tokens' && /use .?max_completion_tokens/i.test(text)) {
        this.limitName = 'max_completion_tokens';
        return this.complete(model, prompt, job);
      }
    }
    const cause = this.describe(exchange);
    if (exchange.kind === 'redirect' || (exchange.kind === 'response' && failsAlways(exchange)))
      throw fileError(url, cause);
    return noAnswer(exchange.kind === 'timeout' ? 'timeout' : 'request', `${url}: ${cause}`);
  }

  private async persist(request: HttpRequest, job: Job): Promise<Exchange> {
    for (let retry = 0; ; retry++) {
      await this.pacer.turn(job.signal);
      const exchange = await this.send(request, job);
      if (retry === this.spec.retries || !isWorthRetrying(exchange)) return exchange;
      const delayMs = retryDelayMs(exchange, retry);
      if (exchange.kind === 'response' && exchange.status === 429) this.pacer.holdAll(delayMs);
      else await sleep(delayMs, job.signal);
    }
  }

  private request(
    route: Parameters<typeof routeOf>[1],
    body?: string,
    timeoutSeconds = this.spec.timeoutSeconds,
  ): HttpRequest {
    const headers = {
      ...(body && { 'Content-Type': 'application/json' }),
      ...(this.#key && { Authorization: `Bearer ${this.#key}` }),
    };
    return { url: routeOf(this.spec.url, route), headers, body, timeoutSeconds };
  }

  private describe(exchange: Exchange, timeoutSeconds = this.spec.timeoutSeconds): string {
    switch (exchange.kind) {
      case 'timeout':
        return `no answer came within ${timeoutSeconds} s.`;
      case 'unreachable':
        return UNREACHABLE;
      case 'redirect':
        return 'it redirects elsewhere, and redirects are not followed. Give the final address.';
      case 'response': {
        const said = readError(exchange.text, this.hide);
        return `${this.meaningOf(exchange.status)} (HTTP ${exchange.status}${said && `: ${said}`}).`;
      }
    }
  }

  private meaningOf(status: number): string {
    if (status === 401 || status === 403) return this.#key ? 'the key was refused' : 'it needs a key';
    if (status === 404) return 'it has no such route or model. The address usually ends in /v1';
    if (status === 429) return 'it is limiting requests';
    return status < 300 ? 'the answer is not a chat completion' : 'the request failed';
  }

  /** Some servers repeat the key that they were sent. */
  private readonly hide = (text: string) =>
    this.#key.length < SHORTEST_SECRET ? text : text.replaceAll(this.#key, '[key]');
}

function failsAlways({ status, text }: HttpResponse): boolean {
  // The last two: OpenAI's spent budget, and llama.cpp without a model's audio half.
  return [401, 403, 404].includes(status) || /insufficient_quota|audio input is not supported/.test(text);
}
