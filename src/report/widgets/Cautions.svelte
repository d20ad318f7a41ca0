<script lang="ts">
  let { notes }: { notes: string[] } = $props();
</script>

{#if notes.length > 0}
  <section class="r-card r-cautions">
    <h2>Before you read this result</h2>
    <ul>
      {#each notes as note, index (index)}<li>{note}</li>{/each}
    </ul>
  </section>
{/if}
