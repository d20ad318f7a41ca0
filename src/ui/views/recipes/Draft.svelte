<script module lang="ts">
  import type { Draft } from '../../../engine/recipes/draft.ts';
  import { Task } from '../../state/task.svelte.ts';

  /** What was pasted, and its draft, outlast the view. */
  const pasted = $state({ paper: '', code: '' });
  const drafting = new Task<Draft>();
</script>

<script lang="ts">
  import { plural } from '../../../base/format.ts';
  import { feedOf } from '../../state/requests.ts';
  import { itemsOfChoices, type SystemChoice } from '../../systems/choice.ts';
  import SystemPicker from '../../systems/SystemPicker.svelte';
  import { systems } from '../../systems/worker.ts';
  import FailureNotice from '../../widgets/FailureNotice.svelte';
  import Notice from '../../widgets/Notice.svelte';
  import ProgressBar from '../../widgets/ProgressBar.svelte';
  import { bench } from './bench.svelte.ts';

  let choice: SystemChoice | undefined = $state.raw();

  function draft(drafter: SystemChoice) {
    const [brief, feed] = [{ sources: [pasted.paper, pasted.code] }, feedOf(itemsOfChoices(drafter))];
    void drafting.start((job) =>
      systems.call((service, link) => service.draft(drafter, brief, feed, link), job),
    );
  }

  function take({ text }: Draft) {
    bench.replace(text);
    drafting.reset();
    scrollTo({ top: 0 });
  }
</script>

<div class="stack">
  <p class="hint">
    What you paste here is sent to the language model that you choose, and so leaves this machine unless that
    runs here. Its draft is checked, and shown to you. It cannot name your files or start a download.
  </p>
  <div class="texts">
    <label class="field">
      <span>Text of the paper</span><textarea rows="7" bind:value={pasted.paper}></textarea>
    </label>
    <label class="field">
      <span>Its config or code, if any</span>
      <textarea rows="7" spellcheck="false" bind:value={pasted.code}></textarea>
    </label>
  </div>
  <SystemPicker role="drafter" kinds={['endpoint', 'text']} onchoose={(chosen) => (choice = chosen)} />
  {#if drafting.state.name === 'working'}
    <ProgressBar label="Drafting" state={drafting.state} oncancel={() => drafting.reset()} />
  {:else}
    {#if drafting.failure}<FailureNotice failure={drafting.failure} />{/if}
    {#if drafting.value}
      {const shown = $derived(drafting.value)}
      <Notice>
        <p role="status">
          This draft passed the static checks in {plural(shown.attempts, 'attempt')}. Read it against the
          paper.
        </p>
        <pre>{shown.text}</pre>
        <div class="row">
          <button type="button" onclick={() => take(shown)}>Take it into the editor</button>
        </div>
      </Notice>
    {/if}
    <div class="row end">
      <button
        type="button"
        class="primary"
        disabled={!choice || !(pasted.paper + pasted.code).trim()}
        onclick={() => choice && draft(choice)}
      >
        Draft a recipe
      </button>
    </div>
  {/if}
</div>

<style>
  .texts {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(100%, 18rem), 1fr));
    gap: 0.875rem;
  }
  pre {
    margin: 0;
    font: var(--text-small) var(--font-mono);
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
</style>
