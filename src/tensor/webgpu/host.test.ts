import { expect, test, vi } from 'vitest';
import { findGpu } from './host.ts';

test('a GPU is found though the first request gives none, and no GPU is an answer too', async () => {
  const adapter = { info: { isFallbackAdapter: false, vendor: 'nvidia', architecture: '', description: '' } };
  const requestAdapter = vi.fn().mockResolvedValueOnce(null).mockResolvedValueOnce(adapter);
  const gpu = { requestAdapter } as unknown as GPU;
  expect(await findGpu(gpu)).toEqual({ adapter, name: 'nvidia', software: false });
  requestAdapter.mockResolvedValue(null);
  expect(await findGpu(gpu)).toBeUndefined();
});
