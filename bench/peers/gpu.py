"""Times the work of bench/gpu.bench.ts in PyTorch on CUDA: gpu.py WORK_JSON BASE_CONFIG_JSON WARM_UP CALLS

Prints the median seconds of each item, which is a lesson or a batch to extract. Precision is PyTorch's default: fp32,
with TF32 in cuDNN's convolutions and LSTMs. No head has SpecAugment, and clips need no packing.
"""

import json
import sys
from statistics import median
from time import perf_counter

import peft
import torch
import torch.nn.functional as F
from torch import nn
from transformers import Wav2Vec2Config, Wav2Vec2Model

work, config, warm_up, calls = map(json.loads, sys.argv[1:])
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


def base_model():
    return Wav2Vec2Model(Wav2Vec2Config(**config)).eval().requires_grad_(False)


def body_of(head, inputs, width):
    """Its modules, the width that it gives, and its function of [clips, frames, inputs]."""
    if head == "transformer":
        front = nn.Sequential(nn.Conv2d(1, width, 3, 2), nn.ReLU(), nn.Conv2d(width, width, 3), nn.ReLU())
        blocks = [nn.TransformerEncoderLayer(width, 8, 4 * width, batch_first=True, norm_first=True) for _ in range(2)]
        bins, rest = nn.Linear(inputs, 80), nn.Sequential(nn.Linear(37 * width, width), *blocks, nn.LayerNorm(width))
        return [bins, front, rest], width, lambda x: rest(front(bins(x)[:, None]).transpose(1, 2).flatten(2))
    projector = nn.Linear(inputs, width)
    if head == "blstm":
        lstm = nn.LSTM(width, width, 2, batch_first=True, dropout=0.2, bidirectional=True)
        return [projector, lstm], 2 * width, lambda x: lstm(projector(x))[0]
    if head == "x-vector":
        sizes = [(width, 5, 1), (width, 3, 2), (width, 3, 3), (width, 1, 1), (1500, 1, 1)]
        tdnn = nn.Sequential(*(m for n, taps, gap in sizes for m in (nn.Conv1d(width, n, taps, dilation=gap), nn.ReLU())))
        top = nn.Sequential(nn.Linear(3000, width), nn.ReLU(), nn.Linear(width, width), nn.ReLU())
        return [projector, tdnn, top], width, lambda x: top(torch.cat(torch.std_mean(tdnn(projector(x).mT), 2), 1))
    return [projector], width, projector


def lora_states(clips, frames):
    """As in ours, what lies below the first block runs once."""
    model = base_model()
    lowest = model(torch.randn(clips, 320 * frames), output_hidden_states=True).hidden_states[0]
    blocks = peft.inject_adapter_in_model(peft.LoraConfig(r=16, lora_alpha=16, target_modules=r".*_proj"), model.encoder.layers)

    def states():
        layers = [lowest]
        for block in blocks:
            out = block(layers[-1])
            layers.append(out[0] if isinstance(out, tuple) else out)
        return torch.stack(layers)

    return [blocks], states


def training(head, layers, featureWidth, width, outputs, clips, frames, tokens, rate):
    cached = torch.rand(layers, clips, frames, featureWidth) * 2 - 1
    upper, states = lora_states(clips, frames) if head == "lora" else ([], lambda: cached)
    modules, last_width, body = body_of(head, featureWidth, width)
    mix, classifier = nn.Parameter(torch.zeros(layers)), nn.Linear(last_width, outputs)
    learnt = [mix, *(x for x in nn.ModuleList([*upper, *modules, classifier]).parameters() if x.requires_grad)]
    adam, targets = torch.optim.Adam(learnt, rate, fused=True), torch.randint(1, outputs, (clips, tokens))

    def step():
        adam.zero_grad()
        x = body(torch.tensordot(mix.softmax(0), states(), 1))
        if head == "x-vector":
            cosines = F.linear(F.normalize(x), F.normalize(classifier.weight))
            loss = F.cross_entropy(30 * (cosines - 0.4 * F.one_hot(targets[:, 0], outputs)), targets[:, 0])
        else:
            loss = F.ctc_loss(classifier(x).log_softmax(2).transpose(0, 1), targets, [x.shape[1]] * clips, [tokens] * clips)
        loss.backward()
        nn.utils.clip_grad_norm_(learnt, 1)
        adam.step()
        return loss.item()

    return step


def extraction(clips, samples):
    """From samples in the computer's memory to every layer there."""
    model, waves = base_model(), torch.randn(clips, samples, device="cpu")
    return lambda: [layer.cpu() for layer in model(waves.to(DEVICE), output_hidden_states=True).hidden_states]


def seconds_of(item):
    with torch.device(DEVICE):
        call = (training if "head" in item else extraction)(**item)
    seconds = []
    for _ in range(warm_up + calls):
        start = perf_counter()
        call()
        seconds.append(perf_counter() - start)
    return median(seconds[warm_up:])


print(json.dumps([seconds_of(item) for item in work]))
