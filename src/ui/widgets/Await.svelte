<script lang="ts" generics="T">
  import type { Snippet } from 'svelte';
  import type { Task } from '../state/task.svelte.ts';
  import FailureNotice from './FailureNotice.svelte';
  import ProgressBar from './ProgressBar.svelte';

  interface Props {
    task: Task<T>;
    label: string;
    /** For work that the user began, and can begin again. */
    cancellable?: boolean;
    children?: Snippet<[T]>;
  }

  let { task, label, cancellable, children }: Props = $props();
</script>

{#if task.state.name === 'working'}
  <ProgressBar {label} state={task.state} oncancel={cancellable ? () => task.reset() : undefined} />
{:else if task.state.name === 'failed'}
  <FailureNotice failure={task.state.failure} />
{:else if task.state.name === 'done'}
  {@render children?.(task.state.value)}
{/if}
