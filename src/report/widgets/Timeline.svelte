<script lang="ts">
  import type { Turn } from '../../datasets/manifest.ts';
  import { seriesStyle } from './chart.ts';
  import { strokes } from './strokes.ts';

  const CELLS = 800;

  interface Props {
    seconds: number;
    reference: Turn[];
    hypothesis: Turn[];
    /** The speakers that come first, whether or not they speak. */
    rows?: string[];
  }
  let { seconds, reference, hypothesis, rows = [] }: Props = $props();

  const speakers = $derived([
    ...new Set([...rows, ...[...reference, ...hypothesis].map(({ speaker }) => speaker)]),
  ]);

  function pathOf(turns: Turn[], speaker: string): string {
    const cells = new Uint8Array(CELLS);
    for (const turn of turns)
      if (turn.speaker === speaker)
        cells.fill(1, Math.round((CELLS * turn.start) / seconds), Math.round((CELLS * turn.end) / seconds));
    return strokes(1, CELLS, (_, cell) => cells[cell] > 0);
  }
</script>

<div class="r-timeline">
  {#each speakers as speaker, index (speaker)}
    <span>{speaker}</span>
    <svg
      viewBox="0 0 {CELLS} 2"
      preserveAspectRatio="none"
      style:color={seriesStyle(index).colour}
      role="img"
      aria-label="When {speaker} speaks"
    >
      <path d={pathOf(reference, speaker)} opacity="0.35" />
      <path d={pathOf(hypothesis, speaker)} transform="translate(0 1)" />
    </svg>
  {/each}
  <p class="r-about"><span>0</span><span>{seconds.toFixed(1)} s</span></p>
</div>
