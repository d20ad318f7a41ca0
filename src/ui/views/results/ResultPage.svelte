<script lang="ts">
  import { onMount, type Snippet } from 'svelte';
  import { messageOf } from '../../../base/errors.ts';
  import { recipeOfResult } from '../../../engine/recipes/of-result.ts';
  import { asExported, type StoredResult } from '../../../engine/results.ts';
  import { scoreFiles } from '../../../engine/spoof/score-files.ts';
  import { hasStressTest } from '../../../engine/stress/kinds.ts';
  import { predictionsFile } from '../../../engine/suite/predictions-file.ts';
  import { hasTestScores, titleOf } from '../../../engine/summary.ts';
  import { isSystemResult } from '../../../engine/system-result.ts';
  import { reportDocument } from '../../../report/document.ts';
  import Report from '../../../report/Report.svelte';
  import SystemReport from '../../../report/SystemReport.svelte';
  import { markupOf, saveFile } from '../../files/save.ts';
  import { href } from '../../state/route.ts';
  import { Task } from '../../state/task.svelte.ts';
  import Await from '../../widgets/Await.svelte';
  import Icon from '../../widgets/Icon.svelte';
  import Notice from '../../widgets/Notice.svelte';
  import OutputAudio from './OutputAudio.svelte';
  import SaveUpstream from './SaveUpstream.svelte';

  interface Props {
    load: () => Promise<StoredResult>;
    /** For an example that the layer lab has too. */
    hasLayerLab?: boolean;
    /** They go above the report. */
    children?: Snippet;
  }
  let { load, hasLayerLab = false, children: preface }: Props = $props();

  const task = new Task<StoredResult>();
  const result = $derived(task.value);
  let report: HTMLElement | undefined = $state();
  onMount(() => void task.start(load));

  function linksOf(shown: StoredResult): [name: string, address: string][] {
    const { id, isExample } = shown;
    const links: [string, string][] = [
      [hasTestScores(shown) ? 'See its errors' : 'See its predictions', href('errors', id)],
      ['Compare it', href('compare', undefined, { result: id, examples: isExample && 'yes' })],
    ];
    if (shown.details.kind === 'instructions') links.push(['Read its replies', href('instructions', id)]);
    if (isSystemResult(shown)) return links;
    links.push(['Edit its recipe', href('recipes', undefined, { from: id })]);
    const layers = Math.max(shown.layerWeights.length, shown.layerScores.length);
    if (layers > 1 && !shown.tuning && (hasLayerLab || !isExample))
      links.push(['Explore its layers', href('layers', undefined, { result: id })]);
    // These need the trained head. A workspace brings it, and they ask for that of any other import.
    if (isExample) return links;
    if (shown.sweep.length > 0 && shown.details.kind !== 'retrieval')
      links.push(['Try its head', href('try', id)]);
    if (hasStressTest(shown)) links.push(['Stress it', href('stress', id)]);
    return links;
  }

  const saveJson = (name: string, value: unknown) =>
    saveFile(name, 'application/json', `${JSON.stringify(value, null, 2)}\n`);
  const saveReport = (shown: StoredResult) =>
    saveFile('report.html', 'text/html', reportDocument(shown, markupOf(report)));

  function savePredictions(shown: StoredResult) {
    const { name, mediaType, text } = predictionsFile(shown);
    saveFile(name, mediaType, text);
  }

  function saveScores(shown: StoredResult) {
    for (const { name, text } of scoreFiles(shown)) saveFile(name, 'text/plain', text);
  }
</script>

<svelte:head><title>{result ? titleOf(result) : 'Result'} · SUPERB Workbench</title></svelte:head>

<div class="row spread tools">
  <a href={href('results')}>← All results</a>
  {#if result}
    <div class="row" role="group" aria-label="Downloads">
      <button type="button" class="primary" disabled={!report} onclick={() => saveReport(result)}>
        <Icon name="download" />report.html
      </button>
      <button type="button" onclick={() => savePredictions(result)}>
        Predictions ({result.details.kind === 'diarization' ? 'RTTM' : 'CSV'})
      </button>
      {#if result.details.kind === 'spoof' && hasTestScores(result)}
        <button type="button" onclick={() => saveScores(result)}>Score files</button>
      {/if}
      <button type="button" onclick={() => saveJson('result.json', asExported(result))}>result.json</button>
      {#if !isSystemResult(result)}
        <button type="button" onclick={() => saveJson('recipe.json', recipeOfResult(result))}>
          recipe.json
        </button>
      {/if}
    </div>
  {/if}
</div>

<Await {task} label="Opening the result">
  {#snippet children(loaded)}
    {#if preface}{@render preface()}
    {:else if loaded.isExample}
      <Notice><p><strong>An example,</strong> measured beforehand.</p></Notice>
    {:else if loaded.importedFrom}
      <Notice>
        <p><strong>Imported</strong> from {loaded.importedFrom}. It was not measured in this browser.</p>
      </Notice>
    {/if}
    <div class="row tools further" role="group" aria-label="Go further">
      {#each linksOf(loaded) as [name, address] (name)}<a href={address}>{name}</a>{/each}
    </div>
    {#if !isSystemResult(loaded) && loaded.details.kind === 'sounds'}
      <OutputAudio result={loaded} onchange={() => task.refresh(load)} />
    {/if}
    {#if !isSystemResult(loaded) && loaded.tuning}
      <div class="tools"><SaveUpstream id={loaded.id} /></div>
    {/if}
    <svelte:boundary>
      <div bind:this={report}>
        {#if isSystemResult(loaded)}<SystemReport result={loaded} />{:else}<Report result={loaded} />{/if}
      </div>
      {#snippet failed(error)}
        <Notice tone="danger">
          <p>This result’s details are not as its report needs them ({messageOf(error)}).</p>
        </Notice>
      {/snippet}
    </svelte:boundary>
  {/snippet}
</Await>

<style>
  a {
    font-weight: 550;
    text-decoration: none;
  }
  .further a {
    padding: 0.25rem 0.75rem;
    border-radius: 1rem;
    background: var(--accent-soft);
    font-size: var(--text-small);
  }
  .further a:hover {
    text-decoration: underline;
  }
  @media print {
    .tools {
      display: none;
    }
  }
</style>
