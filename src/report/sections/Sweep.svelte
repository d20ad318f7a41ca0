<script lang="ts">
  import { groupBy } from '../../base/collections.ts';
  import { formatCount } from '../../base/format.ts';
  import type { Measure, SweepRun } from '../../engine/result.ts';
  import { axisLabel, formatRate, formatScore, inSentence, isScore } from '../format.ts';
  import LineChart from '../widgets/LineChart.svelte';
  import Section from '../widgets/Section.svelte';
  import Table from '../widgets/Table.svelte';

  let { sweep, onDev, onTest }: { sweep: SweepRun[]; onDev: Measure; onTest: Measure } = $props();

  const folds = $derived([...groupBy(sweep, (run) => run.fold)]);
  const tested = $derived(sweep.some((run) => run.test !== undefined));
  const alike = $derived(onDev.name === onTest.name);
  const wasDropped = (run: SweepRun) => tested && run.test === undefined;
  const points = (runs: SweepRun[], split: 'dev' | 'test') =>
    runs
      .map((run) => ({ x: run.lr, y: run[split] ?? NaN, marked: run.chosen && split === 'dev' }))
      .filter(({ y }) => isScore(y))
      .sort((a, b) => a.x - b.x);
  const series = $derived(
    folds.length > 1
      ? folds.map(([fold, runs]) => ({ name: `Fold ${fold}, dev`, points: points(runs, 'dev') }))
      : [
          { name: 'Dev', points: points(sweep, 'dev') },
          ...(alike ? [{ name: 'Test', points: points(sweep, 'test') }] : []),
        ].filter((one) => one.points.length > 0),
  );
  const about = $derived([
    sweep.length > 1
      ? 'Each rate is scored at its best step on dev. The ring marks the best on dev, which gives the result.'
      : 'One rate was tried, and is scored at its best step on dev.',
    tested && !alike && `Dev is in ${inSentence(onDev.name)}, and test in ${inSentence(onTest.name)}.`,
    sweep.some(wasDropped) && 'A rate that fell behind on dev was dropped, and not tested.',
  ]);
</script>

{#snippet table(caption: string, runs: SweepRun[])}
  <Table
    {caption}
    columns={['Learning rate', 'Best step', 'Dev', ...(tested ? ['Test'] : [])]}
    rows={runs.map((run) => ({
      cells: [
        formatRate(run.lr),
        formatCount(run.bestStep),
        formatScore(run.dev, onDev.unit),
        ...(tested ? [formatScore(run.test, onTest.unit)] : []),
      ],
      tag: run.chosen
        ? 'chosen'
        : wasDropped(run)
          ? `dropped at ${formatCount(run.curve.at(-1)?.step ?? 0)}`
          : undefined,
      marked: run.chosen,
    }))}
  />
{/snippet}

<Section title="Learning-rate sweep" about={about.filter(Boolean).join(' ')}>
  <div class="r-columns">
    {#if sweep.length > 1}
      <LineChart {series} xLabel="Learning rate" yLabel={axisLabel(onDev)} formatX={formatRate} discrete />
    {/if}
    {#if folds.length === 1}{@render table('Every rate', sweep)}{/if}
  </div>
  {#if folds.length > 1}
    <details>
      <summary>Every rate in every fold</summary>
      <div class="r-columns">
        {#each folds as [fold, runs] (fold)}{@render table(`Fold ${fold}`, runs)}{/each}
      </div>
    </details>
  {/if}
</Section>
