<script lang="ts">
  import { formatCount } from '../../base/format.ts';
  import type { Trial } from '../../datasets/manifest.ts';
  import Section from '../widgets/Section.svelte';
  import Table from '../widgets/Table.svelte';
  import Detection from './Detection.svelte';

  const MOST_LISTED = 5;

  type Scored = Trial & { score: number };

  let { trials, eer }: { trials: Scored[]; eer: number } = $props();

  /** Each kind's trials, the most misleading first. */
  const same = $derived(trials.filter((trial) => trial.same).sort((a, b) => a.score - b.score));
  const different = $derived(trials.filter((trial) => !trial.same).sort((a, b) => b.score - a.score));
</script>

{#snippet hardest(caption: string, some: Scored[])}
  <Table
    {caption}
    columns={['Clips', 'Score']}
    rows={some
      .slice(0, MOST_LISTED)
      .map(({ first, second, score }) => ({ cells: [`${first} and ${second}`, score.toFixed(3)] }))}
  />
{/snippet}

<Section
  title="DET curve"
  about="Misses against false alarms as the threshold moves, over {formatCount(
    same.length,
  )} trials of one speaker and {formatCount(
    different.length,
  )} of two. Nearer the lower left is better, and the ring marks where the two rates are equal."
>
  <Detection {trials} {eer} kinds={['One speaker', 'Two speakers']} scoreName="Cosine score" />
  <details>
    <summary>The hardest trials</summary>
    <div class="r-columns">
      {@render hardest('One speaker, scored lowest', same)}
      {@render hardest('Two speakers, scored highest', different)}
    </div>
  </details>
</Section>
