export function range(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}

export function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

export const mean = (values: readonly number[]) => sum(values) / values.length;

export function product(values: readonly number[]): number {
  return values.reduce((total, value) => total * value, 1);
}

/** Groups keep the order of first appearance. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export function chunks<T>(items: readonly T[], size: number): T[][] {
  return range(Math.ceil(items.length / size)).map((index) => items.slice(index * size, (index + 1) * size));
}

/** Neighbours, in groups of at most `limit` unless one alone is larger. */
export function batchesOf<T>(items: readonly T[], sizeOf: (item: T) => number, limit: number): T[][] {
  const batches: T[][] = [];
  let filled = Infinity;
  for (const item of items) {
    if (filled + sizeOf(item) > limit) {
      batches.push([]);
      filled = 0;
    }
    batches[batches.length - 1].push(item);
    filled += sizeOf(item);
  }
  return batches;
}

/** For a value that the program's own logic guarantees. */
export function defined<T>(value: T | undefined | null): T {
  if (value === undefined || value === null) throw new Error('A value that must exist is missing.');
  return value;
}

/** The choice is made only where the items offer it. */
export function preferring<T>(items: T[], isPreferred: (item: T) => boolean): T[] {
  return items.some(isPreferred) ? items.filter(isPreferred) : items;
}

/** Gives one key, the least, for all that are joined by a chain of links. */
export function linked(links: Iterable<readonly [string, string]>): (key: string) => string {
  const parents = new Map<string, string>();
  const find = (key: string) => {
    let root = key;
    for (let parent; (parent = parents.get(root)) !== undefined;) root = parent;
    for (let parent; (parent = parents.get(key)) !== undefined; key = parent) parents.set(key, root);
    return root;
  };
  for (const link of links) {
    const [kept, joined] = link.map(find).sort();
    if (kept !== joined) parents.set(joined, kept);
  }
  return find;
}
