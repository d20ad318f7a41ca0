/** Compiles the AssemblyScript kernels into TypeScript modules: their builds, and their types. */
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import asc from 'assemblyscript/asc';
import { MAX_PAGES } from '../src/tensor/wasm/memory.ts';

const folder = join(import.meta.dirname, '../src/tensor/wasm');

/** Decorators on functions are not TypeScript, so the sources keep them in comments for the formatter and linter. */
function readSource(name: string, base: string): string | null {
  const path = resolve(base, name);
  return existsSync(path) ? readFileSync(path, 'utf8').replaceAll('// @inline', '@inline') : null;
}

async function compile(entry: string, ...flags: string[]) {
  const files = new Map<string, string | Uint8Array>();
  const { error, stderr } = await asc.main(
    [
      ...[`kernels/${entry}.ts`, '--baseDir', folder, '--outFile', 'kernels.wasm', '--bindings', 'raw'],
      ...['-O3', '--noAssert', '--debug', '--runtime', 'stub', '--use', 'abort='],
      ...['--importMemory', '--noExportMemory', ...flags],
    ],
    { readFile: readSource, writeFile: (name, content) => void files.set(name, content) },
  );
  if (error) throw new Error(stderr.toString());
  return {
    base64: Buffer.from(files.get('kernels.wasm') ?? '').toString('base64'),
    declarations: String(files.get('kernels.d.ts')),
  };
}

const compileCore = (features: string, stripRows: number) =>
  compile(
    'index',
    ...['--enable', features, '--use', `STRIP_ROWS=${stripRows}`],
    ...['--sharedMemory', '--maximumMemory', String(MAX_PAGES)],
  );

function write(
  name: string,
  type: string,
  builds: Record<string, Awaited<ReturnType<typeof compile>>>,
): void {
  const [{ declarations }] = Object.values(builds);
  const functions = [...declarations.matchAll(/export function (.*)/g)].map((match) => match[1]);
  const constants = [...declarations.matchAll(/export const (\w+)/g)].map(
    (match) => `${match[1]}: { value: number };`,
  );
  const target = join(folder, `generated/${name}.ts`);
  mkdirSync(join(folder, 'generated'), { recursive: true });
  writeFileSync(
    `${target}.part`,
    `// Written by scripts/build-kernels.ts.
export interface ${type} {
  ${[...functions, ...constants].join('\n  ')}
}
${Object.entries(builds)
  .map(([build, { base64 }]) => `export const ${build} = '${base64}';\n`)
  .join('')}`,
  );
  renameSync(`${target}.part`, target);
}

write('kernels', 'KernelExports', {
  standard: await compileCore('simd,threads', 4),
  fused: await compileCore('simd,threads,relaxed-simd', 4),
  tall: await compileCore('simd,threads,relaxed-simd', 6),
});
write('double-fft', 'DoubleFftExports', { doubleFft: await compile('double-fft', '--enable', 'simd') });
