<script lang="ts">
  import { onMount, untrack } from 'svelte';
  import { isAudioPath } from '../../../audio/formats.ts';
  import { fileError } from '../../../base/errors.ts';
  import { baseName, compareText } from '../../../base/files.ts';
  import { formatCount } from '../../../base/format.ts';
  import type { Job } from '../../../base/job.ts';
  import { formatScore } from '../../../report/format.ts';
  import { filesIn, type Item } from '../../files/items.ts';
  import type { HeadFacts } from '../../services/head-facts.ts';
  import Recorder from '../../sound/Recorder.svelte';
  import { audioAccess, clipSamples } from '../../sound/result-audio.ts';
  import ResultFiles from '../../sound/ResultFiles.svelte';
  import { decodeFile } from '../../sound/worker.ts';
  import { takeDrops } from '../../state/drops.svelte.ts';
  import { currentRoute, href, setParams } from '../../state/route.ts';
  import { Task } from '../../state/task.svelte.ts';
  import Await from '../../widgets/Await.svelte';
  import FailureNotice from '../../widgets/FailureNotice.svelte';
  import Icon from '../../widgets/Icon.svelte';
  import Notice from '../../widgets/Notice.svelte';
  import PageHeading from '../../widgets/PageHeading.svelte';
  import PickButton from '../../widgets/PickButton.svelte';
  import ProgressBar from '../../widgets/ProgressBar.svelte';
  import AttemptCard from './AttemptCard.svelte';
  import { HeadBench, MOST_CLIPS, type Attempt } from './bench.svelte.ts';
  import Exports from './Exports.svelte';
  import OwnModel from './OwnModel.svelte';

  const WORDINGS = {
    clip: { test: 'clip', title: 'Drop a clip, or record one', hint: 'Any audio file, at any rate.' },
    pair: {
      test: 'pair',
      title: 'Drop two clips, or record them',
      hint: 'The head says whether they have one speaker.',
    },
    trial: {
      test: 'trial',
      title: 'Give a clip of one voice, and then a mixture',
      hint: 'The head listens for that voice in every other clip.',
    },
  };

  let { id }: { id: string } = $props();

  const bench: HeadBench = new HeadBench(
    untrack(() => id),
    () => fold,
  );
  const facts = $derived(bench.facts.value);
  const fold: number | undefined = $derived(
    facts?.folds.find((one) => String(one) === currentRoute().params.fold),
  );
  const needsHead = $derived(facts !== undefined && facts.missingFiles.length > 0);
  const wording = $derived(WORDINGS[facts?.takesEnrolment ? 'trial' : facts?.scale ? 'pair' : 'clip']);
  /** Its value, if any, is a remark for the user. */
  const intake = new Task<string | undefined>();
  /** What to do once the dataset is at hand. */
  let awaited: { purpose: string; then: () => void } | undefined = $state.raw();
  let resultFiles: ResultFiles | undefined = $state();
  let ownModel: OwnModel | undefined = $state();
  let [recordings, tests] = [0, 0];

  onMount(() => {
    void bench.open();
    return () => bench.close();
  });
  $effect(() => {
    void fold;
    untrack(() => bench.readAll());
  });

  async function sort(items: Item[], job: Job): Promise<string | undefined> {
    if (awaited && bench.model.value && items.some(({ folder }) => folder))
      return void resultFiles?.receive(items);
    const files = (await filesIn(items, job)).sort((a, b) => compareText(a.path, b.path));
    if (needsHead) {
      const named = files.filter(({ path }) => /^head-\d+.*\.safetensors$/.test(baseName(path)));
      return void (await bench.keepHead(named.length > 0 ? named : files));
    }
    if (!bench.model.value && !files.some(({ path }) => isAudioPath(path)))
      return void ownModel?.receive(items);
    // A loose file is judged by its content.
    const clips = files.filter(({ path }) => isAudioPath(path) || !path.includes('/'));
    if (clips.length === 0) throw fileError(items[0].name, 'this folder holds no audio.');
    const taken = clips.slice(0, MOST_CLIPS);
    for (const { path, file } of facts?.scale || facts?.takesEnrolment ? taken : taken.toReversed())
      bench.add(path, () => decodeFile(file));
    if (taken.length === clips.length) return undefined;
    return `These are the first ${MOST_CLIPS} of ${formatCount(clips.length)} clips. The command line’s predict takes any number.`;
  }

  const receive = (items: Item[] | Promise<Item[]>) =>
    void intake.follow(async (job) => sort(await items, job));

  takeDrops(
    () =>
      facts && {
        title: needsHead ? 'Drop the head' : bench.model.value ? 'Drop a clip' : 'Drop the model, or a clip',
        async receive(items, place) {
          if (place === 'audio') await resultFiles?.receive(items);
          else if (place === 'model') ownModel?.receive(await items);
          else receive(items);
        },
      },
  );

  function withDataset(purpose: string, then: () => void) {
    void intake.follow(async () => {
      if ((await audioAccess(id)).access === 'open') then();
      else awaited = { purpose, then };
      return undefined;
    });
  }

  function onready() {
    awaited?.then();
    awaited = undefined;
  }

  function addTest({ tests: all }: HeadFacts) {
    const { ids, expected, fold: own } = all[tests++ % all.length];
    const add = (clipId: string, test?: Attempt['test']) =>
      bench.add(clipId, (job) => clipSamples(id, clipId, job), test);
    const against = ids.length > 1 ? (bench.chosenReference = add(ids[0])) : undefined;
    add(ids[ids.length - 1], { expected, fold: own, against });
  }
</script>

<a class="back" href={href('results', id)}>← The result</a>

<PageHeading
  title="Try the head"
  about={facts
    ? `${facts.modelName} on ${facts.dataName} · ${facts.taskName} · ${facts.metric.name} ${formatScore(facts.metric.value, facts.metric.unit)}`
    : ''}
/>

<Await task={bench.facts} label="Opening the result">
  {#snippet children(loaded)}
    {#if needsHead}
      <section class="card stack" aria-label="Head">
        <h2>The head is not in this browser</h2>
        <p>
          An imported result comes without it. Drop <strong>{loaded.missingFiles.join(', ')}</strong>, which
          the command line writes beside result.json, or run the benchmark again here.
        </p>
        <div class="row">
          <PickButton label="Choose files of the head" onpick={receive}>Choose files</PickButton>
        </div>
      </section>
    {:else}
      <OwnModel bind:this={ownModel} {bench} facts={loaded} />
      <section class={['zone', { brief: bench.attempts.length > 0 }]} aria-label="Give a clip">
        <div class="invitation">
          <Icon name="wave" size={32} />
          <strong>{wording.title}</strong>
          <p class="hint">{wording.hint} Nothing leaves this device.</p>
        </div>
        <div class="row">
          <Recorder onrecorded={(samples) => bench.add(`Recording ${++recordings}`, async () => samples)} />
          <PickButton label="Choose clips" onpick={receive}>Choose clips</PickButton>
          <button type="button" onclick={() => withDataset('try a test clip', () => addTest(loaded))}>
            A test {wording.test}
          </button>
          {#if loaded.folds.length > 0}
            <select
              aria-label="Fold"
              value={fold ?? ''}
              onchange={({ currentTarget }) => setParams({ fold: currentTarget.value })}
            >
              <option value="">All {loaded.folds.length} folds together</option>
              {#each loaded.folds as one (one)}<option value={one}>Fold {one} alone</option>{/each}
            </select>
          {/if}
        </div>
      </section>
    {/if}

    {#if intake.state.name === 'working' && intake.state.progress?.done}
      <ProgressBar label="Listing files" state={intake.state} oncancel={() => intake.reset()} />
    {/if}
    {#if intake.failure}<FailureNotice failure={intake.failure} />{/if}
    {#if intake.value}<Notice><p role="status">{intake.value}</p></Notice>{/if}
    {#if awaited}
      <div {@attach (node) => node.scrollIntoView({ block: 'nearest' })}>
        <ResultFiles
          bind:this={resultFiles}
          resultId={id}
          purpose={awaited.purpose}
          {onready}
          takesDrops={false}
        />
      </div>
    {/if}

    {#each bench.attempts as attempt (attempt.key)}
      <AttemptCard {bench} {attempt} facts={loaded} />
    {/each}

    {#if !needsHead}<Exports {bench} {fold} {withDataset} />{/if}
  {/snippet}
</Await>

<style>
  .back {
    justify-self: start;
    font-weight: 550;
    text-decoration: none;
  }
  .zone {
    display: grid;
    justify-items: center;
    gap: 1rem;
    padding: clamp(1.25rem, 5vw, 3rem) 1rem;
    border: 1.5px dashed color-mix(in srgb, var(--line-strong) 60%, transparent);
    border-radius: var(--radius);
    background: var(--surface);
    text-align: center;

    .row {
      justify-content: center;
    }
  }
  .invitation {
    display: grid;
    justify-items: center;
    gap: 0.25rem;

    :global(svg) {
      color: var(--accent);
    }
    strong {
      font-size: var(--text-heading);
    }
  }
  .brief {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    justify-content: space-between;
    gap: 0.5rem 1rem;
    padding: 0.75rem clamp(0.875rem, 3vw, 1.375rem);

    .invitation > :global(:not(strong)) {
      display: none;
    }
    strong {
      font-size: inherit;
    }
    .row {
      justify-content: start;
    }
  }
  select {
    width: auto;
  }
</style>
