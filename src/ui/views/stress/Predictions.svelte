<script lang="ts">
  import { listSome } from '../../../base/format.ts';
  import FailureNotice from '../../widgets/FailureNotice.svelte';
  import ProgressBar from '../../widgets/ProgressBar.svelte';
  import Step from '../benchmark/Step.svelte';
  import Zone from '../instructions/Zone.svelte';
  import { bench } from './bench.svelte.ts';
  import Judge from './Judge.svelte';

  const given = $derived(bench.predictions.length > 0);
</script>

<Step
  number={3}
  title="Predictions"
  done={bench.scoring.state.name === 'done'}
  onclear={given ? () => ((bench.predictions = []), bench.scoring.reset()) : undefined}
>
  <div data-drop="predictions">
    <Zone
      what="the predictions"
      large={false}
      about="The export’s stress-test.json, and a file named for each condition: clean.txt, noise_10db.txt, … Each has “id words” lines, or is a table or JSON Lines."
      onpick={(items) => bench.addPredictions(items)}
    />
  </div>
  {#if given}
    <p class="hint">
      {listSome(
        bench.predictions.map(({ name }) => name),
        20,
      )}
    </p>
    <Judge />
    <div class="row last">
      <label class="field">
        <span>Name of the system</span>
        <input type="text" bind:value={bench.name} />
      </label>
      <button
        type="button"
        class="primary"
        disabled={bench.scoring.working || (bench.judged && !bench.judge)}
        onclick={() => bench.scorePredictions()}
      >
        Draw the curve
      </button>
    </div>
    {#if bench.scoring.state.name === 'working'}
      <ProgressBar label="Scoring" state={bench.scoring.state} oncancel={() => bench.scoring.cancel()} />
    {:else if bench.scoring.failure}<FailureNotice failure={bench.scoring.failure} />{/if}
  {/if}
</Step>

<style>
  .last {
    align-items: end;
  }
  .field {
    flex: 1 1 14rem;
  }
  p {
    overflow-wrap: anywhere;
  }
</style>
