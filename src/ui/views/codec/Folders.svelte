<script lang="ts">
  import { baseName } from '../../../base/files.ts';
  import { plural } from '../../../base/format.ts';
  import { kbpsInName } from '../../../engine/codec/bit-rate.ts';
  import Icon from '../../widgets/Icon.svelte';
  import LargeFolderButton from '../../widgets/LargeFolderButton.svelte';
  import PickButton from '../../widgets/PickButton.svelte';
  import { bench } from './bench.svelte.ts';
</script>

<section class="card stack tight" aria-label="Folders">
  <div class="row spread">
    <h2>Folders</h2>
    <div class="row">
      <PickButton label="Add a folder" folder onpick={(items) => bench.add(items)}>Add a folder</PickButton>
      <LargeFolderButton onpick={(items) => bench.add(items)} />
    </div>
  </div>
  {#if bench.rows.length === 0}
    <div class="stack tight empty">
      <Icon name="folder" size={44} />
      <strong>Drop the folders anywhere on this page</strong>
      <p class="hint">
        One of originals, and one for each codec with files of the same names, in any audio format. The
        challenge’s tree is taken as it is. A name such as <code>opus-12kbps</code> gives the bit rate, and so do
        compressed files.
      </p>
    </div>
  {:else}
    <p class="hint">Mark the originals. Every other folder is a codec.</p>
    <ul class="rows">
      {#each bench.rows as row (row)}
        {const { path, sounds } = $derived(row.folder)}
        <li>
          <label class="name">
            <input
              type="radio"
              name="original"
              checked={row === bench.original}
              onchange={() => (bench.chosenOriginal = row)}
            />
            <span>{baseName(path)} <span class="hint">{plural(sounds, 'file')}</span></span>
          </label>
          {#if row === bench.original}<span class="chip">Originals</span>{:else}
            <label class="hint rate">
              <input
                type="text"
                inputmode="decimal"
                aria-label="kbit/s of {path}"
                placeholder={String(kbpsInName(baseName(path)) ?? 'auto')}
                bind:value={row.kbps}
              />
              kbit/s
            </label>
            {#if row.pesq}
              <button type="button" title="Remove the PESQ values" onclick={() => (row.pesq = undefined)}>
                Remove {row.pesq.name}
              </button>
            {:else}
              <PickButton label="Add PESQ values of {path}" onpick={([file]) => (row.pesq = file)}>
                Add PESQ values
              </PickButton>
            {/if}
          {/if}
          <button type="button" class="quiet" aria-label="Remove {path}" onclick={() => bench.remove(row)}>
            <Icon name="trash" />
          </button>
        </li>
      {/each}
    </ul>
  {/if}
</section>

<style>
  .empty {
    justify-items: center;
    padding: 1.5rem 0 2rem;
    text-align: center;

    :global(svg) {
      color: var(--accent);
    }
    p {
      max-width: 38rem;
    }
  }
  .rows > li {
    flex-wrap: wrap;
    justify-content: end;
    gap: 0.25rem 0.75rem;
    padding: 0.375rem 0;
  }
  label {
    display: flex;
    align-items: center;
    gap: 0.5rem;
  }
  .rows > li > .name {
    flex: 1 1 8rem;
    overflow-wrap: anywhere;
    cursor: pointer;
  }
  .rate input {
    width: 4.5rem;
  }
</style>
