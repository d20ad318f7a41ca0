<script lang="ts">
  import { formatCount } from '../../base/format.ts';
  import type { Result } from '../../engine/result.ts';
  import Section from '../widgets/Section.svelte';
  import Table from '../widgets/Table.svelte';

  const MOST_LISTED = 25;

  let { result }: { result: Result } = $props();

  const { predictions, slots, details } = $derived(result);
  const decoded = $derived(details.kind === 'transcripts' ? details.withLanguageModel : undefined);
  const shown = $derived(predictions.slice(0, MOST_LISTED));
</script>

<Section title="Predictions" about="The test clips have no labels. Every prediction is in predictions.csv.">
  <Table
    caption="{shown.length} of {formatCount(predictions.length)}"
    columns={[
      'Clip',
      ...(slots.length > 1 ? slots.map(({ name }) => name) : ['Predicted']),
      ...(decoded ? ['With the language model'] : []),
    ]}
    rows={shown.map(({ id, predicted }, index) => ({
      cells: [id, ...predicted, ...(decoded ? [decoded[index]] : [])],
    }))}
    wordy
  />
</Section>
