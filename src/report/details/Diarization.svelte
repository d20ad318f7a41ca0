<script lang="ts">
  import { sum } from '../../base/collections.ts';
  import { plural } from '../../base/format.ts';
  import type { Details } from '../../engine/result.ts';
  import { diarizationErrors } from '../../metrics/der.ts';
  import { formatScore } from '../format.ts';
  import Section from '../widgets/Section.svelte';
  import Timeline from '../widgets/Timeline.svelte';
  import { evenSample, fromBestToWorst } from './examples.ts';

  const MOST_UNSCORED = 8;
  const PARTS = [
    ['missed', 'Missed speech'],
    ['falseAlarm', 'False alarm'],
    ['confusion', 'Wrong speaker'],
  ] as const;

  let { details }: { details: Extract<Details, { kind: 'diarization' }> } = $props();

  const { recordings, threshold, medianWidth } = $derived(details);
  const scored = $derived(recordings.filter(({ der }) => der !== null));
  const shown = $derived(
    scored.length > 0
      ? fromBestToWorst(scored, ({ der }) => der ?? 0)
      : evenSample(recordings, MOST_UNSCORED).map((item) => ({ item, place: 'Unlabelled' })),
  );
  const errors = $derived(
    recordings.map(({ reference, hypothesis }) => diarizationErrors(reference, hypothesis)),
  );
  const total = (part: 'speech' | (typeof PARTS)[number][0]) => sum(errors.map((one) => one[part]));
</script>

<Section
  title="Speaker timelines"
  about="A row for each speaker: the reference is pale and above, and what the head found is solid and below. Speech is a probability over {threshold}{medianWidth >
  1
    ? `, after a median filter of ${plural(medianWidth, 'frame')}`
    : ''}. Every turn is in predictions.rttm."
>
  {#if scored.length > 0}
    <dl class="r-stats">
      {#each PARTS as [part, name] (part)}
        <div>
          <dt>{name}</dt>
          <dd>{formatScore((100 * total(part)) / total('speech'), '%')}</dd>
        </div>
      {/each}
    </dl>
  {/if}
  <ul class="r-list r-examples">
    {#each shown as { item: { id, der, seconds, reference, hypothesis }, place } (id)}
      <li>
        <p class="r-about">
          <span class="r-tag">{place}</span>
          {id}{der === null ? '' : `: ${formatScore(der, '%')} error`}
        </p>
        <Timeline {seconds} {reference} {hypothesis} />
      </li>
    {/each}
  </ul>
</Section>
