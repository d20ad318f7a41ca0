<script lang="ts">
  import { untrack } from 'svelte';
  import { costInWords } from '../../../report/stress/table.ts';
  import type { Item } from '../../files/items.ts';
  import type { StressTarget } from '../../services/stress.ts';
  import { takeDrops } from '../../state/drops.svelte.ts';
  import { currentRoute, go } from '../../state/route.ts';
  import { Task } from '../../state/task.svelte.ts';
  import Await from '../../widgets/Await.svelte';
  import FailureNotice from '../../widgets/FailureNotice.svelte';
  import Icon from '../../widgets/Icon.svelte';
  import Notes from '../../widgets/Notes.svelte';
  import PageHeading from '../../widgets/PageHeading.svelte';
  import ProgressBar from '../../widgets/ProgressBar.svelte';
  import Step from '../benchmark/Step.svelte';
  import { bench, type Planned } from './bench.svelte.ts';
  import Conditions from './Conditions.svelte';
  import Curves from './Curves.svelte';
  import HeadSubject from './HeadSubject.svelte';
  import Predictions from './Predictions.svelte';
  import SystemSubject from './SystemSubject.svelte';

  let { id }: { id?: string } = $props();

  const MODES = { head: 'A trained head', system: 'A system', elsewhere: 'A system that runs elsewhere' };
  const PAUSE_AFTER_TYPING_MS = 250;

  const asked = $derived(currentRoute().params.of);
  const mode = $derived(!id && (asked === 'system' || asked === 'elsewhere') ? asked : 'head');
  let head: HeadSubject | undefined = $state();
  let headTarget: StressTarget | undefined = $state.raw();
  const target = $derived(mode === 'head' ? id && headTarget : bench.dataTarget);
  const request = $derived(target ? bench.requestFor(target) : undefined);
  const planning = new Task<Planned>();
  /** It stays while the next is made, so that the form does not jump. */
  let plan: Planned | undefined = $state.raw();
  const importing = new Task<void>();
  const work = $derived(bench.work.state);
  const takesJudge = $derived(plan?.asking?.takesJudge ?? false);
  const lacking = $derived.by(() => {
    if (!request)
      return mode === 'head' ? 'Choose a result, with its model and its audio.' : 'Give a dataset or a task.';
    if (mode !== 'system') return undefined;
    if (!bench.system) return 'Choose a system.';
    return takesJudge && bench.judged && !bench.judge ? 'Choose a judge.' : undefined;
  });

  $effect(() => {
    const wanted = request;
    if (!wanted) return void (plan = undefined);
    const start = async () => (plan = (await planning.start((job) => bench.plan(wanted, job))) ?? plan);
    const timer = setTimeout(start, untrack(() => plan) ? PAUSE_AFTER_TYPING_MS : 0);
    return () => {
      clearTimeout(timer);
      planning.reset();
    };
  });

  const importCurves = (items: Item[]) => void importing.follow((job) => bench.importCurves(items, job));

  function receive(items: Item[], place?: string) {
    const all = (pattern: RegExp) => items.every(({ name, folder }) => !folder && pattern.test(name));
    if (all(/^curves.*\.json$/i)) importCurves(items);
    else if (place === 'noise') bench.recordings = { kind: 'local', items };
    else if (id) head?.receive(items, place);
    else if (mode === 'elsewhere' && (place === 'predictions' || (!place && all(/\.(txt|[ct]sv|jsonl?)$/i))))
      bench.addPredictions(items);
    else {
      bench.useData({ kind: 'local', items });
      if (mode === 'head') go('stress', undefined, { of: 'system' });
    }
  }

  takeDrops(() => ({
    title: 'Drop a dataset, noise or predictions',
    receive: async (items, place) => receive(await items, place),
  }));
</script>

<PageHeading
  title="Stress tests"
  about="See how a score falls when your own test audio is noisy, echoing, sent down a telephone line or talked over."
/>

<Step number={1} title="Subject" done={!lacking}>
  <div class="choices modes" role="radiogroup" aria-label="What to stress">
    {#each Object.entries(MODES) as [value, name] (value)}
      <label>
        <input
          type="radio"
          name="subject"
          checked={mode === value}
          onchange={() => go('stress', undefined, { of: value === 'head' ? undefined : value })}
        />{name}
      </label>
    {/each}
  </div>
  {#if mode === 'head'}
    <HeadSubject bind:this={head} {id} ontarget={(found) => (headTarget = found)} />
  {:else}
    <SystemSubject asking={plan?.asking} runsHere={mode === 'system'} />
  {/if}
</Step>

<Step number={2} title="Conditions" done={planning.value !== undefined}>
  <Conditions {request} conditions={plan?.conditions ?? []} />
</Step>

<section class="card stack" aria-label="Run">
  {#if work.name === 'working'}
    <ProgressBar label="Starting" state={work} cancelLabel="Pause" oncancel={() => bench.work.cancel()} />
  {:else}
    {#if planning.failure}<FailureNotice failure={planning.failure} />
    {:else if work.name === 'failed'}<FailureNotice failure={work.failure} />{/if}
    {#if planning.state.name === 'working' && planning.state.progress}
      <ProgressBar label="Reading" state={planning.state} />
    {/if}
    <Notes notes={plan?.notes ?? []} />
    <div class="row spread">
      <div class="cost">
        <strong role="status">
          {plan && !planning.failure
            ? costInWords(plan, mode === 'elsewhere')
            : (lacking ?? 'The cost will show here.')}
        </strong>
        <p class="hint">
          {(plan && lacking) ??
            (mode === 'elsewhere'
              ? 'A folder of WAV files for each condition, with the instructions and references in rows.csv.'
              : 'Finished work is kept, so a second run does only what is missing.')}
        </p>
      </div>
      <button
        type="button"
        class="primary large"
        disabled={lacking !== undefined || !planning.value}
        onclick={() =>
          request && (mode === 'elsewhere' ? bench.exportAudio(request) : bench.run(request, takesJudge))}
      >
        {#if mode === 'elsewhere'}<Icon name="download" />Export the audio
        {:else}<Icon name="play" />{bench.work.failure?.kind === 'cancelled' ? 'Resume' : 'Run'}{/if}
      </button>
    </div>
  {/if}
</section>

{#if mode === 'elsewhere'}<Predictions />{/if}

<Await task={importing} label="Importing" cancellable />
<Curves resultId={id} onimport={importCurves} />

<style>
  .modes {
    grid-template-columns: repeat(auto-fit, minmax(14rem, 1fr));
  }
  .cost {
    flex: 1 1 16rem;
  }
</style>
