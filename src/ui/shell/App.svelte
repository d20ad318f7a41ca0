<script lang="ts">
  import { onMount } from 'svelte';
  import { largeFolder } from '../state/large-folder.svelte.ts';
  import { queue } from '../state/queue.svelte.ts';
  import { currentRoute } from '../state/route.ts';
  import Benchmark from '../views/benchmark/Benchmark.svelte';
  import Notice from '../widgets/Notice.svelte';
  import DropTarget from './DropTarget.svelte';
  import Header from './Header.svelte';
  import HiddenNames from './HiddenNames.svelte';
  import { VIEWS, type ViewName } from './views.ts';

  const { view, id } = $derived(currentRoute());
  const load = $derived(VIEWS.get(view as ViewName)?.load);
  let main: HTMLElement;

  const loadQueue = () => void queue.load();
  onMount(loadQueue);

  /** A new view starts at its top, for eyes and for the keyboard. */
  function onhashchange({ oldURL, newURL }: HashChangeEvent) {
    if (oldURL.split('?')[0] === newURL.split('?')[0]) return;
    largeFolder.name = undefined;
    scrollTo(0, 0);
    main.focus({ preventScroll: true });
  }
</script>

<svelte:window {onhashchange} onfocus={loadQueue} />

<button type="button" class="skip" onclick={() => main.focus()}>Skip to the content</button>
<Header view={load ? view : 'benchmark'} />
<main bind:this={main} class="stack" tabindex="-1">
  <HiddenNames />
  {#if !isSecureContext}
    <Notice tone="danger">
      Browsers allow what SUPERB Workbench needs only over HTTPS or from this machine (localhost).
    </Notice>
  {:else if load}
    {#await load() then { default: View }}
      {#key id}<View {...{ id }} />{/key}
    {:catch}
      <Notice tone="danger">
        This view could not be loaded. Check that the server is running, and reload.
      </Notice>
    {/await}
  {:else}
    <Benchmark />
  {/if}
</main>
<DropTarget />

<style>
  .skip {
    position: absolute;
    top: 0.5rem;
    left: 0.5rem;
    z-index: 1;
  }
  .skip:not(:focus) {
    clip-path: inset(50%);
  }
  main {
    gap: 1rem;
    max-width: calc(var(--page-width) + 2rem);
    margin: auto;
    padding: clamp(1rem, 4vw, 2rem) 1rem 2rem;
    outline: none;
    overflow-wrap: anywhere;
  }
</style>
