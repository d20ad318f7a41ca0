<script lang="ts">
  import { LEADERBOARD, type Source } from '../../tasks/published.ts';

  let { source = LEADERBOARD }: { source?: Source } = $props();
</script>

<p class="r-about">
  Published figures were not measured here. Source:
  <a href={source.url} target="_blank" rel="external noreferrer">{source.name}</a>.
</p>
