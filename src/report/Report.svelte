<script lang="ts">
  import { plural } from '../base/format.ts';
  import type { Result } from '../engine/result.ts';
  import { hasTestScores, headline, isComparable, modelNameOf } from '../engine/summary.ts';
  import Confusion from './details/Confusion.svelte';
  import Diarization from './details/Diarization.svelte';
  import MissingWords from './details/MissingWords.svelte';
  import Numbers from './details/Numbers.svelte';
  import Predictions from './details/Predictions.svelte';
  import { dataFacts, executionFacts, hashFacts, modelFacts, tuningFacts } from './facts.ts';
  import Curves from './sections/Curves.svelte';
  import Folds from './sections/Folds.svelte';
  import Layers from './sections/Layers.svelte';
  import Published from './sections/Published.svelte';
  import Facts from './widgets/Facts.svelte';
  import LongList from './widgets/LongList.svelte';
  import './report.css';
  import Score from './sections/Score.svelte';
  import Search from './details/Search.svelte';
  import Section from './widgets/Section.svelte';
  import Shares from './sections/Shares.svelte';
  import Sweep from './sections/Sweep.svelte';
  import Transcripts from './details/Transcripts.svelte';
  import Verification from './details/Verification.svelte';
  import Spoof from './details/Spoof.svelte';
  import Translations from './details/Translations.svelte';
  import Retrieval from './details/Retrieval.svelte';
  import Sounds from './details/Sounds.svelte';
  import Activity from './details/Activity.svelte';
  import Breakdown from './sections/Breakdown.svelte';
  import Cautions from './widgets/Cautions.svelte';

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
