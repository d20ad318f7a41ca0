<script lang="ts">
  import { formatDuration, listSome, plural } from '../../../base/format.ts';
  import type { Item } from '../../files/items.ts';
  import FailureNotice from '../../widgets/FailureNotice.svelte';
  import Lines from '../../widgets/Lines.svelte';
  import Notice from '../../widgets/Notice.svelte';
  import Pickers from '../../widgets/Pickers.svelte';
  import ProgressBar from '../../widgets/ProgressBar.svelte';
  import Step from '../benchmark/Step.svelte';
  import { search } from './search.svelte.ts';

  const { recordings, indexing, indexed } = $derived(search);
  const onpick = (items: Item[]) => search.chooseRecordings(items);
</script>

<Step
  number={1}
  title="Recordings"
  done={search.isReady}
  onclear={recordings && (() => search.forgetRecordings())}
>
  {#if recordings}
    <div class="stack tight" data-drop="recordings">
      <strong>
        {listSome(
          recordings.items.map(({ name }) => name),
          3,
        )}
      </strong>
      {#if indexing.state.name === 'working'}
        <ProgressBar
          label="Indexing"
          state={indexing.state}
          oncancel={() => indexing.cancel()}
          cancelLabel="Pause"
        />
      {:else if indexing.failure}
        <FailureNotice failure={indexing.failure}>
          <button type="button" onclick={() => search.chooseLayers()}>
            {indexing.failure.kind === 'cancelled' ? 'Resume' : 'Try again'}
          </button>
        </FailureNotice>
      {:else if indexed && search.isReady}
        {const { recordings: all, seconds, unusable } = $derived(indexed.summary)}
        <p>{plural(all.length, 'recording')}, {formatDuration(seconds)}, indexed</p>
        <p class="hint">
          The index stays on this device. Give the folder again, and only new files are indexed.
        </p>
        {#if unusable.length > 0}
          <Notice tone="warn">
            <Lines title="Files that were left out" lines={unusable.map(({ reason }) => reason)} open />
          </Notice>
        {/if}
      {:else}
        <p class="hint">They are indexed once the model is open.</p>
      {/if}
    </div>
  {:else}
    <div class="stack tight" data-drop="recordings">
      <strong>Drop a folder, or one long recording</strong>
      <p class="hint">WAV, FLAC, MP3, Ogg, M4A or SPHERE, and the sound of MP4 or WebM video.</p>
    </div>
    <div class="row">
      <Pickers what="of recordings" {onpick} />
      <button type="button" class="primary" onclick={() => search.trySample()}>Try the sample</button>
    </div>
  {/if}
</Step>
