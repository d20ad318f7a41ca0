<script lang="ts">
  import { formatCount, plural } from '../../../base/format.ts';
  import type { TaskStanding } from '../../../engine/instructions/standings.ts';
  import { headline } from '../../../engine/summary.ts';
  import { lostRows, scoreOf } from '../../../report/instructions/tables.ts';
  import { href } from '../../state/route.ts';

  let { standings }: { standings: TaskStanding[] } = $props();
</script>

<ul class="rows">
  {#each standings as standing (standing.id)}
    {const { id, task, rows, sampleOf, judge } = $derived(standing)}
    {const lost = $derived(lostRows(standing))}
    <li>
      <div>
        <strong>{task}</strong>
        <p class="hint">
          {sampleOf ? `${formatCount(rows)} of ${plural(sampleOf, 'row')}` : plural(rows, 'row')}
          {#if lost > 0}· <span class="doubt">{formatCount(lost)} without a reply or a verdict</span>{/if}
          {#if judge}
            · <span class={{ doubt: judge.right < judge.planted }}>
              the judge got {judge.right} of {judge.planted} planted answers
            </span>
          {/if}
        </p>
      </div>
      <p class="score">
        <strong>{scoreOf(standing)}</strong><span class="hint">{headline(standing).name}</span>
      </p>
      <div class="row">
        <a class="button" href={href('instructions', id)} aria-label="Replies for {task}">Replies</a>
        <a class="button" href={href('results', id)} aria-label="Report for {task}">Report</a>
      </div>
    </li>
  {/each}
</ul>

<style>
  .doubt {
    color: var(--warn);
    font-weight: 600;
  }
  .score {
    display: grid;
    justify-items: end;
    line-height: 1.25;
  }
  .score strong {
    color: var(--accent);
    font-size: var(--text-heading);
    font-variant-numeric: tabular-nums;
  }
</style>
