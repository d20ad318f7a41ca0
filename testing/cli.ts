import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { tempFolder } from './files.ts';
import { COMMAND } from './paths.ts';

/** A user's working folder, in which the built command runs with a cache of its own and no way to the Hub. */
export class Shell {
  readonly folder: string;
  readonly env: Record<string, string | undefined>;

  constructor(files: Record<string, Uint8Array | string> = {}) {
    this.folder = tempFolder(files);
    this.env = {
      PATH: process.env.PATH,
      SUPERB_WORKBENCH_CACHE: this.path('cache'),
      HF_ENDPOINT: 'offline:',
    };
  }

  path = (name: string) => join(this.folder, name);
  has = (name: string) => existsSync(this.path(name));
  text = (name: string) => readFileSync(this.path(name), 'utf8');

  /** Arguments are separated by spaces. */
  start(line: string, cwd = this.folder) {
    const child = spawn(process.execPath, [COMMAND, ...line.split(' ').filter(Boolean)], {
      cwd,
      env: this.env,
    });
    onTestFinished(() => void child.kill('SIGKILL'));
    const output = { stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr'] as const) {
      child[stream].setEncoding('utf8').on('data', (text) => (output[stream] += text));
    }
    const ended = once(child, 'close').then(([code]) => ({ code, ...output }));
    const shows = (pattern: RegExp) =>
      expect.poll(() => output.stdout + output.stderr, { timeout: 60_000, interval: 10 }).toMatch(pattern);
    return { child, output, ended, shows };
  }

  async succeeds(line: string, cwd?: string) {
    const outcome = await this.start(line, cwd).ended;
    expect(outcome.code, outcome.stderr).toBe(0);
    return outcome;
  }

  async json(line: string, cwd?: string) {
    return JSON.parse((await this.succeeds(`${line} --json`, cwd)).stdout);
  }

  /** Expects bad input to be reported as such, and gives the message. */
  async refuses(line: string): Promise<string> {
    const { code, stdout, stderr } = await this.start(line).ended;
    expect({ code, stdout }, stderr).toEqual({ code: 2, stdout: '' });
    expect(stderr).not.toMatch(/^\s+at /m);
    return stderr;
  }
}
