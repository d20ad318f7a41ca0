<script lang="ts">
  import type { Item } from '../files/items.ts';
  import LargeFolderButton from './LargeFolderButton.svelte';
  import PickButton from './PickButton.svelte';

  interface Props {
    /** Completes "Choose folder …" for a screen reader: "of the dataset". */
    what: string;
    /** Whether it may be a whole corpus. */
    large?: boolean;
    onpick: (items: Item[]) => void;
  }

  let { what, large = true, onpick }: Props = $props();
</script>

<PickButton label="Choose folder {what}" folder {onpick}>Choose folder</PickButton>
<PickButton label="Choose files {what}" {onpick}>Choose files</PickButton>
{#if large}<LargeFolderButton {onpick} />{/if}
