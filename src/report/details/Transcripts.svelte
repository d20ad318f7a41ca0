<script lang="ts">
  import { sum } from '../../base/collections.ts';
  import { formatCount, plural } from '../../base/format.ts';
  import type { Details, Prediction } from '../../engine/result.ts';
  import { formatScore } from '../format.ts';
  import Aligned from '../widgets/Aligned.svelte';
  import { alignTexts, commonestEdits, errorRate } from '../widgets/alignment.ts';
  import Section from '../widgets/Section.svelte';
  import Table from '../widgets/Table.svelte';
  import { evenSample, fromBestToWorst } from './examples.ts';

  const MOST_EDITS = 6;
  /** They are aligned on the page, which all of ML-SUPERB's would hold still for seconds. */
  const MOST_CLIPS = 3000;
  const NOUNS = { phones: 'phone', words: 'word', characters: 'character', slots: 'token' };
  const KINDS = { substitution: 'Substituted', deletion: 'Deleted', insertion: 'Inserted' };

  let {
    predictions,
    details,
  }: { predictions: Prediction[]; details: Extract<Details, { kind: 'transcripts' }> } = $props();

  function languageNote(index: number): string {
    const { spoken, heard } = details.languages?.[index] ?? {};
    if (!spoken) return '';
    return heard && heard !== spoken ? ` (${spoken}; the head named ${heard})` : ` (${spoken})`;
  }

  const noun = $derived(NOUNS[details.tokens]);
  const clips = $derived(
    evenSample([...predictions.entries()], MOST_CLIPS).map(([index, { id, expected, predicted }]) => ({
      id,
      index,
      ...alignTexts(expected[0], predicted[0], details.tokens === 'characters' ? 'characters' : 'words'),
    })),
  );
  const sampling = $derived(
    clips.length < predictions.length ? `, taken evenly from ${formatCount(predictions.length)},` : '',
  );
  const edits = $derived(commonestEdits(clips));
  const tokens = $derived(sum(clips.map((clip) => clip.tokens)));
  const kinds = $derived(
    Object.entries(KINDS).map(([kind, name]) => {
      const count = sum(edits.filter((edit) => edit.kind === kind).map((edit) => edit.count));
      return { cells: [name, formatCount(count), formatScore((100 * count) / tokens, '%')] };
    }),
  );
</script>

<Section
  title="Alignments"
  about="{formatCount(clips.filter((clip) => clip.errors === 0).length)} of {plural(
    clips.length,
    'test clip',
  )}{sampling} had no error. The top line is the reference. Under each error is what the head gave, and ∅ stands for nothing."
>
  <ul class="r-list r-examples">
    {#each fromBestToWorst(clips, errorRate) as { item, place } (item.index)}
      {const decoded = $derived(details.withLanguageModel?.[item.index])}
      <li>
        <p class="r-about">
          <span class="r-tag">{place}</span>
          {item.id}{languageNote(item.index)}: {plural(item.errors, 'error')} in {plural(item.tokens, noun)}
        </p>
        <Aligned alignment={item} />
        {#if decoded !== undefined}
          {const withModel = $derived(alignTexts(predictions[item.index].expected[0], decoded))}
          <p class="r-about">With the language model: {plural(withModel.errors, 'error')}</p>
          <Aligned alignment={withModel} />
        {/if}
      </li>
    {/each}
  </ul>
  {#if edits.length > 0}
    <div class="r-columns">
      <Table caption="Errors in {plural(tokens, noun)}" columns={['Kind', 'Count', 'Rate']} rows={kinds} />
      <Table
        caption="Commonest errors"
        columns={['Reference → given', 'Count']}
        rows={edits.slice(0, MOST_EDITS).map(({ name, count }) => ({ cells: [name, formatCount(count)] }))}
      />
    </div>
  {/if}
</Section>
