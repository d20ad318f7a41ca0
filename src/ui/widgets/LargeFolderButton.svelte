<script lang="ts">
  import type { Item } from '../files/items.ts';
  import { largeFolder } from '../state/large-folder.svelte.ts';

  let { onpick }: { onpick: (items: Item[]) => void } = $props();
</script>

{#if window.showDirectoryPicker}
  <button
    type="button"
    aria-label="Choose large folder"
    title="For more than a few thousand files"
    onclick={() => largeFolder.pick(onpick)}
  >
    Large folder
  </button>
{/if}
