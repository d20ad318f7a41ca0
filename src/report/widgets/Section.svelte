<script lang="ts">
  import type { Snippet } from 'svelte';

  let { title, about, children }: { title: string; about?: string; children: Snippet } = $props();
</script>

<section class="r-card">
  <h2>{title}</h2>
  {#if about}<p class="r-about">{about}</p>{/if}
  {@render children()}
</section>
