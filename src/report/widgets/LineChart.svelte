<!-- Marks are placed in percent and lines are stretched, so the chart fits any width at one text size, with no script. -->
<script lang="ts">
  import { formatRate, formatScore } from '../format.ts';
  import {
    linearAxis,
    logAxis,
    percent,
    seriesStyle,
    settingsAxis,
    type Axis,
    type Series,
  } from './chart.ts';

  /** More dots than this are drawn faint, so that it shows where they pile up. */
  const CROWD = 50;

  interface Props {
    series: Series[];
    xLabel: string;
    yLabel: string;
    formatX?: (x: number) => string;
    /** A logarithmic x axis with a dot on every point, for a few settings that were tried. */
    discrete?: boolean;
    logY?: boolean;
    /** In place of the axes that would fit the points. */
    across?: Axis;
    up?: Axis;
    tall?: boolean;
  }
  let { series, xLabel, yLabel, formatX = String, discrete, logY, across, up, tall }: Props = $props();

  const points = $derived(series.flatMap((one) => one.points));
  const xs = $derived(points.map((point) => point.x));
  const xAxis = $derived(across ?? (discrete ? settingsAxis(xs) : linearAxis([0, ...xs])));
  const yAxis = $derived(
    up ?? (logY ? logAxis : linearAxis)(points.flatMap((point) => [point.y, ...(point.interval ?? [])])),
  );
  const left = (x: number) => percent(xAxis.at(x));
  const top = (y: number) => percent(100 - yAxis.at(y));
  const formatY = (y: number) => (logY && (y < 0.01 || y > 1000) ? formatRate(y) : y);
  const line = (one: Series) =>
    one.points.map(({ x, y }) => `${parseFloat(left(x))},${parseFloat(top(y))}`).join(' ');
</script>

<figure class="r-chart">
  <figcaption>{yLabel}</figcaption>
  <div class={['r-plot', { 'r-tall': tall }]}>
    <svg
      role="img"
      aria-label="{yLabel} against {xLabel.toLowerCase()}: {series.map((one) => one.name).join(', ')}"
    >
      {#each yAxis.ticks as tick (tick)}
        <line class="r-grid" x2="100%" y1={top(tick)} y2={top(tick)} />
        <text x="-8" y={top(tick)} dy="0.33em" text-anchor="end">{formatY(tick)}</text>
      {/each}
      {#each xAxis.ticks as tick (tick)}
        <text x={left(tick)} y="100%" dy="1.6em" text-anchor="middle">{formatX(tick)}</text>
      {/each}
      <text x="50%" y="100%" dy="3.1em" text-anchor="middle">{xLabel}</text>
      {#each series as one, index (index)}
        {const { colour, dash } = $derived(seriesStyle(index))}
        <g style:color={colour} class={{ 'r-crowd': one.scattered && one.points.length > CROWD }}>
          {#if !one.scattered}
            <svg viewBox="0 0 100 100" preserveAspectRatio="none">
              <polyline class="r-line" points={line(one)} stroke-dasharray={dash} />
            </svg>
          {/if}
          {#each one.points as { x, y, interval, marked, label, name }, at (at)}
            {#if interval}
              <line class="r-whisker" x1={left(x)} x2={left(x)} y1={top(interval[0])} y2={top(interval[1])} />
            {/if}
            {#if marked}<circle class="r-ring" cx={left(x)} cy={top(y)} r="7" />{/if}
            {#if discrete || one.scattered || marked || one.points.length === 1}
              <circle class="r-dot" cx={left(x)} cy={top(y)} r="3.5">
                <title>{`${name ?? one.name}: ${formatScore(y)} at ${formatX(x)}`}</title>
              </circle>
            {/if}
            {#if label}
              {const flipped = $derived(xAxis.at(x) > 60)}
              <text
                class="r-label"
                x={left(x)}
                y={top(y)}
                dx={flipped ? -10 : 10}
                dy="-0.5em"
                text-anchor={flipped ? 'end' : 'start'}
              >
                {label}
              </text>
            {/if}
          {/each}
        </g>
      {/each}
    </svg>
  </div>
  {#if series.length > 1}
    <ul class="r-legend">
      {#each series as { name, scattered }, index (index)}
        {const { colour, dash } = $derived(seriesStyle(index))}
        <li>
          <svg width="24" height="8" aria-hidden="true" style:color={colour}>
            {#if scattered}<circle class="r-dot" cx="18" cy="4" r="3.5" />{:else}
              <line class="r-line" x1="1" x2="23" y1="4" y2="4" stroke-dasharray={dash} />{/if}
          </svg>
          {name}
        </li>
      {/each}
    </ul>
  {/if}
</figure>
