import { expect, test } from 'vitest';
import { expectClose } from '../../../testing/close.ts';
import { roundStates } from '../../heads/states.ts';
import { measureScalings } from './scalings.ts';

const layer = (...values: number[]) => ({ data: Float32Array.from(values), frames: 2, width: 2 });

function measured(states: Record<string, unknown>) {
  const cache = { read: async ([{ id }]: any[]) => [states[id]] };
  return measureScalings(
    { cache, job: {} } as any,
    [{ id: 'mixture', enrolment: { id: 'voice' } } as any],
    2,
  );
}

test('standardises the mean of the layers, and an enrolment to a tenth', async () => {
  const { mixture, enrolment } = await measured({
    // The means are 2 and 6 in the first feature, and 10 and 20 in the second.
    mixture: roundStates([layer(1, 20, 3, 0), layer(3, 0, 9, 40)]),
    voice: roundStates([layer(-1, 4, 1, 8)]),
  });
  expectClose([...mixture!.gain, ...mixture!.shift], [1 / 2, 1 / 5, -2, -3], 1e-3);
  expectClose([...enrolment!.gain, ...enrolment!.shift], [0.1, 0.05, 0, -0.3], 1e-3);
});

test('measures nothing where every layer trains', async () => {
  const none = { frames: 2, integers: new Int16Array(), scales: new Float32Array() };
  expect(await measured({ mixture: none, voice: none })).toEqual({});
});
