<script lang="ts">
  interface Props {
    caption: string;
    columns: string[];
    rows: { cells: string[]; tag?: string; marked?: boolean }[];
    /** For cells of text, which wrap, in place of numbers. */
    wordy?: boolean;
  }
  let { caption, columns, rows, wordy }: Props = $props();

  const withArrowKept = (heading: string) => heading.replace(/ (?=[↑↓]$)/, '\u00a0');
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<div class="r-scroll" tabindex="0">
  <table class={['r-table', { 'r-wordy': wordy }]}>
    <caption>{caption}</caption>
    <thead>
      <tr>
        {#each columns as column, index (index)}<th scope="col">{withArrowKept(column)}</th>{/each}
      </tr>
    </thead>
    <tbody>
      {#each rows as { cells, tag, marked }, row (row)}
        <tr class={{ 'r-marked': marked }}>
          <th scope="row">
            {cells[0]}{#if tag}&nbsp;<span class="r-tag">{tag}</span>{/if}
          </th>
          {#each cells.slice(1) as cell, index (index)}<td>{cell}</td>{/each}
        </tr>
      {/each}
    </tbody>
  </table>
</div>
