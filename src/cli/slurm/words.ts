/** Values as a shell and Slurm read them. */

/** As one word of a POSIX shell. */
export const quoted = (text: string) =>
  /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;

/** "1-3,7", as Slurm writes it. */
export function spans(tasks: readonly number[]): string {
  const firsts = tasks.filter((task, at) => tasks[at - 1] !== task - 1);
  const lasts = tasks.filter((task, at) => tasks[at + 1] !== task + 1);
  return firsts.map((first, at) => (first === lasts[at] ? first : `${first}-${lasts[at]}`)).join();
}
