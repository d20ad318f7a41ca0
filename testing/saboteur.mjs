/**
 * Preloaded into the built command. `FAULT` is `{ path, count, action }`: the action comes just before the `count`th file
 * whose path matches is renamed into place. It is a signal's name, `fill` the disk, or `[from, to]` to copy a file over another.
 */
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

const { path, count, action } = JSON.parse(process.env.FAULT);
let left = count;
let isFull = false;

function before(target) {
  if (new RegExp(path).test(target.replaceAll('\\', '/')) && --left === 0) {
    if (action === 'fill') isFull = true;
    else if (typeof action === 'string') process.kill(process.pid, action);
    else {
      const { atime, mtime } = fs.statSync(action[1]);
      fs.copyFileSync(...action);
      fs.utimesSync(action[1], atime, mtime);
    }
  }
  if (isFull)
    throw Object.assign(new Error('no space left on device'), { code: 'ENOSPC', syscall: 'rename' });
}

const [{ renameSync }, { rename }] = [fs, fs.promises];
fs.renameSync = (from, to) => (before(to), renameSync(from, to));
fs.promises.rename = async (from, to) => (before(to), rename(from, to));
syncBuiltinESMExports();

// A clock that races makes training save every few steps, the same way on any machine.
let now = 0;
performance.now = () => (now += 1000);
