<script lang="ts">
  import type { Snippet } from 'svelte';
  import { formatCount, plural } from '../../base/format.ts';
  import { boardsOf } from '../../engine/scoring/boards.ts';
  import { FAILURES, type Failure, type ScoringResult } from '../../engine/scoring/details.ts';
  import { direction } from '../format.ts';
  import Cautions from '../widgets/Cautions.svelte';
  import DetChart from '../widgets/DetChart.svelte';
  import Facts from '../widgets/Facts.svelte';
  import LongList from '../widgets/LongList.svelte';
  import Section from '../widgets/Section.svelte';
  import Table from '../widgets/Table.svelte';
  import { basisOf, failureCount, intervalOf, readAs, twoDecimals } from './format.ts';
  import Normalizers from './Normalizers.svelte';
  import Row from './Row.svelte';

  /** With `rows`, this is part of a page that lists the rows and compares normalisers itself. */
  let { result, rows }: { result: ScoringResult; rows?: Snippet } = $props();

  const { details, notes, deviations, chance } = $derived(result);
  const { noun, failures, parts, curve, commonest, withoutFailures } = $derived(details);
  const [metric, ...others] = $derived(Object.values(result.metrics));
  const [board] = $derived(boardsOf([result], 'published'));
  const causes = $derived((Object.keys(FAILURES) as Failure[]).filter((cause) => failures[cause].length > 0));
  const failed = $derived(failureCount(details));
  const counted = (name: string, count: number, tag?: string) => ({
    cells: [name, formatCount(count), twoDecimals((100 * count) / details.rows, '%')],
    tag,
  });
</script>

{#snippet stat(name: string, value: string)}
  <div>
    <dt>{name}</dt>
    <dd>{value}</dd>
  </div>
{/snippet}

<section class="r-card r-score" aria-label="Score">
  <div>
    <p class="r-about">{metric.name}</p>
    <p class="r-figure" data-testid="score">{twoDecimals(metric.value, metric.unit)}</p>
    <p class="r-about">{direction(metric)}</p>
  </div>
  <dl class="r-stats r-rest">
    {#if metric.interval}{@render stat('95% interval', intervalOf(metric))}{/if}
    {#each others as other (other.name)}{@render stat(
        other.name,
        twoDecimals(other.value, other.unit),
      )}{/each}
    {#if chance !== undefined}{@render stat('Commonest class', twoDecimals(chance, metric.unit))}{/if}
    {#if board.published}{@render stat('RPS', twoDecimals(board.places[0].rps))}{/if}
  </dl>
  <p class="r-about r-method">{result.intervalMethod} {board.published ? basisOf(board) : ''}</p>
  <p class="r-code r-method">{result.signature}</p>
</section>

<Cautions {notes} />

{#if details.remarks}
  {#if details.remarks.length > 0}<Section title="Files that did not match">
      {#each details.remarks as { cause, files }, index (index)}<LongList
          title={cause}
          items={files}
        />{/each}
    </Section>{/if}
{:else}
  <Section
    title="Where the errors are"
    about={failed === 0
      ? 'There are no format failures.'
      : `A format failure counts as wrong.${withoutFailures === undefined ? '' : ` Without the ${plural(failed, 'format failure')}, the score would be ${twoDecimals(withoutFailures, metric.unit)}.`}`}
  >
    <div class="r-columns">
      <Table
        caption="Of {plural(details.rows, noun)}"
        columns={['Outcome', 'Count', 'Share']}
        rows={[
          counted('No error', details.rows - details.wrong - failed),
          counted('Answered, with errors', details.wrong),
          ...causes.map((cause) => counted(FAILURES[cause], failures[cause].length, 'format')),
        ]}
      />
      {#if parts}
        <Table
          caption="By kind"
          columns={['Kind', 'Amount', 'Rate']}
          rows={parts.map(({ name, amount, points }) => ({
            cells: [name, formatCount(Number(amount.toFixed(1))), twoDecimals(points, '%')],
          }))}
        />
      {/if}
      {#if commonest.length > 0}
        <Table
          caption="Commonest errors in the worst {noun}s"
          columns={['Reference → prediction', 'Count']}
          rows={commonest.map(({ name, count }) => ({ cells: [name, formatCount(count)] }))}
        />
      {/if}
      {#if curve}
        <DetChart {curve} eer={metric.value} />
      {/if}
    </div>
    {#each causes as cause (cause)}<LongList title={FAILURES[cause]} items={failures[cause]} />{/each}
    <LongList title="Not in the reference" items={details.extra} />
  </Section>
{/if}

{#if rows}{@render rows()}
{:else}
  <Normalizers {board} />
  {#if details.worst.length > 0}
    <Section
      title="Worst {noun}s"
      about="The reference is above and the prediction below. ∅ stands for nothing."
    >
      <ul class="r-list r-examples">
        {#each details.worst as row, index (index)}<Row {row} />{/each}
      </ul>
    </Section>
  {/if}
{/if}

<Section title="How it was scored">
  <Facts
    facts={[
      ['Protocol', result.task.protocol],
      ['Read as', readAs(details)],
      ['Threshold', details.threshold?.toPrecision(6)],
      ['Deviations', deviations.map(({ description }) => description).join(' ')],
    ]}
  />
  <Facts
    facts={[
      ['Reference', result.hashes.testSet],
      ['Predictions', result.hashes.system],
    ]}
    code
  />
</Section>
