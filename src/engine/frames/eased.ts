/** Under `quick`, a BLSTM under CTC gets standardised features and shorter time masks. It is stored as the protocol's head. */
import type { RoundedStates } from '../../heads/frame-head.ts';
import type { Tensors } from '../../store/record.ts';
import { mainParts, type Part } from '../design.ts';
import { deviationsOf } from '../deviations.ts';
import type { Setup } from '../method.ts';
import { standardised } from './scalings.ts';

const DEVIATION =
  'Features were standardised over a sample of the training clips, and no time mask was longer than a twentieth of its batch’s longest clip.';

/** W (g x + s) + b = (W g) x + (W s + b). */
export function foldScaling({ mixtureGain, mixtureShift, ...rest }: Tensors): Tensors {
  const { projectorWeight: weight, projectorBias: bias } = rest;
  const [gain, shift] = [mixtureGain.data, mixtureShift.data];
  const shifted = (own: number, row: number) =>
    shift.reduce((total, value, column) => total + weight.data[row * shift.length + column] * value, own);
  return {
    ...rest,
    projectorWeight: { ...weight, data: weight.data.map((value, at) => value * gain[at % gain.length]) },
    projectorBias: { ...bias, data: bias.data.map(shifted) },
  };
}

export function eased(plain: Setup<RoundedStates>, parts: Part[], featureWidth: number): typeof plain {
  const setup = standardised(plain, mainParts(parts)[0].train, featureWidth);
  return {
    ...setup,
    deviations: [...setup.deviations, ...deviationsOf([DEVIATION])],
    async execute(context) {
      const outcome = await setup.execute(context);
      const head = outcome.records['head-1'];
      const records = { ...outcome.records, 'head-1': { ...head, tensors: foldScaling(head.tensors) } };
      return { ...outcome, records };
    },
  };
}
