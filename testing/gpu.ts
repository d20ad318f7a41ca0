import { existsSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { nodeGpuHost } from '../src/cli/gpu.ts';

const DRIVER = 'vk_swiftshader_icd.json';

/** Chromium's software Vulkan driver: beside the program, or in the library folder where `chromium` is a script. */
function findSwiftShader(): string | undefined {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)))
    .filter(existsSync)
    .map((program) => dirname(realpathSync(program)))
    .flatMap((folder) => [join(folder, DRIVER), join(folder, '../lib/chromium', DRIVER)])
    .find(existsSync);
}

// Set VK_ICD_FILENAMES to test on another driver, such as a real GPU's.
const driver = process.env.VK_ICD_FILENAMES ?? findSwiftShader();
if (driver) process.env.VK_ICD_FILENAMES = driver;

export const gpuHost = nodeGpuHost();
const found = await gpuHost.find();
/** Tests that need WebGPU are skipped without it. */
export const hasWebGpu = found !== undefined;
export const hasRealGpu = found?.software === false;
