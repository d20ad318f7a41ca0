<script lang="ts">
  import { listSome, plural } from '../../base/format.ts';
  import LongList from '../widgets/LongList.svelte';
  import Section from '../widgets/Section.svelte';

  let { words }: { words: { word: string; clips: number }[] } = $props();

  const costs = $derived(words.map(({ word, clips }) => `${word} (${plural(clips, 'clip')})`));
</script>

{#if words.length > 0}
  <Section
    title="Words missing from the lexicon"
    about="A clip with such a word is left out. Add a lexicon that has them to get the clips back."
  >
    <p>{listSome(costs, 10)}</p>
    {#if words.length > 10}<LongList title="Missing words" items={costs} />{/if}
  </Section>
{/if}
