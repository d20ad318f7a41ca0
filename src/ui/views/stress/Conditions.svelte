<script lang="ts">
  import { listSome } from '../../../base/format.ts';
  import {
    conditionId,
    conditionName,
    FAMILIES,
    type Condition,
    type Family,
  } from '../../../engine/stress/conditions.ts';
  import type { Item } from '../../files/items.ts';
  import type { StressRequest } from '../../services/stress.ts';
  import { player } from '../../sound/player.svelte.ts';
  import PlayButton from '../../sound/PlayButton.svelte';
  import LargeFolderButton from '../../widgets/LargeFolderButton.svelte';
  import PickButton from '../../widgets/PickButton.svelte';
  import { bench } from './bench.svelte.ts';

  let { request, conditions }: { request?: StressRequest; conditions: Condition[] } = $props();

  const { typed, uses } = bench;
  /** Of the clip that is heard, in the sample. */
  let place = $state(0);
  const useNoise = (items: Item[]) => (bench.recordings = { kind: 'local', items });
</script>

{#snippet toggle(family: Family)}
  <label class="row name"><input type="checkbox" bind:checked={uses[family]} />{FAMILIES[family].name}</label>
{/snippet}

{#snippet field(name: string, key: Exclude<keyof typeof typed, 'madeNoise'>, enabled = true)}
  <label class="field">
    <span>{name}</span>
    <input type="text" spellcheck="false" disabled={!enabled} bind:value={typed[key]} />
  </label>
{/snippet}

{#snippet listen(kind: Condition['kind'])}
  <div class="row listen">
    {#if request}
      {#each conditions.filter((one) => one.kind === kind) as condition (conditionId(condition))}
        <span>
          <PlayButton
            what={conditionName(condition)}
            sound={(job) => bench.hear(request, condition, place, job)}
          />
          <small aria-hidden="true">
            {'level' in condition ? condition.level : kind === 'clean' ? kind : 'band'}
          </small>
        </span>
      {/each}
      {#if kind === 'clean' && conditions.length > 0}
        <button type="button" class="quiet" onclick={() => (player.stop(), place++)}>Another clip</button>
      {/if}
    {/if}
  </div>
{/snippet}

<ul>
  <li>
    <span class="name">Test set</span>
    <div class="fields">
      {@render field('Sample (a number, or all)', 'sample')}
      {@render field('Seed', 'seed')}
    </div>
    {@render listen('clean')}
  </li>
  <li data-drop="noise">
    {@render toggle('noise')}
    <div class="fields">
      {@render field('SNRs (dB)', 'snrs', uses.noise)}
      {#if bench.recordings}
        <div class="row whole">
          <span class="hint">
            From <strong>
              {listSome(
                bench.recordings.items.map(({ name }) => name),
                2,
              )}
            </strong>
          </span>
          <button type="button" onclick={() => (bench.recordings = undefined)}>Use made noise</button>
        </div>
      {:else}
        <label class="field">
          <span>Kind of noise</span>
          <select disabled={!uses.noise} bind:value={typed.madeNoise}>
            <option value="pink">Pink</option>
            <option value="white">White</option>
          </select>
        </label>
        <div class="row whole">
          <span class="hint">Or drop recordings of noise here.</span>
          <PickButton label="Choose folder of noise" folder onpick={useNoise}>Choose folder</PickButton>
          <LargeFolderButton onpick={useNoise} />
        </div>
      {/if}
    </div>
    {@render listen('noise')}
  </li>
  <li>
    {@render toggle('reverb')}
    <div class="fields">{@render field('RT60s (seconds)', 'rt60s', uses.reverb)}</div>
    {@render listen('reverb')}
  </li>
  <li>
    {@render toggle('telephone')}
    <p class="hint">Only 300 to 3400 Hz is kept.</p>
    {@render listen('telephone')}
  </li>
  <li>
    {@render toggle('overlap')}
    <div class="fields">
      {@render field('Below the first (dB)', 'overlaps', uses.overlap)}
      {@render field('Share of the clip (%)', 'overlapPercent', uses.overlap)}
    </div>
    {@render listen('overlap')}
  </li>
</ul>

<style>
  ul {
    padding: 0;
    list-style: none;
  }
  li {
    display: grid;
    grid-template-columns: 11rem minmax(0, 1fr) 14rem;
    align-items: center;
    gap: 0.5rem 1.5rem;
    padding: 0.75rem 0;
    border-top: 1px solid var(--line);
  }
  li:last-child {
    padding-bottom: 0;
  }
  .name {
    flex-wrap: nowrap;
    font-weight: 550;
  }
  .fields {
    display: grid;
    grid-template-columns: 1fr 1fr;
    align-items: end;
    gap: 0.5rem 0.625rem;
  }
  .whole {
    grid-column: 1 / -1;
    overflow-wrap: anywhere;
  }
  .listen > span {
    display: grid;
    justify-items: center;
  }
  small {
    color: var(--muted);
  }
  @media (width < 52rem) {
    li {
      grid-template-columns: minmax(0, 1fr);
    }
  }
</style>
