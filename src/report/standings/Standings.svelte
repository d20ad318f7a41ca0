<script lang="ts">
  import { CHOICE_RULE, type Standing } from '../../engine/suite/standings.ts';
  import type { ProbeSummary } from '../../engine/summary.ts';
  import { FAMILIES } from '../../tasks/task.ts';
  import MlSuperbStandings from './MlSuperbStandings.svelte';
  import '../report.css';
  import Section from '../widgets/Section.svelte';
  import { familyTable } from './families.ts';
  import FamilyTable from './FamilyTable.svelte';
  import Superb from './Superb.svelte';
  import Xtreme from './Xtreme.svelte';

  /** `hrefOf` links each score to its report. */
  let { standings, hrefOf }: { standings: Standing[]; hrefOf?: (result: ProbeSummary) => string } = $props();

  const families = $derived(
    FAMILIES.map((family) => ({ family, own: familyTable(standings, family).standings })).filter(
      // With no results at all, the published ones are still worth seeing.
      ({ family, own }) => own.length > 0 || (family === 'SUPERB' && standings.length === 0),
    ),
  );
</script>

<div class="report r-standings">
  {#each families as { family, own } (family)}
    {#if family === 'SUPERB'}
      <Superb standings={own} {hrefOf} />
    {:else if family === 'XTREME-S'}
      <Xtreme standings={own} {hrefOf} />
    {:else if family === 'ML-SUPERB'}
      <MlSuperbStandings standings={own} />
      <Section title="ML-SUPERB, every result"><FamilyTable standings={own} {family} {hrefOf} /></Section>
    {:else}
      <Section title={family}><FamilyTable standings={own} {family} {hrefOf} /></Section>
    {/if}
  {/each}
  {#if standings.length > 0}
    <Section title="How to read the tables">
      <p class="r-about">
        Scores are on test, with rates in percent, and the arrow points to better. An asterisk marks a
        departure from the protocol that rules out comparison with published figures. Beyond SUPERB’s own
        table, runs that differ only in their seed are given as their mean ± standard deviation.
      </p>
      <p class="r-about">{CHOICE_RULE}</p>
    </Section>
  {/if}
</div>
