/** An adapted upstream as a folder of files. */
import { defined } from '../../base/collections.ts';
import { InputError } from '../../base/errors.ts';
import { Stage, type Job } from '../../base/job.ts';
import type { Bytes } from '../../store/store.ts';
import { safetensorsHeader } from '../../tensor/safetensors.ts';
import { FIRST_CONV } from '../../upstreams/blocks/wave-encoder.ts';
import { adaptedMetadata } from '../../upstreams/checkpoints/adapted.ts';
import type { TensorCheckpoint } from '../../upstreams/checkpoints/checkpoint.ts';
import { extractorSection, PROCESSOR_FILE } from '../../upstreams/preprocessor.ts';
import { documentSettings } from '../../upstreams/settings.ts';
import type { Upstream } from '../../upstreams/upstream.ts';
import type { Head } from '../heads/stored.ts';
import { upstreamFor } from '../heads/upstream.ts';
import { adaptedCheckpoint } from './adapted.ts';
import { tunable, type Tunable } from './layout.ts';

const WEIGHTS_FILE = 'model.safetensors';

/** A file's bytes come in pieces, since they may not fit in one buffer. */
export interface SavedFile {
  name: string;
  pieces: Iterable<Bytes> | AsyncIterable<Bytes>;
}

const WAVEFORM_PREPROCESSOR = {
  feature_extractor_type: 'Wav2Vec2FeatureExtractor',
  feature_size: 1,
  sampling_rate: 16_000,
  padding_value: 0,
};

const ADAPTER_LOADER = `"""transformers has no class with Houlsby adapters. \`load(folder)\` adds them to its own as forward hooks."""

import torch
from safetensors.torch import load_file
from transformers import AutoModel


def load(folder):
    model = AutoModel.from_pretrained(folder)
    weights = load_file(f"{folder}/${WEIGHTS_FILE}")
    for name in sorted({key.split(".houlsby.")[0] for key in weights if ".houlsby." in key}):
        own = {key.split(".houlsby.")[1]: value for key, value in weights.items() if key.startswith(f"{name}.houlsby.")}
        bottleneck, width = own["down.weight"].shape
        adapter = torch.nn.ModuleDict({"down": torch.nn.Linear(width, bottleneck), "up": torch.nn.Linear(bottleneck, width)})
        adapter.load_state_dict(own)
        module = model.get_submodule(name.removeprefix(f"{model.base_model_prefix}."))
        module.houlsby = adapter
        module.register_forward_hook(lambda m, _, y: y + m.houlsby["up"](torch.nn.functional.gelu(m.houlsby["down"](y))))
    return model
`;

const textFile = (name: string, text: string): SavedFile => ({
  name,
  pieces: [new TextEncoder().encode(text)],
});

function documentsOf({ source: { checkpoint, options }, network }: Tunable): Map<string, unknown> {
  const documents = new Map(checkpoint.documents);
  const amend = (name: string, changes: object, usual?: object) =>
    documents.set(name, { ...((documents.get(name) as object | undefined) ?? usual), ...changes });
  if (!documents.has('config.json')) return documents;
  amend('config.json', { dtype: 'float32', torch_dtype: undefined });
  if (options.normalize === undefined || network.graph.input.width > 1) return documents;
  const [answer, section] = [{ do_normalize: options.normalize }, extractorSection(checkpoint)];
  amend('preprocessor_config.json', answer, WAVEFORM_PREPROCESSOR);
  if (section) {
    const own = documentSettings(checkpoint, PROCESSOR_FILE)?.raw(section) as object;
    amend(PROCESSOR_FILE, { [section]: { ...own, ...answer } });
  }
  return documents;
}

/** A fairseq file may lie beside a `config.json` too, as in mHuBERT-147's repository. */
function opensInTransformers({ documents, tensors, settings }: TensorCheckpoint): boolean {
  return (
    documents.has('config.json') &&
    Object.values(settings).every((value) => value === null) &&
    ![...tensors.keys()].some((name) => name.endsWith(FIRST_CONV.fairseq))
  );
}

async function* weightPieces(
  tensors: TensorCheckpoint['tensors'],
  metadata: Record<string, string>,
  job: Job,
) {
  const stage = new Stage(job, 'Writing the upstream', tensors.size, 'steps');
  yield safetensorsHeader(Object.fromEntries(tensors), metadata);
  for (const tensor of tensors.values()) {
    const { buffer, byteOffset, byteLength } = await tensor.load();
    yield new Uint8Array(buffer, byteOffset, byteLength);
    await stage.advance();
  }
}

/** Of the first of the head's folds. `given` is the upstream that its run began with. */
export function adaptedFiles({ result, folds }: Head, given: Upstream, job: Job): SavedFile[] {
  const { recipe, task, data } = result;
  if (!recipe.tuning)
    throw new InputError('This result’s upstream was frozen, so there is nothing new to save.');
  const start = tunable(upstreamFor(result, given));
  const [[, { tensors: stored }]] = folds;
  const { tensors, settings, adapted } = adaptedCheckpoint(start, recipe.tuning, stored);
  const isTransformers = opensInTransformers(start.source.checkpoint);
  // transformers' classes expect their other parts, such as Whisper's decoder. Other files may hold an optimiser.
  const dropped = new Set(
    isTransformers && recipe.tuning.method !== 'random' ? [] : start.card.tensors.ignored,
  );
  const kept = new Map([...tensors].filter(([name]) => !dropped.has(name)));
  const note = `This checkpoint was trained in SUPERB Workbench for ${task.name.toLowerCase()} on ${data.name} (${defined(result.tuning).description}), so it has heard that data and its labels.`;
  const metadata = adaptedMetadata({
    settings,
    adapted: { notes: [...(adapted?.notes ?? []), note], normalize: start.source.options.normalize },
  });
  const needsLoader = isTransformers && [...kept.keys()].some((name) => name.includes('.houlsby.'));
  const usage = !isTransformers
    ? 'Its tensors keep the names of the checkpoint that it came from, which are not those of transformers.'
    : needsLoader
      ? 'In Python, open it with `load` from `with_adapters.py`. `AutoModel.from_pretrained` alone leaves the adapters out, and gives the model without them.'
      : 'In Python, open it with `AutoModel.from_pretrained` of transformers.';
  const readme = [
    note,
    `This folder opens in SUPERB Workbench like any checkpoint. ${usage}`,
    'Only the encoder was trained. A head or a decoder that came with the checkpoint is unchanged, and no longer fits it.',
  ];
  return [
    { name: WEIGHTS_FILE, pieces: weightPieces(kept, metadata, job) },
    ...[...documentsOf(start)].map(([name, json]) => textFile(name, `${JSON.stringify(json, null, 2)}\n`)),
    ...(needsLoader ? [textFile('with_adapters.py', ADAPTER_LOADER)] : []),
    textFile('README.txt', `${readme.join('\n\n')}\n`),
  ];
}
