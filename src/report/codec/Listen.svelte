<script lang="ts">
  import type { CodecResult } from '../../engine/codec/details.ts';
  import Section from '../widgets/Section.svelte';
  import Spectrogram from '../widgets/Spectrogram.svelte';

  /** Of one run, so that they have the same examples. */
  let { results }: { results: CodecResult[] } = $props();
</script>

<Section
  title="Listen"
  about="The start of some clips, chosen by their mel distance. All pictures have one scale of loudness."
>
  <ul class="r-list r-examples">
    {#each results[0].details.examples as { id, title, original }, index (index)}
      <li>
        <p class="r-about"><strong>{title}</strong>: {id}</p>
        <div class="r-sounds">
          <Spectrogram sound={original} label="Original" of={id} />
          {#each results as { system, details }, at (at)}
            {const own = $derived(details.examples.find((example) => example.id === id))}
            {#if own}<Spectrogram sound={own.resynthesis} label={system.name} of={id} />{/if}
          {/each}
        </div>
      </li>
    {/each}
  </ul>
</Section>
