<script lang="ts">
  import type { Result } from '../../engine/result.ts';
  import { hasTestScores, isComparable, modelNameOf } from '../../engine/summary.ts';
  import { publishedTable } from '../../tasks/published-tables.ts';
  import { arrow } from '../format.ts';
  import { publishedColumns, shortName } from '../standings/leaderboard.ts';
  import Section from '../widgets/Section.svelte';
  import Sources from '../widgets/Sources.svelte';
  import Table from '../widgets/Table.svelte';

  let { result }: { result: Result } = $props();

  const columns = $derived(publishedColumns(result.task.id));
  const figures = $derived(publishedTable(result.task.id));
  const comparable = $derived(isComparable(result));
  const rowOf = (
    name: string,
    parameters: number | undefined,
    valueOf: (metric: string) => number | undefined,
    tag: string,
  ) => ({
    name,
    size: parameters === undefined ? '–' : `${(parameters / 1e6).toFixed(1)} M`,
    values: columns.map(({ metric }) => valueOf(metric)),
    tag,
  });
  type Row = ReturnType<typeof rowOf>;

  const own = $derived(
    rowOf(
      modelNameOf(result),
      result.upstream.parameters,
      (metric) => result.metrics[metric]?.value,
      comparable ? 'this result' : 'this result, not ranked',
    ),
  );
  const published = $derived(
    (figures?.rows ?? []).map(({ model, parameters, scores }) =>
      rowOf(model, parameters, (metric) => scores[metric], 'published'),
    ),
  );
  const badness = ({ values }: Row) => (columns[0].lowerIsBetter ? 1 : -1) * Number(values[0]);
  const sorted = (rows: Row[]) => rows.toSorted((a, b) => badness(a) - badness(b));
</script>

{#snippet table(caption: string, rows: Row[])}
  <Table
    {caption}
    columns={[
      'Upstream',
      'Parameters',
      ...columns.map(({ metric, lowerIsBetter }) => `${shortName(metric)} ${arrow(lowerIsBetter)}`),
    ]}
    rows={rows.map((row, index) => ({
      cells: [
        comparable ? `${index + 1}. ${row.name}` : row.name,
        row.size,
        ...row.values.map((value) => value?.toFixed(2) ?? '–'),
      ],
      tag: row.tag,
      marked: row === own,
    }))}
  />
{/snippet}

{#if columns.length > 0}
  <Section
    title="Published results"
    about={comparable
      ? 'No deviation matters, so this result is ranked among them.'
      : 'This run departs from the protocol in ways that matter (see below), so it is not ranked among them.'}
  >
    {#if !comparable && hasTestScores(result)}{@render table('Measured here', [own])}{/if}
    {@render table(
      'Best first, with rates in percent; the arrow points to better',
      sorted(comparable ? [own, ...published] : published),
    )}
    {#if figures?.bySet}
      <details>
        <summary>{figures.bySet.title}</summary>
        <Table
          caption="In percent; the score above is their mean"
          columns={['Upstream', ...figures.bySet.names]}
          rows={figures.rows.map(({ model, sets = [] }) => ({
            cells: [model, ...sets.map((value) => value.toFixed(2))],
          }))}
        />
      </details>
    {/if}
    <Sources source={figures?.source} />
  </Section>
{/if}
