<script lang="ts">
  import type { Points } from '../../../analysis/plane.ts';
  import { extent } from '../../../report/widgets/chart.ts';
  import type { Colouring } from './marks.ts';
  import Symbol from './Symbol.svelte';

  /** The picture is 100 units square. */
  const [SPAN, REACH] = [94, 4];

  interface Props {
    label: string;
    points: Points;
    colouring: Colouring;
    /** The value whose clips stand out. */
    stressed?: string;
    ringed?: number;
    onhover: (clip?: number) => void;
    onpick: (clip: number) => void;
  }
  let { label, points, colouring, stressed, ringed, onhover, onpick }: Props = $props();

  const places = $derived.by(() => {
    const [[left, right], [bottom, top]] = [points.x, points.y].map((axis) => extent([...axis]));
    const scale = SPAN / (Math.max(right - left, top - bottom) || 1);
    return Array.from(points.x, (x, clip) => ({
      x: 50 + scale * (x - (left + right) / 2),
      y: 50 - scale * (points.y[clip] - (bottom + top) / 2),
    }));
  });
  const moveTo = (clip: number) => `translate(${places[clip].x}px, ${places[clip].y}px)`;

  function clipAt({ clientX, clientY, currentTarget }: PointerEvent & { currentTarget: SVGSVGElement }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(currentTarget.getScreenCTM()?.inverse());
    const distances = places.map((place) => Math.hypot(place.x - x, place.y - y));
    const least = Math.min(...distances);
    return least <= REACH ? distances.indexOf(least) : undefined;
  }
</script>

<svg
  viewBox="0 0 100 100"
  role="img"
  aria-label={label}
  onpointermove={(event) => onhover(clipAt(event))}
  onpointerleave={() => onhover()}
  onpointerup={(event) => {
    const clip = clipAt(event);
    if (clip !== undefined && event.button === 0) onpick(clip);
  }}
>
  {#each colouring.marks as mark, clip (clip)}
    <g
      style:transform="{moveTo(clip)} scale(0.72)"
      opacity={stressed === undefined || colouring.values[clip] === stressed ? 0.9 : 0.12}
    >
      <Symbol {mark} />
    </g>
  {/each}
  {#if ringed !== undefined}<circle r="2" style:transform={moveTo(ringed)} />{/if}
</svg>

<style>
  svg {
    display: block;
    width: 100%;
    border: 1px solid var(--line);
    border-radius: 8px;
    background: var(--page);
  }
  svg:has(circle) {
    cursor: pointer;
  }
  g {
    transition: transform 0.7s ease-in-out;
  }
  circle {
    fill: none;
    stroke: var(--text);
    stroke-width: 0.35;
  }
</style>
