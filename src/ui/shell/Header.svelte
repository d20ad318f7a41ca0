<script lang="ts">
  import { plural } from '../../base/format.ts';
  import { offlineCopy } from '../offline/state.ts';
  import { isWaiting, queue } from '../state/queue.svelte.ts';
  import { currentRoute, href } from '../state/route.ts';
  import { runner } from '../state/run.svelte.ts';
  import { threadCount } from '../threads.ts';
  import ThemeButton from './ThemeButton.svelte';
  import { VIEWS, type ViewName } from './views.ts';

  const LINKS = [...VIEWS].filter(([, { title }]) => title);

  let { view }: { view: string } = $props();

  const run = $derived(runner.task.state);
  const waiting = $derived(queue.jobs.filter(isWaiting).length);
  /** Whether the run's end has been seen where it is shown. */
  let seen = $state(true);
  $effect(() => {
    if (run.name === 'working') seen = false;
    else if (run.name === 'done')
      seen ||= view === 'results' && (currentRoute().id ?? run.value) === run.value;
    else seen ||= view === 'benchmark';
  });
</script>

<header>
  <div>
    <a class="brand" href={href('benchmark')}>
      <img src="icon.svg" alt="" width="26" height="26" />SUPERB Workbench
    </a>
    <nav aria-label="Views">
      {#each LINKS as [name, { title }] (name)}
        {const current = $derived(name === (VIEWS.get(view as ViewName)?.under ?? view))}
        <a href={href(name)} aria-current={current ? 'page' : undefined}>{title}</a>
      {/each}
    </nav>
    {#if view !== 'benchmark' && run.name === 'working'}
      <a class="chip news" href={href('benchmark')}>Running…</a>
    {:else if view !== 'suite' && queue.run.working}
      <a class="chip news" href={href('suite')}>Running the queue…</a>
    {:else if !seen && run.name === 'done'}
      <a class="chip news" href={href('results', run.value)}>Report ready</a>
    {:else if !seen && run.name === 'failed'}
      <a class="chip news" href={href('benchmark')}>Run stopped</a>
    {:else if view !== 'suite' && waiting > 0}
      <a class="chip" href={href('suite')}>{waiting} queued</a>
    {:else}
      <span class="chip">
        {plural(threadCount(), 'thread')}{offlineCopy.state.name === 'done' ? ' · works offline' : ''}
      </span>
    {/if}
    <ThemeButton />
  </div>
</header>

<style>
  header {
    border-bottom: 1px solid var(--line);
    background: var(--surface);
  }
  div {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    column-gap: 0.5rem;
    max-width: calc(var(--page-width) + 2rem);
    margin: auto;
    padding: 0 1rem;
  }
  a {
    text-decoration: none;
  }
  .brand {
    display: flex;
    align-items: center;
    gap: 0.5rem;
    padding: 0.625rem 0;
    color: inherit;
    font-weight: 700;
    letter-spacing: -0.01em;
  }
  nav {
    display: flex;
    flex-basis: 100%;
    flex-wrap: wrap;
    order: 1;
    justify-content: space-between;
    margin-bottom: -1px;
    font-size: 0.875rem;
  }
  nav a {
    display: grid;
    place-items: center;
    padding: 0.25rem 0.55rem 0.5rem;
    border-bottom: 2px solid transparent;
    color: var(--muted);
    font-weight: 550;
    outline-offset: -4px;
  }
  nav a:is(:hover, [aria-current]) {
    color: var(--text);
  }
  nav a[aria-current] {
    border-color: var(--accent);
  }
  .chip {
    margin-left: auto;
  }
  .news {
    background: var(--accent);
    color: var(--on-accent);
  }
  @media (width < 58rem) {
    nav {
      margin-inline: -0.3rem;
      font-size: 0.75rem;
    }

    nav a {
      flex-grow: 1;
      padding: 0.4rem 0.3rem;
    }
  }

  @media print {
    header {
      display: none;
    }
  }
</style>
