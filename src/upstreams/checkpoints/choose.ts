import { defined, groupBy } from '../../base/collections.ts';
import { fileError } from '../../base/errors.ts';
import {
  baseName,
  compareText,
  extensionOf,
  folderOf,
  type FileSet,
  type InputFile,
} from '../../base/files.ts';
import { listSome } from '../../base/format.ts';
import { isPlaceholder } from './formats.ts';
import { indexOfShard } from './shards.ts';

/** A file that is named like weights. */
interface Candidate {
  file: InputFile;
  /** The model's folder, to which `onnx/` belongs. */
  folder: string;
  /** What the same weights in another container or precision would share. Empty for transformers' own names. */
  stem: string;
  /** Lower is better. */
  rank: number;
}

/** In order of preference. */
const EXTENSIONS = ['safetensors', 'bin', 'pt', 'pth', 'ckpt', 'onnx'];
const WEIGHTS = new RegExp(`^(.+)\\.(${EXTENSIONS.join('|')})(\\.index(\\.\\w+)?\\.json)?$`);
const SHARD_NUMBER = /-\d+-of-\d+/;
const HALVED = /[._-](fp16|bf16)$/;
const QUANTISED = /[._-](quantized|q?u?int[48]|q[248](f16)?|bnb4)$/;
const STANDARD_STEM = /^(model|pytorch_model|encoder_model)$/;
const STANDARD_EXTENSIONS = ['safetensors', 'bin', 'onnx'];
/** What trainers and exporters leave beside the weights. */
const BYSTANDER =
  /^(optimizer|scheduler|scaler|training_args|rng_state|random_states|adapter[._]|decoder_(with_past_)?model|openvino_|ggml-)/;
const HIDDEN = /(^|\/)(\.|__MACOSX\/)/;

export const isHidden = ({ path }: InputFile) => HIDDEN.test(path);
export const isBystander = ({ path }: InputFile) => BYSTANDER.test(baseName(path).toLowerCase());

export function modelFolderOf(path: string): string {
  return folderOf(path).replace(/(^|\/)onnx$/i, '');
}

function candidateOf(file: InputFile): Candidate[] {
  const match = WEIGHTS.exec(baseName(file.path).toLowerCase());
  if (!match || isHidden(file) || isBystander(file)) return [];
  const [, name, extension, index, variant = ''] = match;
  const whole = name.replace(SHARD_NUMBER, '') + variant.replace('.fp32', '');
  const loss = QUANTISED.test(whole) ? 2 : HALVED.test(whole) ? 1 : 0;
  const stem = whole
    .replace(QUANTISED, '')
    .replace(HALVED, '')
    .replace(/\.fp32$/, '');
  const standard = STANDARD_STEM.test(stem) && STANDARD_EXTENSIONS.includes(extension);
  // As in transformers, a whole file goes before an index. Shards without their index come last.
  const parts = index ? 1 : SHARD_NUMBER.test(name) ? 2 : 0;
  const rank = 100 * loss + 10 * EXTENSIONS.indexOf(extension) + parts;
  return [{ file, folder: modelFolderOf(file.path), stem: standard ? '' : stem, rank }];
}

/** Those nearest the top: a trainer's `checkpoint-500/` does not compete with the weights beside it. */
export function findCandidates(files: readonly InputFile[]): Candidate[] {
  const byDepth = groupBy(files.flatMap(candidateOf), ({ folder }) =>
    folder ? folder.split('/').length : 0,
  );
  return byDepth.get(Math.min(...byDepth.keys())) ?? [];
}

/** The weights file or shard index to open, going by names. Undefined when nothing is named like one. */
export async function chooseWeights({ name, files, chosen }: FileSet): Promise<InputFile | undefined> {
  if (chosen !== undefined && baseName(chosen).toLowerCase() !== 'config.json') {
    const file = files.find(({ path }) => path === chosen);
    if (!file) throw fileError(name, `there is no file ${chosen}.`);
    return indexOfShard(file, files) ?? file;
  }
  const named = findCandidates(
    chosen ? files.filter(({ path }) => path.startsWith(folderOf(chosen))) : files,
  );
  const real: Candidate[] = [];
  for (const candidate of named) if (!(await isPlaceholder(candidate.file))) real.push(candidate);

  const candidates = (real.length ? real : named).sort(
    (a, b) => a.rank - b.rank || compareText(a.file.path, b.file.path),
  );
  const standard = candidates.filter(({ stem }) => stem === '');
  const models = groupBy(standard.length ? standard : candidates, ({ folder, stem }) => `${folder}/${stem}`);
  const weights = theOnly(
    name,
    [...models.values()].map((versions) => defined(versions[0]).file),
  );
  ensureNoPeftAdapter(weights, files);
  return weights;
}

/** transformers would apply it, so the weights alone are not the folder's model. An ONNX export has it built in. */
function ensureNoPeftAdapter(weights: InputFile | undefined, files: readonly InputFile[]): void {
  if (weights && extensionOf(weights.path) === 'onnx') return;
  const adapter = files.find(
    (file) =>
      baseName(file.path) === 'adapter_config.json' &&
      (weights ? folderOf(file.path) === folderOf(weights.path) : !isHidden(file)),
  );
  if (!adapter) return;
  const alone = weights ? ` To evaluate ${weights.path} without it, choose that file.` : '';
  throw fileError(
    adapter.path,
    `this is a PEFT adapter, which is not applied here. Merge it with merge_and_unload(), and save the model to another folder.${alone}`,
  );
}

/** We do not guess between different models. */
export function theOnly(name: string, files: readonly InputFile[]): InputFile | undefined {
  if (files.length < 2) return files[0];
  const paths = files.map(({ path }) => path).sort(compareText);
  throw fileError(name, `it holds several checkpoints: ${listSome(paths, 8)}. Choose one by its path.`);
}
