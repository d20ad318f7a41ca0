<script lang="ts">
  import { largeFolder } from '../state/large-folder.svelte.ts';
  import Notice from '../widgets/Notice.svelte';
</script>

{#if largeFolder.name !== undefined}
  <div class="caution">
    <Notice tone="warn">
      <div class="row">
        <p role="status">
          Chosen this way, files and folders whose names Windows forbids, such as 12:30.wav, are hidden by the
          browser. If {largeFolder.name} has any, drop it instead.
        </p>
        <button type="button" onclick={() => (largeFolder.name = undefined)}>OK</button>
      </div>
    </Notice>
  </div>
{/if}

<style>
  /* The button may have been far down the page. */
  .caution {
    z-index: 2;
    position: sticky;
    top: 0.5rem;
  }

  p {
    flex: 1 1 14rem;
  }

  @media print {
    .caution {
      display: none;
    }
  }
</style>
