<script lang="ts">
  import { formatCount, plural } from '../../base/format.ts';
  import type { Result } from '../../engine/result.ts';
  import { formatScore } from '../format.ts';
  import Section from '../widgets/Section.svelte';
  import Table from '../widgets/Table.svelte';
  import { confusionRows, hardestClasses, mistakes } from './confusion.ts';

  const MOST_MATRIX_CLASSES = 36;
  const MOST_LISTED = 15;
  const LONGEST_LEVEL_HEADING = 3;

  let { result, slot }: { result: Result; slot: number } = $props();

  const { name, classes } = $derived(result.slots[slot]);
  const rows = $derived(confusionRows(result.predictions, slot, classes));
  const asMatrix = $derived(rows.length <= MOST_MATRIX_CLASSES);
  const errors = $derived(mistakes(rows));
  const hardest = $derived(hardestClasses(rows));
  const tested = $derived(rows.filter((row) => row.clips > 0).length);
  const upright = $derived(rows.some((row) => row.expected.length > LONGEST_LEVEL_HEADING));
  const recall = (correct: number, clips: number) =>
    clips ? formatScore((100 * correct) / clips, '%') : '–';
</script>

{#snippet commonest(most: number)}
  <Table
    caption="Commonest mistakes"
    columns={['True → predicted', 'Clips']}
    rows={errors.slice(0, most).map(({ expected, predicted, count, clips }) => ({
      cells: [`${expected} → ${predicted}`, `${formatCount(count)} of ${formatCount(clips)}`],
    }))}
  />
{/snippet}

<Section
  title="Confusion: {name}"
  about={asMatrix
    ? 'Test clips by true class (rows) and predicted class (columns). Shading is the share of the row.'
    : `${formatCount(tested - hardest.length)} of ${plural(tested, 'tested class', 'tested classes')} had no mistake. Every prediction is in result.json.`}
>
  {#if asMatrix}
    <div class="r-beside">
      <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
      <div class="r-scroll" tabindex="0" role="group" aria-label="Confusion matrix: {name}">
        <table
          class={['r-matrix', { 'r-upright': upright, 'r-dense': rows.length > MOST_MATRIX_CLASSES / 2 }]}
        >
          <thead>
            <tr>
              <td></td>
              {#each rows as { expected } (expected)}<th scope="col">
                  <span title={expected}>{expected}</span>
                </th>{/each}
              <th scope="col">Recall</th>
            </tr>
          </thead>
          <tbody>
            {#each rows as { expected, clips, correct, counts } (expected)}
              <tr>
                <th scope="row"><span title={expected}>{expected}</span></th>
                {#each rows as { expected: predicted } (predicted)}
                  {const count = $derived(counts.get(predicted))}
                  {#if count}
                    <td
                      class={predicted === expected ? 'r-hit' : 'r-miss'}
                      style:--share={(count / clips).toFixed(2)}
                    >
                      {count}
                    </td>
                  {:else}
                    <td></td>
                  {/if}
                {/each}
                <td>{recall(correct, clips)}</td>
              </tr>
            {/each}
          </tbody>
        </table>
      </div>
      {#if errors.length > 0}{@render commonest(Math.min(MOST_LISTED, Math.max(4, rows.length - 2)))}{/if}
    </div>
  {:else if errors.length > 0}
    <div class="r-columns">
      {@render commonest(MOST_LISTED)}
      <Table
        caption="Hardest classes"
        columns={['Class', 'Clips', 'Recall']}
        rows={hardest.slice(0, MOST_LISTED).map(({ expected, clips, correct }) => ({
          cells: [expected, formatCount(clips), recall(correct, clips)],
        }))}
      />
    </div>
  {/if}
</Section>
