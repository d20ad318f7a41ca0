<!-- The recogniser and the stored heads that are scored before and after each codec. -->
<script lang="ts">
  import { hasStressTest } from '../../../engine/stress/kinds.ts';
  import { isProbe, titleOf } from '../../../engine/summary.ts';
  import type { Item } from '../../files/items.ts';
  import { href } from '../../state/route.ts';
  import SystemPicker from '../../systems/SystemPicker.svelte';
  import LargeFolderButton from '../../widgets/LargeFolderButton.svelte';
  import PickButton from '../../widgets/PickButton.svelte';
  import { watchSummaries } from '../results/catalogue.svelte.ts';
  import HeadInputs from '../try/HeadInputs.svelte';
  import { bench, HeadRow } from './bench.svelte.ts';

  const { task: listing } = watchSummaries();
  const results = $derived(
    listing.value?.summaries
      .filter(isProbe)
      .filter((result) => hasStressTest(result) && result.details.kind !== 'diarization'),
  );
  const inputs: Record<string, HeadInputs | undefined> = $state({});

  function choose(id: string, chosen: boolean) {
    bench.heads = [...bench.heads.filter((row) => row.id !== id), ...(chosen ? [new HeadRow(id)] : [])];
  }

  $effect(() => {
    const gone = bench.heads.find(({ id }) => results?.every((result) => result.id !== id));
    if (gone) choose(gone.id, false);
  });

  /** For the first head that lacks something. */
  export function receive(items: Item[], place: string) {
    inputs[bench.heads.find(({ choice }) => !choice)?.id ?? '']?.receive(items, place);
  }
</script>

<section class="card stack" aria-label="Models">
  <div class="stack tight">
    <h2>What models still hear <span class="hint">optional</span></h2>
    <p class="hint">
      Each is scored on the originals and after each codec. A head’s test clips must be among the originals.
    </p>
  </div>
  <label><input type="checkbox" bind:checked={bench.recognises} />A speech recogniser</label>
  {#if bench.recognises}
    <SystemPicker
      role="system"
      kinds={['whisper', 'audio', 'endpoint']}
      onchoose={(choice) => (bench.recogniser = choice)}
    />
    <div class="row">
      <span class="hint">
        Transcripts: {bench.transcripts?.[0].name ?? 'those in the folder of originals'}
      </span>
      <PickButton
        label="Choose a dataset with transcripts"
        folder
        onpick={(items) => (bench.transcripts = items)}
      >
        Choose a dataset
      </PickButton>
      <LargeFolderButton onpick={(items) => (bench.transcripts = items)} />
    </div>
  {/if}
  {#each results ?? [] as result (result.id)}
    {const row = $derived(bench.heads.find(({ id }) => id === result.id))}
    <label>
      <input
        type="checkbox"
        checked={row !== undefined}
        onchange={({ currentTarget }) => choose(result.id, currentTarget.checked)}
      />
      {result.task.name}: the head of {titleOf(result)}
    </label>
    {#if row}
      <HeadInputs
        bind:this={inputs[result.id]}
        id={result.id}
        purpose="find its test clips"
        onfound={(found) => (row.choice = found)}
      />
    {/if}
  {:else}
    <p class="hint">
      For speaker, emotion or event scores, <a href={href('benchmark')}>train a head</a> on the originals first.
    </p>
  {/each}
  {#if bench.recognises || bench.heads.length > 0}
    <label class="field sample">
      <span>Most clips for each</span>
      <input type="text" inputmode="numeric" placeholder="all" bind:value={bench.sample} />
    </label>
  {/if}
</section>

<style>
  label:not(.field) {
    display: flex;
    align-items: center;
    gap: 0.5rem;
  }
  h2 span {
    font-weight: 400;
  }
  .sample {
    max-width: 12rem;
  }
</style>
