<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Board } from '../../../engine/compare/boards.ts';
  import { citedIn, isOwn, type Entry } from '../../../engine/compare/entries.ts';
  import { percent } from '../../../report/widgets/chart.ts';
  import { columnsOf, sortedBoard, type Column } from '../../../report/compare/columns.ts';
  import { bandOf, scoreAxis } from '../../../report/compare/plots.ts';
  import Sources from '../../../report/widgets/Sources.svelte';
  import { currentRoute, href, setParams } from '../../state/route.ts';
  import Pager from '../../widgets/Pager.svelte';
  import './table.css';

  const PAGE_ROWS = 25;

  /** `marked` is a result's id. The children go at the foot. */
  let { board, marked, children }: { board: Board; marked?: string; children: Snippet } = $props();

  const { sort = 'rank', page: asked } = $derived(currentRoute().params);
  const columns = $derived(columnsOf(board).filter(({ id }) => id !== 'source'));
  const { entries, unranked } = $derived(sortedBoard(board, sort));
  const pages = $derived(Math.ceil(entries.length / PAGE_ROWS));
  const page = $derived(Math.max(1, Math.min(pages, Math.floor(Number(asked)) || 1)));
  const axis = $derived(scoreAxis([...board.entries, ...board.unranked]));

  const orderOf = ({ id }: Column) =>
    sort === id ? 'ascending' : sort === `-${id}` ? 'descending' : undefined;

  function sortBy(column: Column) {
    const falls = orderOf(column) ? orderOf(column) === 'ascending' : column.falls;
    setParams({ sort: `${falls ? '-' : ''}${column.id}`, page: undefined });
  }
</script>

{#snippet row(entry: Entry)}
  {const run = $derived(entry.runs.at(0))}
  {const [low, high] = $derived(bandOf(entry).map((end) => axis.at(end)))}
  <tr class={{ marked: entry.runs.some(({ id }) => id === marked), published: !isOwn(entry) }}>
    {#each columns as { id, text } (id)}
      {#if id === 'model'}
        <th scope="row" class="text">
          {#if run}<a href={href('results', run.id)}>{entry.name}</a>{:else}{entry.name}{/if}
          {#if entry.source !== 'measured'}<span class="tag">{entry.source}</span>{/if}
        </th>
      {:else if id === 'score'}
        <td class="score">
          {#if run}
            <a href={href('errors', run.id)} aria-label="{text(entry)}: the errors of {entry.name}">
              {text(entry)}
            </a>
          {:else}{text(entry)}{/if}
        </td>
        <td class="bar">
          <svg aria-hidden="true">
            <line x2="100%" y1="8" y2="8" />
            <rect x={percent(low)} width={percent(high - low)} y="4" height="8" rx="4" />
            <circle cx={percent(axis.at(entry.score))} cy="8" r="3.5" />
          </svg>
        </td>
      {:else}
        <td>{text(entry)}</td>
      {/if}
    {/each}
  </tr>
{/snippet}

<section class="card stack" aria-label="Leaderboard">
  <div class="stack tight">
    <h2>{board.title}</h2>
    {#if board.differs.length > 0}
      <p class="row">
        <span class="hint">Kept apart from other results of this task by</span>
        {#each board.differs as difference (difference)}<span class="chip">{difference}</span>{/each}
      </p>
    {/if}
  </div>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <div class="figures" tabindex="0" role="group" aria-label="Scores">
    <table>
      <thead>
        <tr>
          {#each columns as column (column.id)}
            <th scope="col" class={{ text: column.isText }} aria-sort={orderOf(column)}>
              <button type="button" onclick={() => sortBy(column)}>{column.heading}</button>
            </th>
            {#if column.id === 'score'}<td class="bar"></td>{/if}
          {/each}
        </tr>
      </thead>
      <tbody>
        {#each entries.slice((page - 1) * PAGE_ROWS, page * PAGE_ROWS) as entry (entry.key)}
          {@render row(entry)}
        {/each}
      </tbody>
      {#if unranked.length > 0}
        <tbody>
          <tr>
            <th class="text group" scope="rowgroup" colspan={columns.length + 1}>
              Published on the official protocol, and not ranked with the above
            </th>
          </tr>
          {#each unranked as entry (entry.key)}{@render row(entry)}{/each}
        </tbody>
      {/if}
    </table>
  </div>
  <Pager {page} {pages} onturn={(next) => setParams({ page: String(next) })} />
  <div class="stack tight hint">
    <p>A score leads to its errors, and a name to its report. The arrow points to better.</p>
    {#each board.notes as note (note)}<p>{note}</p>{/each}
    {#if ![...entries, ...unranked].every(isOwn)}<Sources source={citedIn([...entries, ...unranked])} />{/if}
  </div>
  {@render children()}
</section>

<style>
  button {
    min-height: 1.75rem;
    margin: 0 -0.375rem;
    padding: 0 0.375rem;
    max-width: none;
    border: 0;
    background: none;
    color: inherit;
    text-align: inherit;
  }
  [aria-sort] button {
    color: var(--text);
  }
  [aria-sort] button::after {
    flex: none;
    width: 0.5rem;
    height: 0.375rem;
    background: var(--accent);
    clip-path: polygon(50% 0, 100% 100%, 0 100%);
    content: '';
  }
  [aria-sort='descending'] button::after {
    rotate: 180deg;
  }
  .score {
    font-size: var(--text-body);
    font-weight: 650;
  }
  tbody th a {
    color: inherit;
    font-weight: 550;
    text-decoration: none;
  }
  tbody th a:hover {
    text-decoration: underline;
  }
  .tag {
    padding: 0 0.4rem;
    border: 1px solid var(--line);
    border-radius: 1rem;
    color: var(--muted);
    font-size: 0.75rem;
    white-space: nowrap;
  }
  .marked {
    background: var(--accent-soft);
  }
  .published {
    color: var(--muted);
  }
  .figures .group {
    padding-top: 1rem;
    font-weight: 650;
  }
  .figures tbody .text {
    width: 30%;
  }
  .bar {
    width: 16%;
  }
  svg {
    display: block;
    width: 100%;
    height: 16px;
    overflow: visible;
    fill: var(--accent);
  }
  line {
    stroke: var(--line);
  }
  rect {
    opacity: 0.3;
  }
  .published circle {
    fill: var(--surface);
    stroke: var(--muted);
    stroke-width: 1.5;
  }
  @media (width < 48rem) {
    .bar {
      display: none;
    }
  }
</style>
