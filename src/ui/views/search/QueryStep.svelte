<script lang="ts">
  import { SAMPLE_RATE } from '../../../audio/formats.ts';
  import type { Samples } from '../../../engine/features/windows.ts';
  import { LONGEST_EXAMPLE_SECONDS } from '../../../engine/find/examples.ts';
  import type { KeyedExample } from '../../services/search.ts';
  import PlayButton from '../../sound/PlayButton.svelte';
  import Recorder from '../../sound/Recorder.svelte';
  import Await from '../../widgets/Await.svelte';
  import Icon from '../../widgets/Icon.svelte';
  import PickButton from '../../widgets/PickButton.svelte';
  import Step from '../benchmark/Step.svelte';
  import Envelope from './Envelope.svelte';
  import RegionChooser from './RegionChooser.svelte';
  import { search } from './search.svelte.ts';
  import { soundOf, stretchOf } from './sounds.ts';

  const { examples, adding, selecting, indexed } = $derived(search);
  let takes = 0;
  let selectButton: HTMLButtonElement;

  const onrecorded = (samples: Samples) =>
    search.add(async () => [{ name: `Microphone ${++takes}`, samples }]);

  function trim({ key, name, samples, start = 0, end = samples.length / SAMPLE_RATE }: KeyedExample) {
    search.selecting = { ...soundOf(name, samples), region: { start, end }, replaces: key };
  }

  function onclose() {
    search.selecting = undefined;
    selectButton.focus();
  }
</script>

<Step number={3} title="Query" done={examples.length > 0}>
  <div class="stack" data-drop="query">
    {#if examples.length > 0}
      <ul aria-label="Examples">
        {#each examples as example (example.key)}
          {const samples = $derived(stretchOf(example.samples, example))}
          <li>
            <PlayButton what="the example {example.name}" sound={samples} />
            <span class="wave"><Envelope values={samples} bars={80} /></span>
            <span class="name">
              {example.name} <span class="hint">{(samples.length / SAMPLE_RATE).toFixed(2)} s</span>
            </span>
            <button
              type="button"
              class="quiet"
              aria-label="Trim {example.name}"
              onclick={() => trim(example)}
            >
              Trim
            </button>
            <button
              type="button"
              class="quiet"
              aria-label="Remove {example.name}"
              title="Remove"
              onclick={() => search.remove(example)}
            >
              <Icon name="trash" />
            </button>
          </li>
        {/each}
      </ul>
    {/if}
    <div class="row">
      <Recorder {onrecorded} label="Say it" maxSeconds={LONGEST_EXAMPLE_SECONDS - 1} />
      <PickButton label="Choose files of examples" onpick={(items) => search.addFiles(items)}>
        Choose files
      </PickButton>
      <button
        bind:this={selectButton}
        type="button"
        disabled={!search.isReady}
        onclick={() => indexed && (search.selecting = search.sound(indexed.summary.recordings[0].file))}
      >
        <Icon name="wave" />Select in a recording
      </button>
      <p class="hint">
        {examples.length > 0
          ? 'More takes of the same words, best in other voices, make a better query.'
          : 'A word or a short phrase works best.'}
      </p>
    </div>
  </div>
  <Await task={adding} label="Reading the example" cancellable />
  {#if selecting}<RegionChooser sound={selecting} {onclose} />{/if}
</Step>

<style>
  ul {
    display: flex;
    flex-wrap: wrap;
    gap: 0.5rem;
    padding: 0;
    list-style: none;
  }
  li {
    display: flex;
    align-items: center;
    gap: 0.5rem;
    padding: 0.25rem 0.25rem 0.25rem 0.5rem;
    border: 1px solid var(--line);
    border-radius: 10px;
    background: var(--page);
    font-size: var(--text-small);
  }
  .wave {
    flex: none;
    width: 3.5rem;
    height: 1.75rem;
    color: var(--accent);
  }
  .name .hint {
    white-space: nowrap;
  }
  .quiet {
    padding-inline: 0.375rem;
  }
</style>
