<script lang="ts">
  import type { Case, CaseKind } from '../../../engine/compare/cases.ts';
  import Aligned from '../../../report/widgets/Aligned.svelte';
  import { alignTexts } from '../../../report/widgets/alignment.ts';
  import { formatScore } from '../../../report/format.ts';
  import '../../../report/report.css';
  import Timeline from '../../../report/widgets/Timeline.svelte';
  import PlayClip from '../../sound/PlayClip.svelte';

  /** Without `audioId` there is nothing to play. */
  let { own, other, kind, audioId }: { own: Case; other?: Case; kind: CaseKind; audioId?: string } = $props();

  const sides = $derived<[string, Case][]>(
    other
      ? [
          ['A', own],
          ['B', other],
        ]
      : [['Given', own]],
  );
  const isWide = $derived(Boolean(kind.tokens || own.turns));
  const expected = $derived(own.expected.join(', '));

  const headingOf = (name: string, { score }: Case) =>
    kind.measure && score !== undefined
      ? `${name} · ${kind.measure.name} ${formatScore(score, kind.measure.unit)}`
      : name;
</script>

{#snippet answer({ expected: wanted, predicted, cost, turns, hits }: Case)}
  {#if turns}<Timeline {...turns} />
  {:else if kind.tokens && wanted.length > 0}
    <Aligned alignment={alignTexts(wanted[0], predicted[0] ?? '', kind.tokens)} expandable />
  {:else}
    <span class={kind.graded ? undefined : cost > 0 ? 'wrong' : 'right'}>
      {#if !kind.graded}<span role="img" aria-label={cost > 0 ? 'wrong' : 'right'}>
          {cost > 0 ? '✗' : '✓'}
        </span>{/if}
      {predicted.join(', ') || '∅'}
    </span>
  {/if}
  {#if hits}
    <details>
      <summary>Its hits: {hits.map(({ relevant }) => (relevant ? '●' : '○')).join('')}</summary>
      {#each hits as hit, index (index)}
        <p class="clip">
          {#if audioId}<PlayClip resultId={audioId} clipId={hit.id} />{/if}
          {hit.id}, {hit.relevant ? 'relevant' : 'not relevant'}
        </p>
      {/each}
    </details>
  {/if}
{/snippet}

<li class={{ wide: isWide }}>
  <div>
    {#each own.clips ?? [own.id] as clip, index (index)}
      <p class="clip">
        {#if audioId}<PlayClip resultId={audioId} clipId={clip} />{/if}
        <span>
          {clip}{#if own.speaker && !own.clips}<span class="hint">&ensp;{own.speaker}</span>{/if}
        </span>
      </p>
    {/each}
  </div>
  <dl>
    {#if expected && !kind.tokens}
      <div>
        <dt>Expected</dt>
        <dd>{expected}</dd>
      </div>
    {/if}
    {#each sides as [name, one] (name)}
      <div>
        <dt>{headingOf(name, one)}</dt>
        <dd>{@render answer(one)}</dd>
      </div>
    {/each}
  </dl>
</li>

<style>
  li {
    display: grid;
    grid-template-columns: minmax(0, 1fr) minmax(0, 1fr);
    align-items: center;
    gap: 0.25rem 1rem;
  }
  li > * {
    padding-block: 0.125rem;
  }
  dl {
    display: grid;
    grid-auto-columns: minmax(0, 1fr);
    grid-auto-flow: column;
    gap: 0.25rem 1rem;
  }
  .wide {
    grid-template-columns: minmax(0, 1fr);
  }
  .wide dl {
    grid-auto-flow: row;
  }
  .clip {
    display: flex;
    align-items: center;
    gap: 0.625rem;
    padding-block: 0.125rem;
    font-size: var(--text-small);
  }
  .wrong {
    color: var(--danger);
  }
  .right {
    color: var(--good);
  }
  @media (width < 40rem) {
    li {
      grid-template-columns: minmax(0, 1fr);
    }
  }
</style>
