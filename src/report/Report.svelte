<script lang="ts">
  import { plural } from '../base/format.ts';
  import type { Result } from '../engine/result.ts';
  import { hasTestScores, headline, isComparable, modelNameOf } from '../engine/summary.ts';
  import Confusion from './Confusion.svelte';
  import Curves from './Curves.svelte';
  import Diarization from './Diarization.svelte';
  import Facts from './Facts.svelte';
  import { dataFacts, executionFacts, hashFacts, modelFacts, tuningFacts } from './facts.ts';
  import Folds from './Folds.svelte';
  import Layers from './Layers.svelte';
  import LongList from './LongList.svelte';
  import MissingWords from './MissingWords.svelte';
  import Numbers from './Numbers.svelte';
  import Predictions from './Predictions.svelte';
  import Published from './Published.svelte';
  import './report.css';
  import Score from './Score.svelte';
  import Search from './Search.svelte';
  import Section from './Section.svelte';
  import Shares from './Shares.svelte';
  import Sweep from './Sweep.svelte';
  import Transcripts from './Transcripts.svelte';
  import Verification from './Verification.svelte';
  import Spoof from './Spoof.svelte';
  import Translations from './Translations.svelte';
  import Retrieval from './Retrieval.svelte';
  import Sounds from './Sounds.svelte';
  import Activity from './Activity.svelte';
  import Breakdown from './Breakdown.svelte';
  import Cautions from './Cautions.svelte';

  let { result }: { result: Result } = $props();

  const { task, upstream, data, recipe, sweep, deviations, details, slots, devMeasure } = $derived(result);
  const metric = $derived(headline(result));
  const cautions = $derived([
    ...upstream.notes,
    ...result.notes,
    ...(data.excluded.length > 0
      ? [`${plural(data.excluded.length, 'clip')} left out: see Data, below.`]
      : []),
  ]);
  const recipeLines = $derived(
    Object.entries(recipe)
      .flatMap(([field, value]): [string, unknown][] =>
        typeof value === 'object' && value && !Array.isArray(value)
          ? Object.entries(value).map(([inner, part]) => [`${field}.${inner}`, part])
          : [[field, value]],
      )
      .filter(([, value]) => value !== undefined),
  );
</script>

<article class="report">
  <header>
    <p class="r-eyebrow">{task.name}</p>
    <h1>{modelNameOf(result)} <span>on</span> {data.name}</h1>
    <ul class="r-chips">
      <li>{upstream.architecture}</li>
      {#if result.tuning}<li>Tuned: {result.tuning.description}</li>{/if}
      {#if slots.length > 0}<li>Predicts {slots.map((slot) => slot.name).join(', ')}</li>{/if}
      {#if sweep.length > 0}<li>Preset: {recipe.preset}</li>{/if}
      <li>{isComparable(result) ? 'Comparable' : 'Not comparable'} with published figures</li>
      <li><time datetime={result.createdAt}>{result.createdAt.slice(0, 10)}</time></li>
    </ul>
  </header>

  <Score {result} />

  <Cautions notes={cautions} />

  {#if details.kind === 'verification'}<Verification trials={details.trials} eer={metric.value} />
  {:else if details.kind === 'diarization'}<Diarization {details} />
  {:else if details.kind === 'search'}<Search {result} {details} />
  {:else if details.kind === 'spoof'}<Spoof {result} {details} />
  {:else if details.kind === 'translations'}<Translations {result} {details} />
  {:else if details.kind === 'retrieval'}<Retrieval {result} {details} />
  {:else if details.kind === 'sounds'}<Sounds {result} {details} />
  {:else if details.kind === 'activity'}<Activity {result} {details} />
  {:else if !hasTestScores(result)}<Predictions {result} />
  {:else if details.kind === 'transcripts'}<Transcripts predictions={result.predictions} {details} />
  {:else if details.kind === 'numbers'}<Numbers predictions={result.predictions} />
  {/if}
  {#if details.kind === 'transcripts'}<MissingWords words={details.missingWords} />{/if}
  {#each result.breakdowns ?? [] as breakdown, index (index)}<Breakdown {breakdown} />{/each}
  {#if result.folds}<Folds {result} {metric} />{/if}
  {#if result.layerWeights.length > 1}<Layers {result} {metric} />{/if}
  {#if result.shareCurve.length > 1}<Shares curve={result.shareCurve} {metric} />{/if}
  {#if sweep.length > 0}
    <Sweep {sweep} onDev={devMeasure} onTest={metric} />
    <Curves {sweep} onDev={devMeasure} />
  {/if}
  {#if hasTestScores(result)}
    {#each slots.keys() as slot (slot)}<Confusion {result} {slot} />{/each}
  {/if}
  <Published {result} />

  <Section title="Protocol and deviations">
    <p>{task.protocol}</p>
    <ul class="r-deviations">
      {#each deviations as { description, matters }, index (index)}
        <li>
          <span class={['r-tag', { 'r-matters': matters }]}>{matters ? 'matters' : 'minor'}</span>
          {description}
        </li>
      {:else}
        <li>This run follows the official protocol.</li>
      {/each}
    </ul>
  </Section>

  <div class="r-columns r-cards">
    <Section title="Model">
      <Facts facts={[...modelFacts(upstream), ...tuningFacts(result.tuning)]} />
      <LongList title="Ignored tensors" items={upstream.tensors.ignored} />
    </Section>
    <Section title="Data">
      <Facts facts={dataFacts(result)} />
      <LongList
        title="Excluded clips"
        items={data.excluded.map((clip) => clip.reason)}
        open={data.excluded.length <= 10}
      />
    </Section>
    <Section title="Recipe">
      <Facts facts={recipeLines.map(([field, value]) => [field, [value].flat().join(', ')])} code />
    </Section>
    <Section title="Run">
      <Facts facts={executionFacts(result)} />
      <Facts facts={hashFacts(result)} code />
    </Section>
  </div>

  <footer>Made with SUPERB Workbench</footer>
</article>
