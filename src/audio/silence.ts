/** SoX's `silence 1 0.1 0.1% -1 0.1 0.1%` at 16 kHz, which speaker verification applies to every clip. */

const WINDOW = 320;
const HOLD = 1600;
const THRESHOLD = 0.001;

/**
 * A sample is loud when the RMS of the 20 ms up to it is above 0.1% of full scale. Sound begins with 0.1 s of loud
 * samples in a row, and ends before 0.1 s of quiet ones. All else is left out.
 */
export function trimSilence(samples: Float32Array): Float32Array<ArrayBuffer> {
  const kept = new Float32Array(samples.length);
  let length = 0, energy = 0, windowStart = 0, run = 0; // prettier-ignore
  let inSound = false;
  for (let i = 0; i < samples.length; i++) {
    energy += samples[i] ** 2 - (i - WINDOW >= windowStart ? samples[i - WINDOW] ** 2 : 0);
    const loud = energy > WINDOW * THRESHOLD ** 2;
    // `run` counts the samples that speak for a change of state. They are kept unless that takes them back.
    if (inSound || loud) kept[length++] = samples[i];
    if (loud !== inSound) run++;
    else {
      if (!inSound) length -= run;
      run = 0;
    }
    if (run < HOLD) continue;
    if (inSound) {
      length -= run;
      energy = 0;
      windowStart = i + 1;
    }
    inSound = !inSound;
    run = 0;
  }
  return kept.subarray(0, inSound ? length : length - run);
}
