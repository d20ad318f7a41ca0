<script lang="ts">
  import { range, sum } from '../../base/collections.ts';
  import { formatCount, plural } from '../../base/format.ts';
  import type { Result } from '../../engine/result.ts';
  import { hasTestScores } from '../../engine/summary.ts';
  import type { TranslationsDetails } from '../../engine/translation/details.ts';
  import { formatScore } from '../format.ts';
  import Facts from '../widgets/Facts.svelte';
  import Section from '../widgets/Section.svelte';
  import Table from '../widgets/Table.svelte';
  import { fromBestToWorst } from './examples.ts';
  import Predictions from './Predictions.svelte';

  const ORDERS = 4;

  let { result, details }: { result: Result; details: TranslationsDetails } = $props();

  const clips = $derived(
    result.predictions.map(({ id, expected, predicted }, index) => ({
      ...details.clips[index],
      id,
      reference: expected[0],
      given: predicted[0],
    })),
  );
  /** Words and what lies between them; or characters, where BLEU counts those. */
  const piecesOf = (text: string) =>
    text.match(['zh', 'char'].includes(details.tokeniser) ? /\P{M}\p{M}*|./gu : /[\p{L}\p{M}\p{N}]+|./gu) ??
    [];
  const exact = $derived(clips.filter(({ reference, given }) => reference === given).length);
  const total = (column: number) => sum(result.tallies?.rows.map((row) => row[column]) ?? []);
  const share = (name: string, part: number, whole: number) => ({
    cells: [
      name,
      `${formatCount(part)} of ${formatCount(whole)}`,
      formatScore(whole ? (100 * part) / whole : undefined, '%'),
    ],
  });
  const counts = $derived([
    ...range(ORDERS).map((order) =>
      share(`${order + 1}-grams matched`, total(2 + order), total(2 + ORDERS + order)),
    ),
    share('Length', total(0), total(1)),
  ]);
</script>

{#snippet marked(text: string, other: string)}
  {const known = $derived(new Set(piecesOf(other)))}
  {#each piecesOf(text) as word, index (index)}{#if word === ' ' || known.has(word)}{word}{:else}<mark>
        {word}
      </mark>{/if}{/each}
{/snippet}

{#if hasTestScores(result)}
  <Section
    title="Translations"
    about="{formatCount(exact)} of {plural(
      clips.length,
      'test clip',
    )} matched the reference exactly. These run from best to worst by chrF. A marked word is missing from the other side."
  >
    <ul class="r-list r-examples">
      {#each fromBestToWorst(clips, ({ chrf = 0 }) => -chrf) as { item, place } (item)}
        <li>
          <p class="r-about">
            <span class="r-tag">{place}</span>
            {item.id}: chrF {item.chrf?.toFixed(1)}
          </p>
          <dl class="r-translation">
            {#if item.source}
              <div>
                <dt>Spoken{item.language ? ` (${item.language})` : ''}</dt>
                <dd dir="auto">{item.source}</dd>
              </div>
            {/if}
            <div>
              <dt>Reference</dt>
              <dd dir="auto">{@render marked(item.reference, item.given)}</dd>
            </div>
            <div>
              <dt>The head’s</dt>
              <dd dir="auto">{@render marked(item.given || '∅', item.reference)}</dd>
            </div>
          </dl>
        </li>
      {/each}
    </ul>
    <div class="r-columns">
      <Table caption="BLEU’s counts, over all clips" columns={['Tokens', 'Count', 'Share']} rows={counts} />
      <div>
        <Facts
          facts={Object.entries(details.signatures).map(([name, signature]) => [
            `${name}’s signature`,
            signature,
          ])}
          code
        />
      </div>
    </div>
  </Section>
{:else}
  <Predictions {result} />
{/if}
