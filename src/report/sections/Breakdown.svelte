<script lang="ts">
  import { formatCount } from '../../base/format.ts';
  import type { Breakdown } from '../../engine/result.ts';
  import { formatScore } from '../format.ts';
  import Section from '../widgets/Section.svelte';
  import Table from '../widgets/Table.svelte';

  let { breakdown }: { breakdown: Breakdown } = $props();

  const { by, about } = $derived(breakdown);
  const measures = $derived(Object.entries(breakdown.measures));
  const rows = $derived(
    breakdown.rows.map(({ name, clips, group, scores }) => ({
      cells: [name, formatCount(clips), ...measures.map(([id, { unit }]) => formatScore(scores[id], unit))],
      tag: group,
    })),
  );
</script>

<Section title="By {by.toLowerCase()}" {about}>
  <Table caption="Test scores" columns={[by, 'Clips', ...measures.map(([, { name }]) => name)]} {rows} />
</Section>
