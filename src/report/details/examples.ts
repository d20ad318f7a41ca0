import { range } from '../../base/collections.ts';

export interface Example<Item> {
  item: Item;
  /** Where it stands among all the items. */
  place: string;
}

/** A few items from best to worst, so that what is shown is typical and also has the failures. */
export function fromBestToWorst<Item>(
  items: readonly Item[],
  errorOf: (item: Item) => number,
): Example<Item>[] {
  const sorted = items.toSorted((a, b) => errorOf(a) - errorOf(b));
  const last = sorted.length - 1;
  const at = (share: number) => Math.round(share * last);
  // With few items, places coincide, and the later name holds.
  const places = new Map([
    [last - 2, 'Third worst'],
    [last - 1, 'Second worst'],
    [at(0.9), '90th percentile'],
    [at(0.75), '75th percentile'],
    [at(0.25), '25th percentile'],
    [at(0.5), 'Median'],
    [0, 'Best'],
    [last, 'Worst'],
  ]);
  return sorted.flatMap((item, rank) => {
    const place = places.get(rank);
    return place ? [{ item, place }] : [];
  });
}

/** At most so many, taken evenly. */
export function evenSample<Item>(items: readonly Item[], most: number): Item[] {
  const count = Math.min(most, items.length);
  return range(count).map((index) => items[Math.floor((index * items.length) / count)]);
}
