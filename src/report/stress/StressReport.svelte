<script lang="ts">
  import type { Curve } from '../../engine/stress/curve.ts';
  import { EXPORT_WIDTH } from '../compare/figure.ts';
  import Figure from '../compare/Figure.svelte';
  import Section from '../widgets/Section.svelte';
  import { curvesFigure } from './figure.ts';
  import Scores from './Scores.svelte';
  import { cautionsOf, chartsOf } from './table.ts';

  let { curves }: { curves: Curve[] } = $props();
</script>

<article class="report">
  <header><h1>Stress tests</h1></header>
  {#each chartsOf(curves) as own (own[0].id)}
    {const figure = $derived(curvesFigure(own, EXPORT_WIDTH))}
    <Section title={figure?.title ?? own[0].measure.name} about={figure?.about}>
      {#if figure}<div class="r-scroll"><Figure {figure} /></div>{/if}
      {#each cautionsOf(own) as caution (caution)}<p><strong>{caution}</strong></p>{/each}
      <Scores curves={own} />
    </Section>
  {/each}
</article>
