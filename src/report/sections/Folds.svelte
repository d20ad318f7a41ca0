<script lang="ts">
  import { formatCount } from '../../base/format.ts';
  import type { Metric, Result } from '../../engine/result.ts';
  import { formatRate, formatScore } from '../format.ts';
  import Section from '../widgets/Section.svelte';
  import Table from '../widgets/Table.svelte';

  let { result, metric }: { result: Result; metric: Metric } = $props();

  const rows = $derived(
    (result.folds ?? []).map(({ fold, score }) => {
      const run = result.sweep.find((run) => run.chosen && run.fold === fold);
      const clips = result.predictions.filter((prediction) => prediction.fold === fold).length;
      return {
        cells: [
          `Fold ${fold}`,
          formatCount(clips),
          run ? formatRate(run.lr) : '–',
          formatScore(score, metric.unit),
        ],
      };
    }),
  );
</script>

<Section
  title="Folds"
  about="Each fold trains its own head and is tested on clips that the others do not test."
>
  <Table caption="Test scores" columns={['Fold', 'Clips', 'Learning rate', metric.name]} {rows} />
</Section>
