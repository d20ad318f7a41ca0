<script lang="ts">
  import { groupBy } from '../../base/collections.ts';
  import { formatCount } from '../../base/format.ts';
  import type { Result } from '../../engine/result.ts';
  import type { SpoofDetails } from '../../engine/spoof/details.ts';
  import { trialsOf } from '../../engine/spoof/sets.ts';
  import { hasTestScores } from '../../engine/summary.ts';
  import { formatInterval, formatScore } from '../format.ts';
  import Section from '../widgets/Section.svelte';
  import Table from '../widgets/Table.svelte';
  import Detection from './Detection.svelte';
  import Predictions from './Predictions.svelte';

  let { result, details }: { result: Result; details: SpoofDetails } = $props();

  const trials = $derived(trialsOf(result.predictions, details));
  const sets = $derived.by(() => {
    const bySet = groupBy(trials, ({ set }) => set);
    return details.sets.map((set, number) => ({ ...set, trials: bySet.get(number) ?? [] }));
  });
  const curves = $derived.by(() => {
    const scored = sets.flatMap(({ eer, ...set }) => (eer === undefined ? [] : { ...set, eer }));
    return scored.length > 0 ? scored : [{ name: 'All trials', trials, eer: result.metrics.eer.value }];
  });
  const percent = (value?: number) => formatScore(value, '%');

  const rows = $derived(
    sets.map(({ name, trials: own, eer, interval }) => ({
      cells: [name, formatCount(own.length), percent(eer), interval ? formatInterval(interval, '%') : '–'],
    })),
  );
</script>

{#if hasTestScores(result)}
  <Section
    title="By set"
    about="One head is scored on every set, at the threshold where that set’s two error rates meet."
  >
    <Table caption="Test scores" columns={['Set', 'Trials', 'EER', '95% interval']} {rows} />
  </Section>
  <Section
    title="DET curve"
    about="Bona fide speech that is rejected (misses) against spoofs that are accepted (false alarms), as the threshold moves. Nearer the lower left is better, and the ring marks where the two rates are equal."
  >
    {#each curves as { name, trials: own, eer }, index (index)}
      <details open={index === 0}>
        {const bonaFide = $derived(own.filter(({ same }) => same).length)}
        <summary>
          {name}: {formatCount(bonaFide)} bona fide and {formatCount(own.length - bonaFide)} spoofed
        </summary>
        <Detection trials={own} {eer} kinds={['Bona fide', 'Spoofed']} scoreName="Bona fide logit" />
      </details>
    {/each}
  </Section>
{:else}
  <Predictions {result} />
{/if}
