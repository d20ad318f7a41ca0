<script lang="ts">
  import { formatCount } from '../../base/format.ts';
  import type { Standing } from '../../engine/suite/standings.ts';
  import { hasTestScores, isComparable, type ProbeSummary } from '../../engine/summary.ts';
  import { shortTaskName } from '../../tasks/registry.ts';
  import { arrow, formatScore } from '../format.ts';
  import { linearAxis } from '../widgets/chart.ts';
  import LineChart from '../widgets/LineChart.svelte';
  import Section from '../widgets/Section.svelte';
  import Sources from '../widgets/Sources.svelte';
  import Table from '../widgets/Table.svelte';
  import { commonScores, rank, shortName, SUPERB_COLUMNS as columns, type Entry } from './leaderboard.ts';
  import Uneven from './Uneven.svelte';

  /** `hrefOf` links each score to its report. */
  let { standings, hrefOf }: { standings: Standing[]; hrefOf?: (result: ProbeSummary) => string } = $props();

  const { ranked, unranked } = $derived(rank(standings));
  const common = $derived(commonScores(standings));
  const tasks = (ids: string[]) => ids.map(shortTaskName).join(', ');
  const COSTS: [string, (entry: Entry) => number | null][] = [
    ['GMACs', ({ gmacs }) => gmacs],
    ['Parameters (millions)', ({ parameters }) => parameters / 1e6],
  ];

  function seriesOf(entries: (Entry & { score: number })[], costOf: (entry: Entry) => number | null) {
    return ['Measured here', 'Published'].flatMap((name) => {
      const points = entries.flatMap((entry) => {
        const x = costOf(entry);
        if (x === null || (name === 'Published') !== Boolean(entry.published)) return [];
        return [
          {
            x,
            y: entry.score,
            name: entry.name,
            ...(!entry.published && { label: entry.name, marked: true }),
          },
        ];
      });
      return points.length > 0 ? [{ name, points, scattered: true }] : [];
    });
  }
</script>

{#snippet rows(title: string, entries: Entry[], numbered: boolean)}
  <tbody>
    <tr><th class="r-group" scope="rowgroup" colspan={columns.length + 3}>{title}</th></tr>
    {#each entries as { key, name, published, results, scores, superb, slt2022, comparable }, index (key)}
      <tr class={{ 'r-marked': !published }}>
        <th scope="row">
          {numbered ? `${index + 1}. ` : ''}{name}{#if published}&nbsp;<span class="r-tag">
              published
            </span>{:else if results.some(({ importedFrom }) => importedFrom)}&nbsp;<span class="r-tag">
              imported
            </span>{/if}
        </th>
        {#each [superb, slt2022] as { score }, at (at)}
          <td>{score === undefined ? '–' : score.toFixed(1) + (comparable ? '' : '*')}</td>
        {/each}
        {#each columns as { task, metric } (task + metric)}
          {const result = $derived(results.find((one) => one.task.id === task))}
          {const value = $derived(scores[task]?.[metric])}
          {const score = $derived(value?.toFixed(2) ?? '–')}
          {const text = $derived(
            !result || isComparable(result) ? score : hasTestScores(result) ? `${score}*` : 'no labels',
          )}
          <td>
            {#if result && hrefOf}<a href={hrefOf(result)}>{text}</a>{:else}{text}{/if}
          </td>
        {/each}
      </tr>
    {/each}
  </tbody>
{/snippet}

<Section
  title="Upstreams by task"
  about="Test scores, with rates in percent; the arrow points to better. An asterisk marks a departure from the protocol that rules out comparison with published figures. In the overall scores, FBANK’s published result is 0 and the best of 2021 is 1000."
>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <div class="r-scroll" tabindex="0" role="group" aria-label="Upstreams by task">
    <table class="r-table r-wide">
      <thead>
        <tr>
          <th scope="col">Upstream</th>
          <th scope="col">SUPERB <small>score ↑</small></th>
          <th scope="col">SLT 2022 <small>score ↑</small></th>
          {#each columns as { task, metric, lowerIsBetter } (task + metric)}
            <th scope="col">
              {shortTaskName(task)} <small>{shortName(metric)} {arrow(lowerIsBetter)}</small>
            </th>
          {/each}
        </tr>
      </thead>
      {#if unranked.length > 0}{@render rows(
          'Not ranked: a task is missing, or a deviation matters',
          unranked,
          false,
        )}{/if}
      {@render rows('Ranked by SUPERB score', ranked, true)}
    </table>
  </div>
  <Uneven {standings} family="SUPERB" />
  <Sources />
</Section>

{#if standings.length > 0}
  <Section
    title="Cost and missing tasks"
    about="An overall score needs all of its ten tasks. GMACs are summed over the SLT 2022 challenge’s 32 clips."
  >
    <Table
      caption="Measured here"
      columns={['Upstream', 'Parameters', 'GMACs', 'SUPERB score lacks', 'SLT 2022 score lacks']}
      rows={standings.map(({ name, parameters, gmacs, superb, slt2022 }) => ({
        cells: [
          name,
          formatCount(parameters),
          formatScore(gmacs),
          ...[superb, slt2022].map(({ missing }) => tasks(missing) || 'nothing'),
        ],
      }))}
      wordy
    />
    {#if common}
      <div class="r-columns">
        {#each COSTS as [cost, costOf] (cost)}
          <LineChart
            series={seriesOf(common.entries, costOf)}
            xLabel={cost}
            yLabel={common.name + (common.comparable ? '' : '*')}
            up={linearAxis([0, 1000, ...common.entries.map(({ score }) => score)])}
            tall
          />
        {/each}
      </div>
    {/if}
  </Section>
{/if}
