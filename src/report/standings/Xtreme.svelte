<script lang="ts">
  import { plural } from '../../base/format.ts';
  import type { Standing } from '../../engine/suite/standings.ts';
  import type { ProbeSummary } from '../../engine/summary.ts';
  import { XTREME_FORMULA } from '../../tasks/xtreme-s.ts';
  import type { Fact } from '../facts.ts';
  import Facts from '../widgets/Facts.svelte';
  import Section from '../widgets/Section.svelte';
  import Table from '../widgets/Table.svelte';
  import { supervisionOf } from './facts.ts';
  import { familyTable, formatFigure, measureLabel, taskLabel, type FamilyColumn } from './families.ts';
  import FamilyTable from './FamilyTable.svelte';

  let { standings: all, hrefOf }: { standings: Standing[]; hrefOf?: (result: ProbeSummary) => string } =
    $props();

  const { standings, columns } = $derived(familyTable(all, 'XTREME-S'));
  const names = $derived(standings.map(({ name }) => name));

  const overall = {
    name: 'Average',
    note: 'unconfirmed ↑',
    of: ({ xtreme }: Standing) => formatFigure({ value: xtreme.score, deviation: xtreme.deviation }),
  };

  function rowsOf({ like, cells }: FamilyColumn, parts: 'groups' | 'languages') {
    const all = new Set(cells.flatMap((cell) => cell?.[parts].map(({ name }) => name) ?? []));
    return [...all].map((name) => ({
      cells: [
        name,
        ...cells.map((cell) =>
          formatFigure(
            cell?.[parts].find((part) => part.name === name),
            like.unit,
          ),
        ),
      ],
    }));
  }

  function factsOf(standing: Standing): Fact[] {
    const { upstream, textEncoder, notes } = supervisionOf(standing);
    return [
      ['Supervision', upstream],
      ['Text encoder', textEncoder],
      ['Notes', notes],
      ['Average lacks', standing.xtreme.missing.join(', ')],
    ];
  }
</script>

<Section
  title="XTREME-S"
  about="{XTREME_FORMULA} The published figures fine-tune the whole model, so a frozen upstream is not comparable with them."
>
  <FamilyTable {standings} family="XTREME-S" {hrefOf} {overall} />
  {#each standings as standing (standing.key)}
    <div>
      <h3>{standing.name}</h3>
      <Facts facts={factsOf(standing)} />
    </div>
  {/each}
  {#each columns as column, at (at)}
    {const [groups, languages] = $derived([rowsOf(column, 'groups'), rowsOf(column, 'languages')])}
    {const measure = $derived(measureLabel(column.like))}
    {#if languages.length > 0}
      <details>
        <summary>
          {taskLabel(column.like)}: {plural(languages.length, 'language')}{groups.length > 0
            ? ` in ${plural(groups.length, 'group')}`
            : ''}
        </summary>
        {#if groups.length > 0}
          <Table caption="{measure} by group" columns={['Group', ...names]} rows={groups} />
        {/if}
        <Table caption="{measure} by language" columns={['Language', ...names]} rows={languages} />
      </details>
    {/if}
  {/each}
</Section>
