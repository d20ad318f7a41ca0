/** SpecAugment as s3prl and ESPnet do it. Once its numbers are drawn it is linear in the frames: one sparse matrix. */
import { range } from '../base/collections.ts';
import type { Random } from '../base/random.ts';
import { blendRows } from '../tensor/autograd/clips.ts';
import type { Tape } from '../tensor/autograd/tape.ts';
import { firstRows, type Clips } from '../tensor/core/clips.ts';
import { RowBlend } from '../tensor/core/row-blend.ts';
import type { Tensor } from '../tensor/core/tensor.ts';

const WARP_FRAMES = 5;
/** Of PyTorch's bicubic interpolation. */
const SHARPNESS = -0.75;

/** How many masks each clip gets along an axis. Each is narrower than `widths`. */
interface Masks {
  count: number;
  widths: number;
}

/** Those of SUPERB's ASR and SF. */
const SUPERB_MASKS = { channels: { count: 4, widths: 50 }, time: { count: 2, widths: 40 } };

/** For a short schedule, with time masks of at most a twentieth of the longest clip: 40 frames hide most of a short one. */
export function easedMasks({ lengths }: Clips): typeof SUPERB_MASKS {
  const { channels, time } = SUPERB_MASKS;
  const widths = Math.min(time.widths, Math.floor(0.05 * Math.max(...lengths)));
  return { channels, time: { ...time, widths } };
}

function cubicWeight(distance: number): number {
  return distance <= 1
    ? ((SHARPNESS + 2) * distance - (SHARPNESS + 3)) * distance * distance + 1
    : SHARPNESS * (((distance - 5) * distance + 8) * distance - 4);
}

/** The frame `centre` moves to `moved`, and the parts on either side stretch to fit. */
function drawWarp(length: number, random: Random) {
  if (length <= 2 * WARP_FRAMES) return { centre: length, moved: length };
  const centre = WARP_FRAMES + random.below(length - 2 * WARP_FRAMES);
  return { centre, moved: centre - WARP_FRAMES + 1 + random.below(2 * WARP_FRAMES) };
}

/** [clips, size]: 0 where masked, and 1 elsewhere. */
function drawMasks({ count, widths }: Masks, clips: number, size: number, random: Random) {
  const drawn = range(widths > 0 ? clips * count : 0).map(() => random.below(widths));
  const room = Math.max(1, size - Math.max(...drawn));
  const masks = new Float32Array(clips * size).fill(1);
  drawn.forEach((width, index) => {
    const [row, start] = [Math.floor(index / count) * size, random.below(room)];
    masks.fill(0, row + start, row + Math.min(size, start + width));
  });
  return masks;
}

export function specAugment(
  tape: Tape,
  { tensor, lengths }: Clips,
  random: Random,
  { channels, time } = SUPERB_MASKS,
): Tensor {
  const { core, rows, columns } = tensor;
  const [first, longest] = [firstRows(lengths), Math.max(...lengths)];
  const warps = lengths.map((length) => drawWarp(length, random));
  const masks = core.from(drawMasks(channels, lengths.length, columns, random), columns);
  const kept = drawMasks(time, lengths.length, longest, random);
  const maskOfRow = new Int32Array(rows);
  const blend = new RowBlend(rows, columns, { masks, maskOfRow });
  warps.forEach(({ centre, moved }, clip) => {
    const resize = (from: number, count: number, to: number, newCount: number) => {
      for (let frame = 0; frame < newCount; frame++) {
        if (!kept[clip * longest + to + frame]) continue;
        const position = ((frame + 0.5) * count) / newCount - 0.5;
        for (let tap = Math.floor(position) - 1; tap <= position + 2; tap++) {
          const source = from + Math.max(0, Math.min(count - 1, tap));
          blend.add(first[clip] + to + frame, first[clip] + source, cubicWeight(Math.abs(position - tap)));
        }
      }
    };
    maskOfRow.fill(clip, first[clip], first[clip + 1]);
    resize(0, centre, 0, moved);
    resize(centre, lengths[clip] - centre, moved, lengths[clip] - moved);
  });
  return blendRows(tape, tensor, blend);
}
