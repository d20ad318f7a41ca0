import type { Item } from '../../files/items.ts';
import { feedOf } from '../../state/requests.ts';
import { go } from '../../state/route.ts';
import { bench } from './bench.svelte.ts';
import { importLeaderboard } from './board.ts';
import { maker } from './maker.svelte.ts';
import { instructions } from './worker.ts';

/** Sends each thing that a drop holds to its place. With `stay`, tasks do not lead away from the page that is shown. */
export async function receive(given: Item[] | Promise<Item[]>, stay = false): Promise<void> {
  await bench.adding.follow(async (job) => {
    const items = await given;
    if (items.length === 0) return [];
    const contents = await instructions.call(
      (service, link) => service.contentsOf(items, feedOf(items), link),
      job,
    );
    if (contents.leaderboard) {
      go('instructions', 'standings');
      await importLeaderboard(items);
    } else if (contents.labelledAudio) {
      go('instructions', 'new');
      maker.open(items);
    } else if (!stay) go('instructions');
    if (contents.predictions) await bench.usePredictions(items);
    const source = { kind: 'local', items } as const;
    if (contents.tasks) return bench.add(source, job);
    return contents.rowsInPredictions && bench.tasks.length === 0 ? bench.add(source, job) : [];
  });
}
