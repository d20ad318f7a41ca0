import { expect, test } from 'vitest';
import { expectClose } from '../../../testing/close.ts';
import { Random } from '../../base/random.ts';
import { blstmCtcHead } from '../../heads/ctc.ts';
import { charactersHead } from '../../heads/encoders/head.ts';
import { wholeSpan } from '../../heads/frame-head.ts';
import { loadStates, roundStates } from '../../heads/states.ts';
import { Core, Scope } from '../../tensor/core/core.ts';
import { foldScaling } from './eased.ts';

const HEADS = {
  'ASR and SF': blstmCtcHead,
  'out-of-domain ASR': charactersHead.bind(undefined, { encoder: 'blstm', frameStep: 2 }),
};

test.each(Object.entries(HEADS))(
  'the protocol’s head of %s, with the scaling folded in, is the eased one',
  async (_, make) => {
    const [core, random] = [await Core.create(), new Random('eased')];
    const shape = { layers: 2, featureWidth: 12, width: 5, outputs: 7, rate: 0 };
    const layer = () => ({
      data: random.uniform(9 * 12, 0.1).map((value) => value + 0.3),
      frames: 9,
      width: 12,
    });
    const scope = new Scope(core);
    const batch = [wholeSpan(core.within(scope, () => loadStates(core, roundStates([layer(), layer()]))))];
    const given = { mixtureGain: random.uniform(12, 30), mixtureShift: random.uniform(12, 3) };
    const [eased, plain] = core.within(scope, () => [
      make(core, { ...shape, random: new Random(1), given }, true),
      make(core, { ...shape, random: new Random(1) }),
    ]);
    const [[expected], [unscaled]] = [await eased.infer(batch), await plain.infer(batch)];

    const tensors: any = {};
    for (const [name, tensor] of Object.entries(eased.parameters))
      tensors[name] = { shape: [tensor.rows, tensor.columns], data: await tensor.fetch() };
    const folded = foldScaling(tensors);
    expect(Object.keys(folded)).toEqual(Object.keys(plain.parameters));
    for (const [name, parameter] of Object.entries(plain.parameters)) parameter.write(folded[name].data);

    expectClose((await plain.infer(batch))[0].data, expected.data, 1e-5);
    expect(() => expectClose(unscaled.data, expected.data, 1e-3)).toThrow();
    core.dispose();
  },
);
