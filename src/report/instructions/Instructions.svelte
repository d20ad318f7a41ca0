<script lang="ts">
  import { groupBy } from '../../base/collections.ts';
  import { formatCount } from '../../base/format.ts';
  import {
    countOutcomes,
    isInstructionResult,
    OUTCOMES,
    plantedRight,
    type InstructionDetails,
  } from '../../engine/instructions/details.ts';
  import type { SystemResult } from '../../engine/system-result.ts';
  import { formatScore } from '../format.ts';
  import Facts from '../widgets/Facts.svelte';
  import Section from '../widgets/Section.svelte';
  import Table from '../widgets/Table.svelte';
  import Headline from './Headline.svelte';

  const MOST_LISTED = 12;
  const MOST_CHARACTERS = 300;

  let { result }: { result: SystemResult } = $props();

  const share = (part: number, whole: number) => formatScore((100 * part) / whole, '%');
  const cut = (text: string) => (text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS)}…` : text);

  /** Worst first. Where nearly every row has its own wording, they say nothing. */
  function byWording({ metric, rows, wordings }: InstructionDetails) {
    if (metric !== 'accuracy' || wordings.length < 2 || wordings.length > rows.length / 2) return [];
    return Array.from(
      groupBy(rows, ({ wording }) => wording),
      ([wording, own]) => ({
        text: wordings[wording],
        count: own.length,
        right: own.filter(({ outcome }) => outcome === 'right').length,
      }),
    ).sort((a, b) => a.right / a.count - b.right / b.count);
  }
</script>

{#if isInstructionResult(result)}
  {const { rows, judge } = $derived(result.details)}
  {const wordings = $derived(byWording(result.details))}
  {const shown = $derived(rows.slice(0, MOST_LISTED))}

  <Headline {result} />

  <Section title="What became of the rows" about="Every row counts towards the score. None is dropped.">
    <Table
      caption="Outcomes"
      columns={['Outcome', 'Rows', 'Share']}
      rows={countOutcomes(rows).map(([outcome, count]) => ({
        cells: [OUTCOMES[outcome], formatCount(count), share(count, rows.length)],
      }))}
    />
  </Section>

  {#if judge}
    <Section
      title="The judge got {plantedRight(judge.planted)} of {judge.planted.length} planted answers right"
      about="{judge.name}. {judge.description} It hears no audio."
    >
      <Table
        caption="Answers whose verdicts are known"
        columns={['Planted reply', 'Label', 'Expected', 'Judge']}
        rows={judge.planted.map(({ reply, label, expected, given }) => ({
          cells: [cut(reply), cut(label), expected, given ?? 'no verdict'],
          tag: given === expected ? undefined : 'missed',
          marked: given !== expected,
        }))}
        wordy
      />
    </Section>
  {/if}

  {#if wordings.length > 0}
    <Section title="By instruction" about="A wording with few rows varies much by chance.">
      <Table
        caption="The worst {Math.min(MOST_LISTED, wordings.length)} of {formatCount(
          wordings.length,
        )} wordings"
        columns={['Instruction', 'Rows', 'Right']}
        rows={wordings
          .slice(0, MOST_LISTED)
          .map(({ text, count, right }) => ({ cells: [cut(text), formatCount(count), share(right, count)] }))}
        wordy
      />
    </Section>
  {/if}

  <Section
    title="Replies"
    about="Every reply and verdict is in result.json, and under Instructions in the app."
  >
    <Table
      caption="{shown.length} of {formatCount(rows.length)}"
      columns={['Row', 'Label', 'Reply', 'Outcome']}
      rows={shown.map(({ outcome }, at) => {
        const { id, expected, predicted } = result.predictions[at];
        return { cells: [id, cut(expected[0]), cut(predicted[0]), OUTCOMES[outcome]] };
      })}
      wordy
    />
  </Section>

  <Section title="How it was scored">
    <Facts
      facts={[
        ['Protocol', result.task.protocol],
        ['System', result.system.description],
        ['Training', result.details.seen ? 'The system was trained on this task.' : undefined],
        ['Deviations', result.deviations.map(({ description }) => description).join(' ')],
      ]}
    />
    <Facts
      facts={[
        ['Signature', result.signature],
        ['Commit', result.details.version],
        ['Rows', result.hashes.testSet],
        ['System', result.hashes.system],
      ]}
      code
    />
  </Section>
{/if}
