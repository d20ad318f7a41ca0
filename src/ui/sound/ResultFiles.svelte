<script lang="ts">
  import { untrack } from 'svelte';
  import { listSome } from '../../base/format.ts';
  import type { Job } from '../../base/job.ts';
  import type { Item } from '../files/items.ts';
  import { takeDrops } from '../state/drops.svelte.ts';
  import { Task } from '../state/task.svelte.ts';
  import Notice from '../widgets/Notice.svelte';
  import Pickers from '../widgets/Pickers.svelte';
  import ProgressBar from '../widgets/ProgressBar.svelte';
  import { player } from './player.svelte.ts';
  import { audioAccess, giveAudio, regainAudio } from './result-audio.ts';

  interface Props {
    resultId: string;
    /** Completes "To …, drop the folder". */
    purpose?: string;
    /** Called when the user has made the audio readable. */
    onready?: () => void;
    /** False where the view takes drops itself. It then passes those whose place is `audio` to `receive`. */
    takesDrops?: boolean;
  }
  /** It shows nothing while the result's audio is at hand. */
  let { resultId, purpose = 'hear the clips', onready, takesDrops = true }: Props = $props();

  const status = new Task<Awaited<ReturnType<typeof audioAccess>>>();
  const giving = new Task<boolean>();
  const refresh = () => status.refresh(() => audioAccess(resultId));
  const playingOurs = $derived(player.key?.startsWith(`${resultId}\n`) ?? false);
  const playFailure = $derived(playingOurs ? player.loading.failure : undefined);
  const failure = $derived(giving.failure ?? playFailure);
  const needed = $derived(status.value !== undefined && (status.value.access !== 'open' || !!failure));
  const names = $derived(listSome(status.value?.names ?? []));

  // Playing a clip may have asked for access.
  const heard = $derived(playingOurs && player.loading.value !== undefined);
  $effect(() => {
    void [resultId, heard];
    untrack(() => {
      if (!giving.working) giving.reset();
      void refresh();
    });
  });

  async function give(work: (job: Job) => Promise<unknown>) {
    player.stop();
    if (await giving.start((job) => work(job).then(refresh).then(Boolean))) onready?.();
  }
  export const receive = (items: Item[] | Promise<Item[]>) =>
    give(async (job) => giveAudio(resultId, await items, job));

  takeDrops(() => (needed && takesDrops ? { title: `Drop ${names}`, receive } : undefined));
</script>

{#if giving.state.name === 'working'}
  <div class="card">
    <ProgressBar label="Opening the audio" state={giving.state} oncancel={() => giving.reset()} />
  </div>
{:else if needed}
  <div data-drop="audio">
    <Notice tone={failure ? 'warn' : 'info'}>
      {#if failure}<p role={giving.failure ? 'alert' : 'status'}>{failure.message}</p>{/if}
      <div class="row spread">
        <p>
          To {purpose},
          {status.value?.access === 'ask' ? 'let the browser read' : 'drop or choose'}
          <strong>{names}</strong>. It stays on this device.
        </p>
        <div class="row">
          {#if status.value?.access === 'ask'}
            <button type="button" class="primary" onclick={() => give(() => regainAudio(resultId))}>
              Allow access
            </button>
          {/if}
          <Pickers what="of the audio" onpick={receive} />
        </div>
      </div>
    </Notice>
  </div>
{/if}
