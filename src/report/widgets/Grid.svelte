<!-- As a report's table, but reachable by keyboard where it is wide enough to scroll. -->
<script lang="ts">
  import type { Grid } from '../scoring/format.ts';
  import Table from './Table.svelte';

  /** `narrow` is for columns of short numbers. */
  let { caption, grid, narrow }: { caption: string; grid: Grid; narrow?: boolean } = $props();
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<div class="r-scroll" tabindex="0" role="group" aria-label={caption}>
  <div style:min-width="{grid.columns.length * (narrow ? 5.5 : 8.5)}rem">
    <Table {caption} columns={grid.columns} rows={grid.rows} />
  </div>
</div>
