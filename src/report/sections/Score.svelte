<script lang="ts">
  import type { Result } from '../../engine/result.ts';
  import { hasTestScores } from '../../engine/summary.ts';
  import { chanceName, direction, formatInterval, formatScore, testedOn } from '../format.ts';
  import { percent } from '../widgets/chart.ts';

  const CHANCE: Partial<Record<Result['details']['kind'], string>> = {
    classes: 'Chance is the score of always giving the commonest training answer.',
    numbers: 'Chance is the error of always giving the mean training value.',
  };

  let { result }: { result: Result } = $props();

  const { details, chance } = $derived(result);
  const metrics = $derived(Object.values(result.metrics));
  /** Slot filling has two scores of equal rank. */
  const large = $derived(details.kind === 'transcripts' && details.tokens === 'slots' ? 2 : 1);
  const { value, unit, interval } = $derived(metrics[0]);
  const scope = $derived(hasTestScores(result) ? ` on test, ${testedOn(result)}` : '');
  /** An error rate can pass 100%. */
  const onGauge = (score: number) => Math.max(0, Math.min(100, score));
</script>

<section class="r-card r-score" aria-label="Score">
  {#each metrics.slice(0, large) as metric, index (index)}
    <div>
      <p class="r-about">{metric.name}{index === 0 ? scope : ''}</p>
      <p class="r-figure" data-testid={index === 0 ? 'score' : undefined}>
        {formatScore(metric.value, metric.unit)}
      </p>
      <p class="r-about">
        {direction(metric)}{#if large > 1 && metric.interval}; 95% interval {formatInterval(
            metric.interval,
            metric.unit,
          )}{/if}
      </p>
    </div>
  {/each}
  {#if large === 1}
    <div class="r-rest">
      <dl class="r-stats">
        {#if interval}
          <div>
            <dt>95% interval</dt>
            <dd>{formatInterval(interval, unit)}</dd>
          </div>
        {/if}
        {#if chance !== undefined}
          <div>
            <dt>{chanceName(result)}</dt>
            <dd>{formatScore(chance, unit)}</dd>
          </div>
        {/if}
        {#each metrics.slice(1) as other (other.name)}
          <div title={direction(other)}>
            <dt>{other.name}</dt>
            <dd>
              {formatScore(other.value, other.unit)}
              {#if other.interval}<small>{formatInterval(other.interval, other.unit)}</small>{/if}
            </dd>
          </div>
        {/each}
      </dl>
      {#if unit === '%'}
        <svg class="r-gauge" aria-hidden="true">
          <rect class="r-track" y="8" width="100%" height="6" rx="3" />
          {#if interval}
            {const [low, high] = $derived(interval.map(onGauge))}
            <rect class="r-band" x={percent(low)} y="3" width={percent(high - low)} height="16" rx="3" />
          {/if}
          {#if chance}
            <line class="r-chance" x1={percent(chance)} x2={percent(chance)} y1="2" y2="22" />
            <text x={percent(chance)} y="36" text-anchor="middle">
              {details.kind === 'sounds' ? 'input' : 'chance'}
            </text>
          {/if}
          <circle class="r-dot" cx={percent(onGauge(value))} cy="11" r="5" />
          {#if !chance || chance > 9}<text y="36">0</text>{/if}
          {#if !chance || chance < 85}<text x="100%" y="36" text-anchor="end">100%</text>{/if}
        </svg>
      {/if}
    </div>
  {/if}
  <p class="r-about r-method">{result.intervalMethod} {CHANCE[details.kind]}</p>
</section>
