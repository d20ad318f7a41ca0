<!-- A search field whose text is a parameter of the address. Typing goes back to the first page. -->
<script lang="ts">
  import type { HTMLInputAttributes } from 'svelte/elements';
  import { currentRoute, setParams } from '../state/route.ts';

  let { param, ...attributes }: { param: string } & HTMLInputAttributes = $props();
</script>

<input
  type="search"
  {...attributes}
  {@attach (input) => {
    // The address lags behind the keys, and must not undo them.
    const asked = currentRoute().params[param] ?? '';
    if (document.activeElement !== input) input.value = asked;
  }}
  oninput={({ currentTarget }) => setParams({ [param]: currentTarget.value, page: undefined })}
/>

<style>
  input {
    flex: 1 1 15rem;
  }
</style>
