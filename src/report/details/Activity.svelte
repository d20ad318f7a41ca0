<script lang="ts">
  import { sum } from '../../base/collections.ts';
  import type { Result } from '../../engine/result.ts';
  import type { ActivityDetails } from '../../engine/target-speaker/details.ts';
  import { formatScore } from '../format.ts';
  import Section from '../widgets/Section.svelte';
  import Table from '../widgets/Table.svelte';
  import Timeline from '../widgets/Timeline.svelte';
  import { fromBestToWorst } from './examples.ts';

  const NAMES = ['Target', 'Other', 'Silence'];

  let { result, details }: { result: Result; details: ActivityDetails } = $props();

  const { confusion, precisions, trials } = $derived(details);
  const shown = $derived(fromBestToWorst([...trials.keys()], (at) => trials[at].error));
  const share = (part: number, whole: number) => (whole > 0 ? formatScore((100 * part) / whole, '%') : '–');
</script>

<Section
  title="Classes"
  about="A frame is the target’s whenever the enrolled speaker talks, and the other’s when only someone else does. The headline ranks all three classes’ scores together, so the target’s own precision is the harder test."
>
  <Table
    caption="Test frames"
    columns={['Class', 'Share', 'Average precision']}
    rows={precisions.map((precision, own) => ({
      cells: [
        NAMES[own],
        share(sum(confusion[own]), sum(confusion.flat())),
        precision === null ? '–' : formatScore(precision, '%'),
      ],
    }))}
  />
  <Table
    caption="What the head took them for"
    columns={['Class', ...NAMES]}
    rows={confusion.map((found, own) => ({
      cells: [NAMES[own], ...found.map((count) => share(count, sum(found)))],
    }))}
  />
</Section>

<Section
  title="Timelines"
  about="The reference is pale and above, and what the head found is solid and below."
>
  <ul class="r-list r-examples">
    {#each shown as { item, place } (item)}
      {const { error, ...turns } = $derived(trials[item])}
      <li>
        <p class="r-about">
          <span class="r-tag">{place}</span>
          {result.predictions.at(item)?.id}: {formatScore(error, '%')} of frames wrong
        </p>
        <Timeline {...turns} rows={['target', 'other']} />
      </li>
    {/each}
  </ul>
</Section>
