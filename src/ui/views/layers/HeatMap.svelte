<!-- Every task of one model, against its layers. -->
<script lang="ts">
  import { formatWeight } from '../../../base/format.ts';
  import { bestLayers } from '../../../engine/layers/profile.ts';
  import { extent } from '../../../report/widgets/chart.ts';
  import { formatScore } from '../../../report/format.ts';
  import type { Entry } from '../../services/lab.ts';
  import { currentRoute, setParams } from '../../state/route.ts';
  import HeatTable from './HeatTable.svelte';

  interface Props {
    entries: Entry[];
    chosen: Entry;
    onchoose: (entry: Entry) => void;
  }
  let { entries, chosen, onchoose }: Props = $props();

  const KINDS = { weights: 'Learned weights', corrected: 'Corrected weights', scores: 'Scores alone' };
  const only = $derived(Object.keys(KINDS).find((kind) => kind === currentRoute().params.rows));

  function rowsOf({ layerWeights, correctedWeights, layerScores, metric }: Entry) {
    const weights = { format: formatWeight, lowerIsBetter: false };
    return [
      { kind: 'weights', name: 'Weight, %', values: layerWeights, series: 3, ...weights },
      { kind: 'corrected', name: 'Corrected, %', values: correctedWeights, series: 2, ...weights },
      {
        kind: 'scores',
        name: `${metric.name} alone${metric.unit && `, ${metric.unit}`}`,
        values: layerScores,
        series: 1,
        format: (score: number) => formatScore(score, metric.unit).replace(metric.unit, ''),
        lowerIsBetter: metric.lowerIsBetter,
      },
    ].filter(({ kind, values }) => values.length > 0 && kind === (only ?? kind));
  }

  function heatOf(value: number, values: number[], lowerIsBetter: boolean): number {
    const [low, high] = extent(values.filter(Number.isFinite));
    if (!Number.isFinite(value)) return 0;
    return high > low ? Math.abs(value - (lowerIsBetter ? high : low)) / (high - low) : 0.5;
  }
</script>

<div class="row spread">
  <h2>Tasks by layer</h2>
  <select
    aria-label="Rows"
    value={only ?? ''}
    onchange={({ currentTarget }) => setParams({ rows: currentTarget.value })}
  >
    <option value="">Weights and scores</option>
    {#each Object.entries(KINDS) as [kind, name] (kind)}<option value={kind}>{name}</option>{/each}
  </select>
</div>
<HeatTable label="Weights and scores of each layer" layers={chosen.model.layers} --first="8.5rem">
  {#each entries as entry (entry.key)}
    <tbody>
      <tr>
        <th scope="rowgroup" colspan={entry.model.layers.length + 1}>
          <button type="button" class="quiet" aria-pressed={entry === chosen} onclick={() => onchoose(entry)}>
            <strong>{entry.task}</strong> on {entry.data}, {formatScore(
              entry.metric.value,
              entry.metric.unit,
            )}
            {#if entry.credit}<span class="chip">example</span>{/if}
          </button>
        </th>
      </tr>
      {#each rowsOf(entry) as { kind, name, values, series, format, lowerIsBetter } (kind)}
        {const best = $derived(bestLayers(values, lowerIsBetter))}
        <tr style:--colour="var(--series-{series})">
          <th scope="row">{name}</th>
          {#each values as value, layer (layer)}
            <td style:--heat={heatOf(value, values, lowerIsBetter)}>
              {#if best.includes(layer)}<strong class="best">{format(value)}</strong>{:else}{format(
                  value,
                )}{/if}
            </td>
          {/each}
        </tr>
      {/each}
    </tbody>
  {/each}
</HeatTable>
<p class="hint">
  Each row is shaded from its worst to its best, which is underlined. Weights alone mislead: a layer of long
  vectors needs less weight to count as much, and a head need not use the best layer when another will do. The
  corrected weight is a layer’s share of weight × norm. The last row is a head trained on that layer alone.
</p>

<style>
  select {
    width: auto;
  }
  button {
    position: sticky;
    left: 0;
    display: inline-block;
    max-width: calc(100vw - 4.5rem);
    min-height: 2rem;
    margin-top: 0.375rem;
    padding: 0.25rem 0.5rem;
    font-size: var(--text-body);
    font-weight: 400;
    outline-offset: -2px;
    text-align: left;

    strong {
      color: var(--accent);
    }
  }
  button[aria-pressed='true'] {
    border-color: var(--accent);
    background: var(--accent-soft);
    color: var(--text);
  }
  .best {
    text-decoration: underline 2px;
    text-underline-offset: 0.2em;
  }
</style>
