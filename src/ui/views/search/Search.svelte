<script lang="ts">
  import { onMount } from 'svelte';
  import { takeDrops } from '../../state/drops.svelte.ts';
  import { currentRoute, setParams } from '../../state/route.ts';
  import Await from '../../widgets/Await.svelte';
  import PageHeading from '../../widgets/PageHeading.svelte';
  import Hits from './Hits.svelte';
  import ModelStep from './ModelStep.svelte';
  import QueryStep from './QueryStep.svelte';
  import RecordingsStep from './RecordingsStep.svelte';
  import { search } from './search.svelte.ts';

  takeDrops(() => ({
    title: search.recordings
      ? 'Drop examples, a model or another folder'
      : 'Drop recordings, a model or both',
    receive: (items, place) => void search.receive(items, place),
  }));

  // A user's own files cannot be named in an address, and the sample can.
  onMount(() => {
    const { data, layers } = currentRoute().params;
    if (data === 'sample' && !search.recordings) void search.trySample(layers?.split(',').map(Number));
  });
  $effect(() => {
    const params = { data: search.isSample ? 'sample' : undefined, layers: search.layers.join() };
    queueMicrotask(() => currentRoute().view === 'search' && setParams(params));
  });
</script>

<PageHeading
  title="Search by example"
  about="Say a word, or point at one, and find where else it is spoken. No transcripts or labels are needed, and the recordings stay on this device."
/>

<Await task={search.sorting} label="Looking at the files" cancellable />
<div class="steps">
  <RecordingsStep />
  <ModelStep />
</div>
<QueryStep />
<Hits />

<style>
  .steps {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(100%, 22rem), 1fr));
    gap: 1rem;
  }
</style>
