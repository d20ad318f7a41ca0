<script lang="ts">
  import { type Item } from '../../files/items.ts';
  import type { Role } from '../../sources.ts';
  import { setup } from '../../state/setup.svelte.ts';
  import Icon, { type IconName } from '../../widgets/Icon.svelte';
  import Pickers from '../../widgets/Pickers.svelte';

  let { role, icon, title, about }: { role: Role; icon: IconName; title: string; about: string } = $props();

  const onpick = (items: Item[]) => setup.receive(items, role);
</script>

<div class="zone">
  <span><Icon name={icon} size={32} /></span>
  <strong>{title}</strong>
  <p class="hint">{about}</p>
  <div class="row">
    <Pickers what="of the {role}" large={role === 'dataset'} {onpick} />
  </div>
</div>

<style>
  .zone {
    display: grid;
    place-content: center;
    justify-items: center;
    gap: 0.125rem;
    padding: 1.125rem 1rem;
    border: 1.5px dashed color-mix(in srgb, var(--line-strong) 60%, transparent);
    border-radius: 10px;
    background: var(--page);
    text-align: center;
  }
  span {
    display: grid;
    color: var(--accent);
  }
  .row {
    justify-content: center;
    margin-top: 0.625rem;
  }
</style>
