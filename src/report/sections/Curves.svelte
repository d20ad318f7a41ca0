<script lang="ts">
  import { groupBy } from '../../base/collections.ts';
  import type { Measure, SweepRun } from '../../engine/result.ts';
  import { axisLabel, formatRate, isScore } from '../format.ts';
  import { extent } from '../widgets/chart.ts';
  import LineChart from '../widgets/LineChart.svelte';
  import Section from '../widgets/Section.svelte';

  let { sweep, onDev }: { sweep: SweepRun[]; onDev: Measure } = $props();

  const folds = $derived([...groupBy(sweep, (run) => run.fold)]);
  const diverged = $derived(sweep.filter((run) => run.curve.some((point) => point.loss === null)));
  const nameOf = ({ fold, lr }: SweepRun) => (fold ? `Fold ${fold}, ` : '') + formatRate(lr);
  const formatStep = new Intl.NumberFormat('en-US', { notation: 'compact' }).format;

  function spansDecades(runs: SweepRun[]): boolean {
    const [low, high] = extent(runs.flatMap(({ curve }) => curve.flatMap(({ loss }) => loss ?? [])));
    return high > 10 * low && high > 0;
  }
</script>

{#snippet charts(runs: SweepRun[])}
  <div class="r-columns">
    <LineChart
      series={runs.map((run) => ({
        name: nameOf(run),
        points: run.curve.flatMap(({ step, loss }) => (loss === null ? [] : [{ x: step, y: loss }])),
      }))}
      xLabel="Step"
      yLabel="Training loss"
      logY={spansDecades(runs)}
      formatX={formatStep}
    />
    <LineChart
      series={runs.map((run) => ({
        name: nameOf(run),
        points: run.curve
          .filter(({ dev }) => isScore(dev))
          .map(({ step, dev }) => ({
            x: step,
            y: dev,
            marked: run.chosen && step === run.bestStep,
          })),
      }))}
      xLabel="Step"
      yLabel={axisLabel({ ...onDev, name: `${onDev.name} on dev` })}
      formatX={formatStep}
    />
  </div>
{/snippet}

<Section
  title="Training curves"
  about="One line for {folds.length > 1
    ? `each fold's chosen`
    : 'each'} learning rate. The ring marks the step that was tested."
>
  {@render charts(folds.length > 1 ? sweep.filter((run) => run.chosen) : sweep)}
  {#if diverged.length > 0}<p class="r-about">Diverged: {diverged.map(nameOf).join('; ')}.</p>{/if}
  {#if folds.length > 1}
    <details>
      <summary>Every rate in every fold</summary>
      {#each folds as [fold, runs] (fold)}{@render charts(runs)}{/each}
    </details>
  {/if}
</Section>
