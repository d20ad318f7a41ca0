import scoringUrl from '../../../../workers/scoring.ts?worker&url';
import type { Role } from '../../../engine/scoring/roles.ts';
import type { RowPage, RowQuery } from '../../../engine/scoring/rows.ts';
import type { Settings } from '../../../engine/scoring/settings.ts';
import { Connection, starter } from '../../bridge/connection.ts';
import type { Item } from '../../files/items.ts';
import type { Input, Scores, ScoringService } from '../../services/scoring.ts';
import { feedOf } from '../../state/requests.ts';
import { Task } from '../../state/task.svelte.ts';

const scoring = new Connection<ScoringService>(starter(scoringUrl));

/** The files on the desk and their scores. They outlast the view, so that a visit to another loses nothing. */
class Desk {
  inputs: Input[] = $state.raw([]);
  readonly sorting = new Task<Input[]>();
  readonly scores = new Task<Scores>();
  private scored?: { inputs: Input[]; how: string };

  has(role: Role): boolean {
    return this.inputs.some((input) => input.role === role || input.role === 'both');
  }

  get ready(): boolean {
    return this.has('reference') && this.has('predictions');
  }

  /** A file that is dropped again takes the place and the role of its earlier self. */
  async add(items: Item[] | Promise<Item[]>): Promise<void> {
    const found = await this.sorting.follow(async (job) => {
      const given = await items;
      return scoring.call((service, link) => service.sort(given, feedOf(given), link), job);
    });
    if (!found) return;
    const earlier = (input: Input) =>
      this.inputs.find(({ path, bytes }) => path === input.path && bytes === input.bytes);
    const added = found.map((input) => ({ ...input, role: earlier(input)?.role ?? input.role }));
    const replaced = found.map(earlier);
    this.inputs = [...this.inputs.filter((input) => !replaced.includes(input)), ...added];
  }

  /** Without a role, it is taken off the desk. */
  assign(input: Input, role?: Role): void {
    this.inputs = this.inputs.flatMap((other) => (other !== input ? other : role ? { ...input, role } : []));
  }

  clear(): void {
    this.inputs = [];
    this.scored = undefined;
    this.sorting.reset();
    this.scores.reset();
  }

  /** Does nothing if these files were last scored in this way, unless told `again`. */
  async score(settings: Settings, track: string | undefined, again = false): Promise<void> {
    const { inputs } = this;
    const how = JSON.stringify([settings, track]);
    if (!again && this.scored?.inputs === inputs && this.scored.how === how) return;
    this.scored = { inputs, how };
    if (!this.ready) return this.scores.reset();
    const feed = feedOf(inputs.map(({ item }) => item));
    await this.scores.start((job) =>
      scoring.call((service, link) => service.score(inputs, settings, track, feed, link), job),
    );
  }

  async open(ids: string[]): Promise<void> {
    await this.scores.start(() => scoring.call((service) => service.open(ids)));
  }

  rows(id: string, query: RowQuery): Promise<RowPage> {
    return scoring.call((service) => service.rows(id, query));
  }
}

export const desk = new Desk();
