import { afterEach, describe, expect, test, vi } from 'vitest';
import { gpuHost, hasWebGpu } from '../../../testing/gpu.ts';
import { range } from '../../base/collections.ts';
import { InputError } from '../../base/errors.ts';
import { Core, Scope } from '../core/core.ts';
import { gemm, plain } from '../core/gemm.ts';
import { combine } from '../core/pointwise.ts';
import type { GpuBackend } from './backend.ts';
import { DeviceLost } from './host.ts';

test('having no GPU is put in words', async () => {
  await expect(Core.createOnGpu({ find: async () => undefined })).rejects.toThrow(InputError);
});

describe.skipIf(!hasWebGpu)('a core on WebGPU', () => {
  const opened: Core[] = [];
  afterEach(() => opened.splice(0).forEach((core) => core.dispose()));

  async function open() {
    const core = await Core.createOnGpu(gpuHost);
    opened.push(core);
    const scope = new Scope(core);
    return {
      core,
      device: (core.backend as GpuBackend).device,
      empty: (size: number) => core.within(scope, () => core.empty(1, size)),
      row: (...values: number[]) => core.within(scope, () => core.from(Float32Array.from(values))),
    };
  }

  test('keeps small and large writes, kernels and fetches in order, across many submissions', async () => {
    const { row, empty } = await open();
    const [total, large] = [row(0), empty(20_000)];
    const values = new Float32Array(large.size);
    const seen = range(1500).flatMap((turn) => {
      values[0] = turn;
      large.write(turn % 700 === 0 ? values : values.subarray(0, 1));
      combine(total, 'add', total, large.view(0, 1, 1));
      return turn % 500 === 499 ? [total.fetch()] : [];
    });
    expect((await Promise.all(seen)).map(([sum]) => sum)).toEqual([124_750, 499_500, 1_124_250]);
  });

  test('keeps its values and queued work when the heap grows', async () => {
    const { row, empty } = await open();
    const x = row(1, 2);
    for (const size of [5e6, 9e6]) {
      combine(x, 'add', x, x);
      const last = empty(size).view(size - 2, 1, 2);
      combine(x, 'times', x, combine(last, 'add', x, x));
    }
    expect([...(await x.fetch())]).toEqual([512, 8192]);
  });

  test('keeps uploads in order when they outnumber the buffers that they pass through', async () => {
    const { row, empty } = await open();
    const [total, large] = [row(0), empty(20_000)];
    for (const turn of range(40))
      combine(total, 'add', total, large.write(new Float32Array(large.size).fill(turn)).view(0, 1, 1));
    expect([...(await total.fetch())]).toEqual([780]);
  });

  test('covers more values than one dispatch can', async () => {
    const { core, empty } = await open();
    const x = empty(9e6).write(new Float32Array(9e6).fill(1));
    core.run('clear', 1, x.address, x.size - 1);
    expect((await x.fetch()).findIndex((value) => value !== 0)).toBe(x.size - 1);
  });

  test('refuses to outgrow the adapter in words, and carries on', async () => {
    const { core, row, empty } = await open();
    const x = row(3);
    expect(() => empty(core.capacityBytes / 4)).toThrow(
      /needs .*B of GPU memory, and this GPU gives at most/,
    );
    expect([...(await combine(x, 'add', x, x).fetch())]).toEqual([6]);
  });

  test('a device that has no memory to spare is not taken for a lost one', async () => {
    const { core, device, empty } = await open();
    const pop = device.popErrorScope.bind(device);
    const refuse = () => pop().then(() => ({ message: 'Out of memory' }) as GPUError);
    vi.spyOn(device, 'popErrorScope').mockImplementationOnce(refuse);
    empty(5e6);
    await expect(core.finished()).rejects.toThrow(InputError);
  });

  test('computes at addresses above 2^31', async ({ skip }) => {
    const { core, row, empty } = await open();
    skip(core.capacityBytes < 2 ** 31 + 2 ** 24, 'The adapter has no buffer that large.');
    empty(2 ** 29);
    const [a, out] = [row(1, 2, 3, 4).view(0, 2, 2), empty(4).view(0, 2, 2)];
    expect(a.address).toBeGreaterThan(2 ** 31);
    expect([...(await gemm(out, plain(a), plain(a)).fetch())]).toEqual([7, 10, 15, 22]);
  });

  test('rejects with DeviceLost once the device is gone, and a new core works', async () => {
    const { core, device, row } = await open();
    const x = row(1);
    const pending = x.fetch();
    device.destroy();
    await expect(pending).rejects.toThrow(DeviceLost);
    await expect(combine(x, 'add', x, row(2)).fetch()).rejects.toThrow(DeviceLost);
    await expect(core.finished()).rejects.toThrow(DeviceLost);
    expect([...(await (await open()).row(5).fetch())]).toEqual([5]);
  });

  test('notices a loss when nothing is queued', async () => {
    const { core, device } = await open();
    device.destroy();
    await expect(core.finished()).rejects.toThrow(DeviceLost);
  });

  test('gives no values after the device has reported an error', async () => {
    const { device, row } = await open();
    device.createBuffer({ size: 4, usage: 0 });
    await expect(row(1).fetch()).rejects.toThrow(DeviceLost);
  });

  test('names a kernel that has no WGSL', async () => {
    const { core } = await open();
    expect(() => core.run('takeNext', 1, 0, 0, 0, 0)).toThrow('takeNext has no WGSL');
  });
});
