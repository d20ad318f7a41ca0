<script lang="ts">
  import type { SystemResult } from '../../engine/system-result.ts';
  import { direction, formatInterval, formatScore } from '../format.ts';
  import Cautions from '../widgets/Cautions.svelte';

  let { result }: { result: SystemResult } = $props();

  const [first, ...others] = $derived(Object.values(result.metrics));
  const stats = $derived([
    ...(first.interval ? [['95% interval', formatInterval(first.interval, first.unit)]] : []),
    ...(result.chance === undefined ? [] : [['Random baseline', formatScore(result.chance, '%')]]),
    ...others.map(({ name, value, unit }) => [name, formatScore(value, unit)]),
  ]);
</script>

<section class="r-card r-score" aria-label="Score">
  <div>
    <p class="r-about">{first.name}</p>
    <p class="r-figure" data-testid="score">{formatScore(first.value, first.unit)}</p>
    <p class="r-about">{direction(first)}</p>
  </div>
  <dl class="r-stats r-rest">
    {#each stats as [name, text], index (index)}<div>
        <dt>{name}</dt>
        <dd>{text}</dd>
      </div>{/each}
  </dl>
  <p class="r-about r-method">{result.intervalMethod}</p>
</section>

<Cautions notes={result.notes} />
