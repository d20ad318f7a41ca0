<script lang="ts">
  import { sum } from '../../../base/collections.ts';
  import { listSome, plural } from '../../../base/format.ts';
  import type { Fault } from '../../../engine/recipes/faults.ts';
  import { cellName } from '../../../engine/recipes/file.ts';
  import { queue } from '../../state/queue.svelte.ts';
  import { runner } from '../../state/run.svelte.ts';
  import FailureNotice from '../../widgets/FailureNotice.svelte';
  import Icon from '../../widgets/Icon.svelte';
  import Notes from '../../widgets/Notes.svelte';
  import ProgressBar from '../../widgets/ProgressBar.svelte';
  import { aboutTime } from '../benchmark/time.ts';
  import { bench } from './bench.svelte.ts';
  import Faults from './Faults.svelte';

  let { onlocate }: { onlocate: (fault: Fault) => void } = $props();

  const { verdict, validation, unbound } = $derived(bench);
  const { cells } = $derived(bench.checked);
  const valid = $derived(verdict?.faults.length === 0 ? verdict.runs : undefined);
  const disabled = $derived(!bench.isReady || runner.busy);
</script>

<section class="card stack" aria-label="Runs">
  <h2>{cells.length > 0 ? plural(cells.length, 'run') : 'Runs'}</h2>
  {#if cells.length > 1 || valid}
    <ol class="hint">
      {#each cells as cell, at (at)}
        <li>
          <span>{cellName(cell)}</span>
          {#if valid}· {aboutTime(valid[at].seconds)}. {valid[at].smoke}{/if}
        </li>
      {/each}
    </ol>
  {/if}
  {#if validation.state.name === 'working'}
    <ProgressBar label="Validating" state={validation.state} oncancel={() => validation.reset()} />
  {:else if queue.adding.state.name === 'working'}
    <ProgressBar
      label="Adding to the queue"
      state={queue.adding.state}
      oncancel={() => queue.adding.cancel()}
    />
  {:else}
    {#if validation.failure}<FailureNotice failure={validation.failure} />{/if}
    <Notes notes={queue.adding.value ?? []} />
    <div role="status">
      {#if valid}
        <p class="row">
          <Icon name="check" />Valid, and {aboutTime(sum(valid.map(({ seconds }) => seconds)))} in all.
        </p>
      {:else if verdict}<Faults faults={verdict.faults} {onlocate} />
      {:else if cells.length === 0}<p class="hint">Mend the recipe's faults first.</p>
      {:else if unbound.length > 0}
        <p class="hint">Give {listSome(unbound.flatMap(({ names }) => names))} under Files first.</p>
      {:else}
        <p class="hint">
          Each run is checked against its model and data, and tried on a few clips, before any starts.
        </p>
      {/if}
    </div>
    <div class="row end">
      <button type="button" {disabled} onclick={() => bench.validate()}>Validate</button>
      <button type="button" class="primary" {disabled} onclick={() => bench.run()}>
        <Icon name="play" />Run
      </button>
    </div>
  {/if}
</section>

<style>
  ol {
    margin: 0;
    padding-left: 1.75rem;
    overflow-wrap: anywhere;
  }
  li + li {
    margin-top: 0.125rem;
  }
  span {
    color: var(--text);
  }
</style>
