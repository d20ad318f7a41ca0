import { formatBytes, formatCount, formatDuration } from '../base/format.ts';
import type { Progress } from '../base/job.ts';
import type { Fact } from '../report/facts.ts';
import type { Grid } from '../report/scoring/format.ts';

const LOG_EVERY_MS = 10_000;
const BAR_CELLS = 20;
const ERASE_LINE = '\r\x1b[K';
/** Control characters, and those that reorder the text around them. */
const UNSAFE = /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

const { stdout, stderr } = process;
const redraws = stderr.isTTY && process.env.TERM !== 'dumb';
let barShown = false;
let logged = { stage: '', at: 0 };

/** Names come from users' files, and a terminal would obey the escape sequences in them. */
export function plain(text: string): string {
  return text.replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

function write(stream: NodeJS.WriteStream, lines: readonly string[]): void {
  endProgress();
  stream.write(lines.map((line) => `${plain(line)}\n`).join(''));
}

/** What is going on: standard error. */
export function say(...lines: string[]): void {
  write(stderr, lines);
}

/** The command's answer: standard output. */
export function print(...lines: string[]): void {
  write(stdout, lines);
}

/** As {@link print}, for any number of lines. */
export function printText(text: string): void {
  write(stdout, text.trimEnd().split('\n'));
}

/** What `plain` escapes can only be inside a string, where its escapes mean the same in JSON. */
export function printJson(document: unknown): void {
  printText(JSON.stringify(document, null, 2));
}

export function tableLines(rows: readonly (readonly string[])[]): string[] {
  const width = (column: number) => rows.reduce((most, row) => Math.max(most, row[column].length), 0);
  const widths = rows.at(0)?.map((_, column) => width(column)) ?? [];
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column]))
      .join('  ')
      .trimEnd(),
  );
}

export function printTable(rows: readonly (readonly string[])[]): void {
  write(stdout, tableLines(rows));
}

export function printGrid({ columns, rows }: Grid): void {
  printTable([
    columns,
    ...rows.map(({ cells: [first, ...rest], tag }) => [tag ? `${first} (${tag})` : first, ...rest]),
  ]);
}

export function printFacts(facts: readonly Fact[]): void {
  printTable(facts.flatMap(([label, value]) => (value ? [[label, value]] : [])));
}

/** One line that is redrawn on a terminal; in a log, a line for each stage and one every ten seconds. */
export function showProgress(progress: Progress): void {
  const { stage, done, total, unit, secondsLeft } = progress;
  const amount =
    unit === 'bytes'
      ? `${formatBytes(done)} of ${formatBytes(total)}`
      : `${formatCount(done)} of ${formatCount(total)} ${unit}`;
  const left = secondsLeft === undefined || done >= total ? '' : `, ${formatDuration(secondsLeft)} left`;
  if (redraws) {
    const columns = (stderr.columns || 80) - 1;
    const bar = '━'.repeat(Math.min(1, done / (total || 1)) * BAR_CELLS).padEnd(BAR_CELLS, '·');
    const full = plain(`${stage} ${bar} ${amount}${left}`);
    stderr.write(
      ERASE_LINE + (full.length <= columns ? full : plain(`${stage}: ${amount}${left}`).slice(0, columns)),
    );
    barShown = true;
  } else if (stage !== logged.stage || performance.now() - logged.at >= LOG_EVERY_MS) {
    logged = { stage, at: performance.now() };
    say(`${stage}: ${amount}${left}`);
  }
}

export function endProgress(): void {
  if (barShown) stderr.write(ERASE_LINE);
  barShown = false;
}
