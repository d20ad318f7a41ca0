<script lang="ts">
  import { correctedWeights } from '../../engine/layers/profile.ts';
  import type { Metric, Result } from '../../engine/result.ts';
  import { bestScore, direction, formatScore } from '../format.ts';
  import { percent } from '../widgets/chart.ts';
  import Section from '../widgets/Section.svelte';

  let { result, metric }: { result: Result; metric: Metric } = $props();

  const { layerWeights, speakerLayerWeights, layerScores, layerNorms = [], chance } = $derived(result);
  const corrected = $derived(correctedWeights(result));
  const weightColumns = $derived(
    [
      { name: 'Weight', weights: layerWeights },
      { name: 'Corrected', weights: corrected },
      { name: 'Speaker keys', weights: speakerLayerWeights?.keys ?? [] },
      { name: 'Speaker values', weights: speakerLayerWeights?.values ?? [] },
    ].filter(({ weights }) => weights.length > 0),
  );
  const topWeight = $derived(Math.max(...weightColumns.flatMap(({ weights }) => weights)));
  const topScore = $derived(bestScore(layerScores, metric));
  const fullScore = $derived(
    Math.max(...layerScores, chance ?? 0, metric.unit === '%' && !metric.lowerIsBetter ? 100 : 0) || 1,
  );
  const probed = $derived(layerScores.length > 0);
  const about = $derived(
    [
      'The weight that the head learnt for each layer.',
      corrected.length > 0 &&
        "A layer of long vectors needs less weight to count as much, so the corrected weight is the layer's share of weight × norm.",
      speakerLayerWeights &&
        'The speaker encoder weighs the enrolment’s layers twice: its keys choose the frames to attend to, and its values describe the voice.',
      probed
        ? `The score of a head trained on that layer alone (${direction(metric)}) is the better guide to what it holds.`
        : 'Probe the layers to see what each holds.',
      `Dashes mark equal weights${probed && chance ? ', and chance' : ''}.`,
    ]
      .filter(Boolean)
      .join(' '),
  );
</script>

{#snippet bar(text: string, length: number, mark: number, top: boolean)}
  <td class={{ 'r-top': top }}>
    <div class="r-bar">
      <span>{text}</span>
      <svg aria-hidden="true">
        <rect class="r-track" y="4" width="100%" height="12" rx="3" />
        <rect class="r-fill" y="4" width={percent(100 * length)} height="12" rx="3" />
        {#if mark > 0}<line class="r-chance" x1={percent(100 * mark)} x2={percent(100 * mark)} y2="20" />{/if}
      </svg>
    </div>
  </td>
{/snippet}

<Section title="Layers" {about}>
  <table class="r-layers" style:--bars={weightColumns.length + Number(probed)}>
    <thead>
      <tr>
        <th scope="col">Layer</th>
        {#each weightColumns as { name, weights } (name)}
          {#if weights === corrected}<th scope="col" class="r-norm">Norm</th>{/if}
          <th scope="col">{name}</th>
        {/each}
        {#if probed}<th scope="col">{metric.name} alone</th>{/if}
      </tr>
    </thead>
    <tbody>
      {#each result.upstream.layers as name, layer (layer)}
        {const score = $derived(layerScores[layer])}
        <tr>
          <th scope="row">{name}</th>
          {#each weightColumns as { weights }, column (column)}
            {const weight = $derived(weights[layer])}
            {#if weights === corrected}<td class="r-norm">{formatScore(layerNorms[layer])}</td>{/if}
            {@render bar(
              weight.toFixed(3),
              weight / topWeight,
              1 / weights.length / topWeight,
              weight === Math.max(...weights),
            )}
          {/each}
          {#if probed}{@render bar(
              formatScore(score, metric.unit),
              score / fullScore,
              (chance ?? 0) / fullScore,
              score === topScore,
            )}{/if}
        </tr>
      {/each}
    </tbody>
  </table>
</Section>
