<script lang="ts">
  import {
    ML_SUPERB_METRICS,
    mlSuperbStandings,
    RUNS,
    type MlEntry,
    type Version1Entry,
  } from '../../engine/multilingual/standings.ts';
  import type { Standing } from '../../engine/suite/standings.ts';
  import { formatScore } from '../format.ts';
  import Section from '../widgets/Section.svelte';
  import Table from '../widgets/Table.svelte';

  const SIZES: Record<string, string> = { '10min': '10 minutes', '1h': '1 hour' };
  const TASKS: Record<string, string> = {
    'ml-mono': 'Mono',
    'ml-asr': 'Multi',
    'ml-lid': 'LID',
    'ml-joint': 'Joint',
  };
  const METRICS: Record<string, string> = {
    cer: 'CER ↓',
    cer_few_shot: 'few-shot CER ↓',
    accuracy: 'accuracy ↑',
  };
  const VERSION_2 = {
    cer: 'Mean CER ↓',
    cer_deviation: 'Deviation ↓',
    cer_worst_15: 'Worst 15 ↓',
    cer_worst: 'Worst ↓',
    accuracy: 'LID ↑',
    cer_dialect: 'Dialect CER ↓',
    accuracy_dialect: 'Dialect LID ↑',
  };
  const ASTERISK =
    'An asterisk marks a departure from the protocol that rules out comparison with published figures.';

  let { standings }: { standings: Standing[] } = $props();

  const { version1, version2 } = $derived(mlSuperbStandings(standings));
  const nameOf = ({ name, comparable }: MlEntry) => (comparable ? name : `${name}*`);
  const columnOf = ({ task, metric }: { task: string; metric: string }) =>
    `${TASKS[task]} ${METRICS[metric]}`;
  const percent = (value?: number) => formatScore(value, '%').replace('%', '');

  function cellsOf(entry: Version1Entry): string[] {
    const { scores, runs, overall } = entry;
    const cells = ML_SUPERB_METRICS.map(({ task, metric }) =>
      task === 'ml-mono' && !scores[task] && runs.size > 0
        ? `${runs.size} of ${RUNS.length} runs`
        : percent(scores[task]?.[metric]),
    );
    return [nameOf(entry), overall.score?.toFixed(1) ?? '–', ...cells];
  }
</script>

{#each version1 as { size, entries, anchors, uneven } (size)}
  {const withRuns = $derived(entries.filter(({ runs }) => runs.size > 0))}
  <Section
    title="ML-SUPERB 1.0, {SIZES[size]}"
    about="SUPERB_s is 0 at FBANK’s score and 1000 at the best in this table, so it changes when a better upstream joins. It needs all seven scores, for FBANK too, and an upstream that beats FBANK in each. {ASTERISK}"
  >
    <Table
      caption="Test scores in percent, with {SIZES[size]} of training"
      columns={['Upstream', 'SUPERB_s ↑', ...ML_SUPERB_METRICS.map(columnOf)]}
      rows={entries.map((entry) => ({ cells: cellsOf(entry) }))}
    />
    {#if uneven}
      <p><span class="r-tag r-matters">caution</span> The upstreams were tested on different clips.</p>
    {/if}
    {#if withRuns.length > 0}
      <Table
        caption="Monolingual CER, averaged within each language and then over the nine"
        columns={['Upstream', ...RUNS]}
        rows={withRuns.map((entry) => ({
          cells: [entry.name, ...RUNS.map((run) => percent(entry.runs.get(run)))],
        }))}
      />
    {/if}
    {#if anchors.length > 0}
      <Table
        caption="Anchors of SUPERB_s, all measured here"
        columns={['Score', '0: FBANK', '1000: the best', 'From']}
        rows={anchors.map((anchor) => ({
          cells: [columnOf(anchor), percent(anchor.fbank), percent(anchor.best), anchor.bestName],
        }))}
      />
    {:else}
      <p class="r-about">
        For SUPERB_s, run these tasks with the upstream fbank and with at least one other.
      </p>
    {/if}
  </Section>
{/each}
{#if version2.length > 0}
  <Section
    title="ML-SUPERB 2.0"
    about="Each clip counts the same in its language, and each language the same. {ASTERISK}"
  >
    <Table
      caption="Scores in percent"
      columns={['Upstream', ...Object.values(VERSION_2)]}
      rows={version2.map((entry) => ({
        cells: [
          nameOf(entry),
          ...Object.keys(VERSION_2).map((id) => percent(entry.results[0].metrics[id]?.value)),
        ],
      }))}
    />
  </Section>
{/if}
