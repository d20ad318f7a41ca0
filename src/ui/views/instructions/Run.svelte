<script lang="ts">
  import { sum } from '../../../base/collections.ts';
  import { plural } from '../../../base/format.ts';
  import { listedTask } from '../../../tasks/dynamic/catalogue.ts';
  import { NORMALISERS } from '../../../text/normalisers/registry.ts';
  import { SAMPLE } from '../../files/sample.ts';
  import { feedOf } from '../../state/requests.ts';
  import { href } from '../../state/route.ts';
  import SystemPicker from '../../systems/SystemPicker.svelte';
  import Await from '../../widgets/Await.svelte';
  import FailureNotice from '../../widgets/FailureNotice.svelte';
  import Icon from '../../widgets/Icon.svelte';
  import Notes from '../../widgets/Notes.svelte';
  import ProgressBar from '../../widgets/ProgressBar.svelte';
  import Step from '../benchmark/Step.svelte';
  import { bench } from './bench.svelte.ts';
  import Outcomes from './Outcomes.svelte';
  import { receive } from './receive.ts';
  import TaskRow from './TaskRow.svelte';
  import { instructions } from './worker.ts';
  import TextLines from './TextLines.svelte';
  import Zone from './Zone.svelte';

  const SAMPLE_TASK = { name: 'DigitClassification_Sample', subject: 'spoken digit', mostRows: 60 };

  const run = $derived(bench.run.state);
  const rows = $derived(sum(bench.tasks.map(({ rows }) => Math.min(rows, Number(bench.mostRows) || rows))));
  const tuned = $derived(bench.tasks.filter(({ name }) => listedTask(name)?.tuned));

  function addSample() {
    const items = [SAMPLE];
    void bench.adding.follow(async (job) => {
      const { design } = await instructions.call(
        (service, link) => service.design(items, SAMPLE_TASK, feedOf(items), link),
        job,
      );
      return bench.add({ kind: 'made', items, design }, job);
    });
  }
</script>

<Step number={1} title="Tasks" done={bench.tasks.length > 0}>
  {#if bench.tasks.length > 0}
    <ul class="rows">
      {#each bench.tasks as task (task.name)}<TaskRow {task} />{/each}
    </ul>
  {/if}
  <Await task={bench.adding} label="Reading" cancellable>
    {#snippet children(refused)}<Notes notes={refused.map((reason) => `Not added: ${reason}`)} />{/snippet}
  </Await>
  <Zone
    what="tasks"
    about="Parquet files from the Hub, exported folders, or one folder of many tasks"
    onpick={receive}
  />
  <div class="row">
    <span class="hint">Or:</span>
    <a class="button" href={href('instructions', 'tasks')}>Official tasks</a>
    <button type="button" onclick={addSample}>Built-in sample</button>
    {#if tuned.some(({ seen }) => !seen)}
      <button type="button" onclick={() => tuned.forEach(({ name }) => bench.change(name, { seen: true }))}>
        Mark Phase 1’s seen tasks
      </button>
    {/if}
  </div>
</Step>

<Step number={2} title="System" done={Boolean(bench.fromFiles ? bench.predictions.value : bench.system)}>
  <div class="row modes" role="radiogroup" aria-label="Where the replies come from">
    <label class="row">
      <input type="radio" name="replies" value={false} bind:group={bench.fromFiles} />Ask a model
    </label>
    <label class="row">
      <input type="radio" name="replies" value={true} bind:group={bench.fromFiles} />Files of predictions
    </label>
  </div>
  {#if bench.fromFiles}
    <Await task={bench.predictions} label="Reading the predictions" cancellable>
      {#snippet children({ description })}
        <label class="field">
          <span>Name of the system</span>
          <input type="text" bind:value={bench.predictionsName} />
        </label>
        <p class="hint">{description}</p>
      {/snippet}
    </Await>
    <Zone
      what="predictions"
      large={false}
      about="A file for each task: file_name,prediction, or JSON with sllm_response"
      onpick={(items) => bench.usePredictions(items)}
    />
  {:else}
    <SystemPicker role="system" onchoose={(choice) => (bench.system = choice)} />
  {/if}
</Step>

<Step
  number={3}
  title="Scoring"
  done={bench.tasks.length > 0 && (!bench.judged || bench.judge !== undefined)}
>
  <div class="row modes" role="radiogroup" aria-label="How replies are marked">
    <label class="row">
      <input type="radio" name="marking" value={false} bind:group={bench.judged} />Exact match (Phase 1)
    </label>
    <label class="row">
      <input type="radio" name="marking" value={true} bind:group={bench.judged} />A judge (Phase 2)
    </label>
  </div>
  {#if bench.judged}
    <p class="hint">
      A text model marks classification replies and reads the number in regression replies. It is first tried
      on planted answers. Exact match is reported too.
    </p>
    <SystemPicker role="judge" onchoose={(choice) => (bench.judge = choice)} />
  {:else}
    <p class="hint">
      A reply must equal its label, but for letter case and spaces at its ends. In regression, it must hold
      one number.
    </p>
  {/if}
  <details>
    <summary>Sample of rows, normaliser, seen instructions</summary>
    <div class="settings">
      <label class="field">
        <span>Most rows of each task</span>
        <input type="text" inputmode="numeric" placeholder="All" bind:value={bench.mostRows} />
      </label>
      <label class="field">
        <span>Normaliser, for sequence metrics</span>
        <select bind:value={bench.normaliser}>
          <option value={undefined}>By metric</option>
          {#each Object.entries(NORMALISERS) as [id, { name }] (id)}<option value={id}>{name}</option>{/each}
        </select>
      </label>
      <TextLines
        label="Instructions that the system was trained on, one to a line"
        rows={3}
        value={bench.seenInstructions}
        onchange={(text) => (bench.seenInstructions = text)}
      />
    </div>
  </details>
</Step>

<section class="card stack" aria-label="Run">
  {#if run.name === 'working'}
    <ProgressBar label="Starting" state={run} cancelLabel="Pause" oncancel={() => bench.run.cancel()} />
  {:else}
    {#if run.name === 'failed'}<FailureNotice failure={run.failure} />{/if}
    <div class="row spread">
      <div>
        <strong>{bench.lacking ?? `${plural(bench.tasks.length, 'task')}, ${plural(rows, 'row')}`}</strong>
        <p class="hint">Replies and verdicts are kept, so a second run asks only for what is missing.</p>
      </div>
      <button
        type="button"
        class="primary large"
        disabled={bench.lacking !== undefined}
        onclick={() => bench.start()}
      >
        <Icon name="play" />{bench.run.failure?.kind === 'cancelled' ? 'Resume' : 'Run'}
      </button>
    </div>
  {/if}
</section>

{#if bench.finished.length > 0}
  {const { name, hash } = $derived(bench.finished[0].system)}
  <section
    class="card stack tight"
    aria-label="Scores"
    {@attach (node) => node.scrollIntoView({ block: 'nearest' })}
  >
    <div class="row spread">
      <h2>{name}</h2>
      <a href={href('instructions', 'standings', { system: hash.slice(0, 12) })}>
        Averages and official files
      </a>
    </div>
    <Outcomes standings={bench.finished} />
  </section>
{/if}

<style>
  .modes {
    column-gap: 1.5rem;
  }
  .settings {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(14rem, 1fr));
    gap: 0.625rem;
    margin-top: 0.625rem;
  }
</style>
