<script lang="ts">
  import type { Item } from '../../files/items.ts';
  import Pickers from '../../widgets/Pickers.svelte';

  interface Props {
    /** Completes "Drop …". */
    what: string;
    about: string;
    /** Whether it may be a whole corpus. */
    large?: boolean;
    onpick: (items: Item[]) => void;
  }
  let { what, about, large, onpick }: Props = $props();
</script>

<div class="row spread zone">
  <div>
    <strong>Drop {what}</strong>
    <p class="hint">{about}</p>
  </div>
  <div class="row">
    <Pickers what="of {what}" {large} {onpick} />
  </div>
</div>

<style>
  .zone {
    padding: 1rem;
    border: 1.5px dashed color-mix(in srgb, var(--line-strong) 60%, transparent);
    border-radius: 10px;
    background: var(--page);
  }
  .zone > :first-child {
    flex: 1 1 16rem;
  }
</style>
