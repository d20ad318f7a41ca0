<script lang="ts">
  import { formatCount } from '../../../base/format.ts';
  import { boardsOf, trackStandings } from '../../../engine/scoring/boards.ts';
  import { BASES } from '../../../engine/scoring/settings.ts';
  import {
    basisOf,
    failureCount,
    intervalOf,
    trackGrid,
    twoDecimals,
  } from '../../../report/scoring/format.ts';
  import Grid from '../../../report/widgets/Grid.svelte';
  import Normalizers from '../../../report/scoring/Normalizers.svelte';
  import Section from '../../../report/widgets/Section.svelte';
  import SystemReport from '../../../report/SystemReport.svelte';
  import { SURE_SOURCE, TRACKS } from '../../../tasks/sure/tracks.ts';
  import type { Scores } from '../../services/scoring.ts';
  import { currentRoute, href, setParams } from '../../state/route.ts';
  import Notice from '../../widgets/Notice.svelte';
  import { oneOf } from './address.ts';
  import RowBrowser from './RowBrowser.svelte';

  let { scores }: { scores: Scores } = $props();

  const { results, stored } = $derived(scores);
  const { params } = $derived(currentRoute());
  const basis = $derived(oneOf(BASES, params.against) ?? 'published');
  const boards = $derived(boardsOf(results, basis));
  const benchmarks = $derived(new Set(results.flatMap(({ details }) => details.settings.benchmark ?? [])));
  const track = $derived(
    benchmarks.size > 1 || params.track?.length === 1
      ? TRACKS.find((one) => one.benchmarks.some(({ id }) => benchmarks.has(id)))
      : undefined,
  );
  const board = $derived(boards.find(({ places }) => places[0].result.data.name === params.set) ?? boards[0]);
  const { result } = $derived(
    board.places.find((place) => place.result.system.name === params.system) ?? board.places[0],
  );
</script>

{#if !stored}
  <Notice tone="warn">
    There was no room to store these results, so they last only as long as this page.
  </Notice>
{/if}

{#if boards.length > 1 || benchmarks.size > 0}
  <div class="row choosers">
    {#if boards.length > 1}
      <label class="field">
        <span>Test set shown</span>
        <select
          value={result.data.name}
          onchange={({ currentTarget }) => setParams({ set: currentTarget.value, page: undefined })}
        >
          {#each boards as { places: [{ result: { data } }] }, index (index)}<option value={data.name}>
              {data.name}
            </option>{/each}
        </select>
      </label>
    {/if}
    {#if benchmarks.size > 0}
      <label class="field">
        <span>RPS against</span>
        <select value={basis} onchange={({ currentTarget }) => setParams({ against: currentTarget.value })}>
          <option value="published">The published best</option>
          <option value="pool">The best of these systems</option>
        </select>
      </label>
    {/if}
  </div>
{/if}

<div class="report">
  {#if track}
    <Section
      title={track.name}
      about="Each cell is a score and its Relative Performance Score (RPS), where 1 equals the best. A scenario has the mean RPS of its test sets. Published figures are from {SURE_SOURCE}."
    >
      <Grid caption="By scenario" grid={trackGrid(track, trackStandings(track, results, basis))} />
    </Section>
  {:else if boards.length > 1}
    <Section title="Tasks in this reference">
      <Grid
        caption="Every score"
        grid={{
          columns: ['Task', 'System', 'Metric', 'Score'],
          rows: boards.flatMap(({ places }) =>
            places.map(({ result: { data, system }, metric }) => ({
              cells: [data.name, system.name, metric.name, twoDecimals(metric.value, metric.unit)],
            })),
          ),
        }}
      />
    </Section>
  {/if}

  {#if board.places.length > 1}
    <Section
      title="Ranking on {result.data.name}"
      about="Choose a system to see its report below. {basisOf(board)}"
    >
      <div class="r-scroll">
        <table class="r-table">
          <thead>
            <tr>
              {#each ['System', board.places[0].metric.name, '95% interval', 'Format failures', 'RPS'] as name (name)}
                <th scope="col">{name}</th>
              {/each}
            </tr>
          </thead>
          <tbody>
            {#each board.places as { result: own, metric, rank, rps }, index (index)}
              <tr class={{ 'r-marked': own === result }}>
                <th scope="row">
                  <label>
                    <input
                      type="radio"
                      name="system"
                      checked={own === result}
                      onchange={() => setParams({ system: own.system.name, page: undefined })}
                    />
                    {rank}. {own.system.name}
                  </label>
                </th>
                <td><strong>{twoDecimals(metric.value, metric.unit)}</strong></td>
                <td>{intervalOf(metric)}</td>
                <td>{formatCount(failureCount(own.details))}</td>
                <td>{twoDecimals(rps)}</td>
              </tr>
            {/each}
          </tbody>
        </table>
      </div>
      {#if stored}<p><a href={href('compare')}>Test whether the differences are significant</a></p>{/if}
    </Section>
  {/if}
  <Normalizers {board} />
</div>

{#if stored}
  <div class="row end">
    <a class="button" href={href('results', result.id)}>Open this result, with downloads</a>
  </div>
{/if}
<SystemReport {result}>
  {#snippet rows()}<RowBrowser {result} />{/snippet}
</SystemReport>

<style>
  .choosers {
    gap: 1rem;
  }
  th label {
    display: flex;
    align-items: center;
    gap: 0.5rem;
    min-width: 11rem;
    cursor: pointer;
  }
  th input {
    flex: none;
    margin: 0;
  }
</style>
