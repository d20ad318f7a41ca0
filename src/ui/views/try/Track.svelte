<script lang="ts">
  import { SAMPLE_RATE } from '../../../audio/formats.ts';
  import { groupBy, range, sum } from '../../../base/collections.ts';
  import { compareText } from '../../../base/files.ts';
  import { plural } from '../../../base/format.ts';
  import type { Turn } from '../../../datasets/manifest.ts';
  import type { Samples } from '../../../engine/features/windows.ts';
  import { seriesStyle } from '../../../report/widgets/chart.ts';
  import { player } from '../../sound/player.svelte.ts';
  import Lines from '../../widgets/Lines.svelte';

  const BARS = 240;
  /** In a long clip, a bar's peak is that of a sample of its samples. */
  const MOST_LOOKS = 2000;

  /** A clip's waveform, and who speaks when under it. The player's keys for it begin with `key`. */
  let { key, samples, turns }: { key: string; samples: Samples; turns?: Turn[] } = $props();

  const seconds = $derived(samples.length / SAMPLE_RATE);
  const now = $derived(player.key?.startsWith(key) ? player.seconds : undefined);
  const speakers = $derived(
    [...groupBy(turns ?? [], ({ speaker }) => speaker)].sort(([a], [b]) => compareText(a, b)),
  );

  const outline = $derived.by(() => {
    const span = samples.length / BARS;
    const peaks = range(BARS).map((bar) => {
      let peak = 0;
      for (let at = Math.floor(bar * span); at < (bar + 1) * span - 1; at += Math.ceil(span / MOST_LOOKS))
        peak = Math.max(peak, Math.abs(samples[at]));
      return peak;
    });
    const top = Math.max(...peaks) || 1;
    const reach = (peak: number) => Math.max(0.02, peak / top).toFixed(2);
    return peaks.map((peak, bar) => `M${bar + 0.5} -${reach(peak)}V${reach(peak)}`).join('');
  });

  function playFrom({ clientX, currentTarget }: PointerEvent & { currentTarget: HTMLElement }) {
    const { left, width } = currentTarget.getBoundingClientRect();
    void player.play(key, samples, { start: (seconds * (clientX - left)) / width });
  }
</script>

<!-- The pointer's short cut: the clip's button plays it from the keyboard. -->
<div class="track" role="presentation" onpointerup={playFrom}>
  <svg class="wave" viewBox="0 -1 {BARS} 2" preserveAspectRatio="none" aria-hidden="true">
    <path d={outline} />
  </svg>
  {#each speakers as [speaker, own], index (speaker)}
    <p class="hint">
      <strong>{speaker}</strong>
      {sum(own.map(({ start, end }) => end - start)).toFixed(1)} s in {plural(own.length, 'turn')}
    </p>
    <svg
      class="turns"
      viewBox="0 0 {seconds} 1"
      preserveAspectRatio="none"
      style:color={seriesStyle(index).colour}
      aria-hidden="true"
    >
      <path d={own.map(({ start, end }) => `M${start} 0.5H${end}`).join('')} />
    </svg>
  {/each}
  {#if now !== undefined}<span class="playhead" style:left="{(100 * now) / seconds}%"></span>{/if}
</div>
{#if turns?.length === 0}
  <p>The head hears nobody speak.</p>
{:else if turns}
  <Lines
    title="Turns"
    lines={turns.map(({ speaker, start, end }) => `${start.toFixed(2)} to ${end.toFixed(2)} s: ${speaker}`)}
  />
{/if}

<style>
  .track {
    position: relative;
    display: grid;
    gap: 0.25rem;
    cursor: pointer;
  }
  svg {
    width: 100%;
    stroke: currentColor;
  }
  .wave {
    height: 3rem;
    color: var(--line-strong);
    stroke-width: 0.6;
  }
  .turns {
    height: 1rem;
    border-radius: 4px;
    background: var(--sunken);
  }
  strong {
    margin-right: 0.25rem;
    color: var(--text);
  }
  .playhead {
    position: absolute;
    inset-block: 0;
    border-left: 2px solid var(--accent);
  }
</style>
