import { pickLargeFolder, type Item } from '../files/items.ts';

/** Folders that are chosen by their handle. The page owns the caution about them, since their button is soon gone. */
class LargeFolder {
  /** Of the last one, until the user has seen the caution. */
  name: string | undefined = $state();

  async pick(onpick: (items: Item[]) => void): Promise<void> {
    const items = await pickLargeFolder();
    if (items.length === 0) return;
    this.name = items[0].name;
    onpick(items);
  }
}

export const largeFolder = new LargeFolder();
