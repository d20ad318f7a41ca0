<script lang="ts">
  import { plural } from '../../../base/format.ts';
  import { standingTables } from '../../../report/instructions/tables.ts';
  import '../../../report/report.css';
  import Section from '../../../report/widgets/Section.svelte';
  import Table from '../../../report/widgets/Table.svelte';
  import { describeLeaderboard } from '../../../tasks/dynamic/leaderboard.ts';
  import { currentRoute, href, setParams } from '../../state/route.ts';
  import { Task } from '../../state/task.svelte.ts';
  import Await from '../../widgets/Await.svelte';
  import DeleteButton from '../../widgets/DeleteButton.svelte';
  import FailureNotice from '../../widgets/FailureNotice.svelte';
  import Icon from '../../widgets/Icon.svelte';
  import PickButton from '../../widgets/PickButton.svelte';
  import { bench } from './bench.svelte.ts';
  import {
    forgetLeaderboard,
    importing,
    importLeaderboard,
    refreshStandings,
    saveOfficialFiles,
    standings,
  } from './board.ts';
  import Outcomes from './Outcomes.svelte';

  const saving = new Task<void>();
  const systems = $derived(standings.value?.systems ?? []);
  const board = $derived(standings.value?.board);
  const keyOf = ([{ system }]: (typeof systems)[number]) => system.hash.slice(0, 12);
  const own = $derived(systems.find((one) => keyOf(one) === currentRoute().params.system) ?? systems.at(0));

  // At first, and again as a run behind this page finishes each task.
  $effect(() => {
    void bench.finished;
    void refreshStandings();
  });
</script>

<Await task={standings} label="Reading the results">
  {#if own}
    <div class="row spread">
      <select
        aria-label="System"
        value={keyOf(own)}
        onchange={({ currentTarget }) => setParams({ system: currentTarget.value })}
      >
        {#each systems as one (keyOf(one))}
          <option value={keyOf(one)}>{one[0].system.name} ({plural(one.length, 'task')})</option>
        {/each}
      </select>
      <div class="row">
        <a class="button" href={href('compare')}>Compare systems</a>
        <button
          type="button"
          disabled={saving.working}
          onclick={() => saving.start((job) => saveOfficialFiles(own, job))}
        >
          <Icon name="download" />Official files
        </button>
      </div>
    </div>
    {#if saving.failure}<FailureNotice failure={saving.failure} />{/if}
    <div class="report">
      {#each standingTables(own, board) as { title, about, columns, rows } (title)}
        <Section {title} {about}><Table caption={own[0].system.name} {columns} {rows} /></Section>
      {/each}
    </div>
    <section class="card stack tight" aria-label="Replies and reports">
      <h2>Replies and reports</h2>
      <Outcomes standings={own} />
    </section>
  {:else}
    <p class="card">
      No system has answered a task yet. <a href={href('instructions')}>Run one</a>, and its averages appear
      here.
    </p>
  {/if}
</Await>

<section class="card stack" aria-label="Published scores">
  <h2>Published scores</h2>
  {#if importing.failure}<FailureNotice failure={importing.failure} />{/if}
  <div class="row spread">
    <p class="hint">
      {#if board}
        {describeLeaderboard(board)}
      {:else}
        Drop <code>data.csv</code> from the Hub’s DynamicSuperb/leaderboard Space. It gives the published scores,
        each task’s metric and domain, and the baseline of the relative scores.
      {/if}
    </p>
    <div class="row">
      <PickButton label="Choose the leaderboard’s table" onpick={importLeaderboard}>
        Choose the leaderboard’s table
      </PickButton>
      {#if board}
        <DeleteButton
          what="the leaderboard’s table"
          consequence="Your own results stay."
          ondelete={forgetLeaderboard}
        />
      {/if}
    </div>
  </div>
  {#if board}
    <details>
      <summary>The whole table</summary>
      <div class="report">
        <Table
          caption="Published, and not measured here. Rates are in percent."
          columns={['Task', 'Metric', ...board.models]}
          rows={board.rows.map(({ task, metric, scores }) => ({
            cells: [
              task,
              metric,
              ...scores.map((score) => String(score === null ? '–' : Number(score.toPrecision(5)))),
            ],
          }))}
        />
      </div>
    </details>
  {/if}
</section>

<style>
  select {
    width: auto;
    max-width: 100%;
    font-weight: 550;
  }
  .spread > p {
    flex: 1 1 18rem;
  }

  .report :global(.r-table th:first-child) {
    min-width: 11rem;
  }
</style>
