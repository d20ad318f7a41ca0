import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'vite';
import { LICENCES_FILE } from '../../src/base/hosting.ts';

const ROOT = join(import.meta.dirname, '../..');
const RULE = `\n\n${'='.repeat(80)}\n`;

/** The texts in `licences` that a package needs beside its own, for code that it has compiled or copied in. */
const FURTHER: Partial<Record<string, string[]>> = {
  '@audio/decode-aac': ['faad2', 'GPL-2.0', 'Apache-2.0'],
  '@audio/decode-mp3': ['mpg123', 'LGPL-2.1', 'wasm-audio-decoders'],
  '@audio/decode-vorbis': ['libvorbis', 'codec-parser', 'LGPL-3.0', 'GPL-3.0', 'wasm-audio-decoders'],
  '@huggingface/transformers': ['transformers.js', 'onnxruntime'],
  'onnxruntime-common': ['onnxruntime'],
  'onnxruntime-web': ['onnxruntime', 'onnxruntime-third-parties'],
};

const read = (...parts: string[]) => readFileSync(join(...parts), 'utf8').trim();
const kept = (name: string) => read(ROOT, 'licences', `${name}.txt`);

interface Manifest {
  name: string;
  version: string;
  license: string;
  author?: string | { name: string };
}

function describe(folder: string) {
  const { name, version, license, author }: Manifest = JSON.parse(read(folder, 'package.json'));
  const further = FURTHER[name] ?? [];
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice|copying)/i.test(file))
    .map((file) => read(folder, file));
  if (further.length > 0) texts.push(`See also, below: ${further.join(', ')}.`);
  if (texts.length === 0) {
    if (license !== 'MIT' || !author) throw new Error(`${name} has no licence text. Add one to licences/.`);
    texts.push(
      `By ${typeof author === 'string' ? author : author.name}, on the MIT terms that are given above.`,
    );
  }
  return { further, text: [`${name} ${version} (${license})`, ...texts].join('\n\n') };
}

/** `write` adds the notices of all that was bundled. Workers are bundled apart, so each needs `collect`. */
export function licences(): { collect: () => Plugin; write: Plugin } {
  const folders = new Set<string>();
  const collect = (): Plugin => ({
    name: 'collect-licences',
    renderChunk(_, { moduleIds }) {
      for (const id of moduleIds) {
        const [folder] = /^[^\0].*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(id.replaceAll('\\', '/')) ?? [];
        if (folder) folders.add(folder);
      }
    },
  });
  const write: Plugin = {
    ...collect(),
    writeBundle({ dir = '' }) {
      const packages = [...folders].sort().map(describe);
      const further = new Set(packages.flatMap((described) => described.further));
      const sections = [
        `${kept('preface')}\n\n${read(ROOT, 'LICENSE')}`,
        ...packages.map(({ text }) => text),
        ...['whisper', ...further].map((name) => `${name}\n\n${kept(name)}`),
      ];
      writeFileSync(join(dir, LICENCES_FILE), `${sections.join(RULE)}\n`);
    },
  };
  return { collect, write };
}
