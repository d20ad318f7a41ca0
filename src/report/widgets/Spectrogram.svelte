<!-- A sound to see and to play, with no script. Several lie side by side in an `r-sounds` element. -->
<script lang="ts">
  import { readSound } from '../../engine/stored-sound.ts';
  import { spectrogramUrl } from './spectrogram.ts';

  interface Props {
    /** From `storeSound`. */
    sound: string;
    label: string;
    /** The clip's name, for a screen reader. */
    of?: string;
  }
  let { sound, label, of }: Props = $props();

  const { samples, rate } = $derived(readSound(sound));
  const name = $derived(of ? `${label} of ${of}` : label);
</script>

<figure class="r-sound">
  <figcaption>
    {label}
    <span>{(samples.length / rate).toFixed(1)} s, up to {Number((rate / 2000).toFixed(1))} kHz</span>
  </figcaption>
  <div role="img" aria-label="Spectrogram: {name}">
    <div style:mask-image="url({spectrogramUrl(samples)})"></div>
  </div>
  <audio controls aria-label={name} src="data:audio/wav;base64,{sound}"></audio>
</figure>
