<script lang="ts">
  import { untrack } from 'svelte';
  import { findTrack } from '../../../tasks/sure/tracks.ts';
  import { pickedItems } from '../../files/items.ts';
  import { takeDrops } from '../../state/drops.svelte.ts';
  import { currentRoute, go, href, setParams } from '../../state/route.ts';
  import Await from '../../widgets/Await.svelte';
  import FailureNotice from '../../widgets/FailureNotice.svelte';
  import Icon from '../../widgets/Icon.svelte';
  import LargeFolderButton from '../../widgets/LargeFolderButton.svelte';
  import Notice from '../../widgets/Notice.svelte';
  import PageHeading from '../../widgets/PageHeading.svelte';
  import PickButton from '../../widgets/PickButton.svelte';
  import ProgressBar from '../../widgets/ProgressBar.svelte';
  import { settingsIn } from './address.ts';
  import { desk } from './desk.svelte.ts';
  import { exampleFiles } from './example.ts';
  import Inputs from './Inputs.svelte';
  import Outcome from './Outcome.svelte';
  import SettingsForm from './SettingsForm.svelte';

  const { sorting, scores } = desk;
  const { view, params } = $derived(currentRoute());
  const suggested = $derived(desk.inputs.find(({ role, track }) => role === 'reference' && track)?.track);
  const track = $derived(findTrack(params.track ?? suggested ?? ''));
  const settings = $derived(track ? {} : settingsIn(params));
  const listed = $derived(params.results);
  const scored = $derived(scores.value?.results.map(({ id }) => id).join());

  takeDrops(() => ({ title: 'Drop a reference and predictions', receive: (items) => void desk.add(items) }));

  $effect(() => {
    if (view !== 'score') return;
    const [{ length }, how, id, ids] = [desk.inputs, settings, track?.id, listed];
    untrack(() => {
      if (length > 0) void desk.score(how, id);
      else if (!ids) scores.reset();
      else if (ids !== scored) void desk.open(ids.split(','));
    });
  });

  // The address names the results, so that a reload, which loses the files, still shows them.
  $effect(() => {
    if (view === 'score' && desk.inputs.length > 0 && scored && scored !== listed)
      setParams({ results: scored, page: undefined });
  });

  function clear() {
    desk.clear();
    go('score');
  }
</script>

<PageHeading
  title="Score any system"
  about="Drop a reference and the predictions of one or more systems, made anywhere. The files stay on this device."
/>

{#if desk.inputs.length > 0}
  <Inputs onclear={clear} />
  <SettingsForm {track} applied={scores.value?.results[0]?.details.settings} />
  {#if !desk.ready}
    <Notice>
      {desk.has('reference')
        ? 'Now drop the predictions of a system.'
        : 'Which file holds the right answers? Mark it as the reference, or drop it.'}
    </Notice>
  {/if}
{:else}
  <section class="card stack start" aria-label="Files">
    {#if !listed}
      <Icon name="folder" size={44} />
      <h2>Drop a reference and predictions anywhere on this page</h2>
      <p class="hint">
        Transcripts, translations, labels, speaker turns or detection scores: as Kaldi text, parallel lines,
        CSV, TSV, SURE’s JSON Lines, RTTM with UEM, STM, CTM or SegLST. For a SURE track, drop a folder of
        references and a folder for each system, with each file named after its test set.
      </p>
      <p class="hint">
        For STOI, SI-SDR and the other signal metrics, drop two folders of audio. To compare codecs, use
        <a href={href('codec')}>Codec-SUPERB</a>.
      </p>
    {/if}
    <div class="row">
      <PickButton label="Choose files" onpick={(items) => desk.add(items)}>Choose files</PickButton>
      <PickButton label="Choose a folder" folder onpick={(items) => desk.add(items)}>
        Choose a folder
      </PickButton>
      <LargeFolderButton onpick={(items) => desk.add(items)} />
      <button
        type="button"
        class={{ primary: !listed }}
        onclick={() => desk.add(pickedItems(exampleFiles()))}
      >
        Try an example
      </button>
    </div>
  </section>
{/if}

<Await task={sorting} label="Looking at the files" cancellable />

{#if scores.state.name === 'working'}
  <div class="card">
    <ProgressBar label="Scoring" state={scores.state} oncancel={() => scores.cancel()} />
  </div>
{:else if scores.failure}
  <FailureNotice failure={scores.failure}>
    {#if scores.failure.kind !== 'input' && desk.ready}
      <button type="button" onclick={() => desk.score(settings, track?.id, true)}>Score again</button>
    {/if}
  </FailureNotice>
{:else if scores.value}
  <Outcome scores={scores.value} />
{/if}

<style>
  .start {
    justify-items: center;
    border-style: dashed;
    border-color: var(--line-strong);
    color: var(--accent);
    text-align: center;
  }
  .start:has(h2) {
    padding-block: 3rem;
  }
  .start h2 {
    color: var(--text);
  }
  .start p {
    max-width: 40rem;
  }
  .start .row {
    justify-content: center;
  }
</style>
