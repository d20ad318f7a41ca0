import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { defined } from '../base/collections.ts';
import { fileError, InputError } from '../base/errors.ts';
import type { InputFile } from '../base/files.ts';
import { Stage, type Job } from '../base/job.ts';
import { boardsOf, fullTitle, runNames, type Board } from '../engine/compare/boards.ts';
import { isOwn, runsToPair } from '../engine/compare/entries.ts';
import { doubtAbout, findingsHash, idApart, isResultFile, readResults } from '../engine/compare/import.ts';
import { named, pairResults, shareTestSet, type Pair } from '../engine/compare/pair.ts';
import { widthChecks } from '../engine/compare/widths.ts';
import { summarise, type Summary } from '../engine/summary.ts';
import { sheetParts, TABLE_FORMATS, type Sheet } from '../report/compare/exports.ts';
import { EXPORT_WIDTH, svgDocument } from '../report/compare/figure.ts';
import { pairSentences, widthVerdict } from '../report/compare/findings.ts';
import { macsFigure, rankingFigure, seriesFigure } from '../report/compare/plots.ts';
import { contendersOf, MOST_ON_RADAR, radarFigure } from '../report/compare/radar.ts';
import { onDisk } from '../store/disk-errors.ts';
import type { CHARTS, FORMATS } from './commands/compare.ts';
import { openFile, openPath } from './files.ts';
import { checkFileWritable, writeOutput } from './output.ts';
import { plain, printText, say, tableLines } from './terminal.ts';

interface CompareFlags {
  format?: (typeof FORMATS)[number];
  chart?: (typeof CHARTS)[number];
  table?: number;
  out?: string;
  json?: boolean;
}

/** Only summaries stay in memory. A result is read again when it is paired. */
interface Found {
  summary: Summary;
  findings: string;
  file: InputFile;
  place: number;
}

async function filesAt(path: string, job: Job): Promise<InputFile[]> {
  if (!onDisk(path, () => statSync(path)).isDirectory()) return [openFile(path)];
  const files = (await openPath(path, job)).files.filter(isResultFile);
  if (files.length === 0) throw fileError(path, 'there is no result.json in this folder or below it.');
  return files.map((file) => ({ ...file, path: join(path, file.path) }));
}

export async function findResults(files: InputFile[], job: Job): Promise<Map<string, Found>> {
  const found = new Map<string, Found>();
  const stage = new Stage(job, 'Reading results', files.length, 'files');
  for (const file of files) {
    for (const [place, result] of (await readResults(file)).entries()) {
      const [findings, holder] = [await findingsHash(result), found.get(result.id)];
      if (holder?.findings === findings) continue;
      const id = holder ? await idApart(result) : result.id;
      found.set(id, { summary: summarise({ ...result, id }), findings, file, place });
      const doubt = doubtAbout(result);
      if (doubt) say(`Note: ${file.path}: ${doubt}`);
    }
    await stage.advance();
  }
  return found;
}

/** The best of a table against each other model in it. Two results alone are paired whatever their tables. */
function pairsFor(board: Board, boards: Board[], found: Map<string, Found>): [string, string][] {
  if (found.size === 2) {
    const [a, b] = [...found.values()].map(({ summary }) => summary);
    return shareTestSet(a, b) && board === boards[0] ? [[a.id, b.id]] : [];
  }
  const [best, ...others] = board.entries.filter(isOwn);
  return others.map((other) => runsToPair(best, other)).map(([a, b]) => [a.id, b.id]);
}

async function testPairs(board: Board, boards: Board[], found: Map<string, Found>, job: Job) {
  let lastRead: { file: InputFile; results: ReturnType<typeof readResults> } | undefined;
  const load = async (id: string) => {
    const { file, place } = defined(found.get(id));
    if (lastRead?.file !== file) lastRead = { file, results: readResults(file) };
    return { ...(await lastRead.results)[place], id };
  };
  const wanted = pairsFor(board, boards, found);
  const names = runNames(boards, board);
  const pairs: Pair[] = [];
  const unpaired = new Set<string>();
  const stage = wanted.length > 0 ? new Stage(job, 'Testing differences', wanted.length, 'steps') : undefined;
  let first: Awaited<ReturnType<typeof load>> | undefined;
  for (const [a, b] of wanted) {
    try {
      if (first?.id !== a) first = await load(a);
      pairs.push(named(await pairResults(first, await load(b), { signal: job.signal }), names));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      unpaired.add(error.message);
    }
    await stage?.advance();
  }
  return { pairs, unpaired: [...unpaired] };
}

function textOf(sheet: Sheet, number: number): string {
  const { title, headings, ranked, unranked, notes } = sheetParts(sheet);
  const table = tableLines([headings, ...ranked, ...unranked]);
  const lines = [`Table ${number}: ${title}`, '', ...table, ...notes.flatMap((note) => ['', note])];
  return `${lines.map(plain).join('\n')}\n`;
}

function svgOf(chart: CompareFlags['chart'], chosen: Board[]): string {
  if (chart === 'radar') {
    const figure = radarFigure(chosen, contendersOf(chosen).slice(0, MOST_ON_RADAR), EXPORT_WIDTH);
    if (!figure) throw new InputError('A radar needs a model with results in three tables.');
    return svgDocument(figure, '');
  }
  if (chosen.length > 1) {
    const list = chosen.map((board, at) => `  ${at + 1}: ${fullTitle(board)}`);
    throw new InputError(['A chart shows one table. Choose it with --table:', ...list].join('\n'));
  }
  const draw = chart === 'macs' ? macsFigure : chart === 'checkpoints' ? seriesFigure : rankingFigure;
  const figure = draw(chosen[0], EXPORT_WIDTH);
  if (!figure) throw new InputError(`This table has too few models for a chart of ${chart}.`);
  return svgDocument(figure, fullTitle(chosen[0]));
}

export async function documentOf(
  found: Map<string, Found>,
  flags: CompareFlags,
  job: Job,
  boards = boardsOf([...found.values()].map(({ summary }) => summary)),
): Promise<string> {
  const { format = 'text', chart, table, json } = flags;
  const chosen = boards.filter((_, at) => table === undefined || table === at + 1);
  if (chosen.length === 0) throw new InputError(`--table must be from 1 to ${boards.length}, not ${table}.`);
  if (chosen.length > 1)
    say(`These results differ in task, data or protocol, so they are ranked in ${chosen.length} tables.`);
  if (format === 'svg') return svgOf(chart, chosen);
  if (format === 'csv') return TABLE_FORMATS.csv.write(chosen.map((board) => ({ board, findings: [] })));

  const tables = [];
  for (const board of chosen)
    tables.push({
      board,
      widths: widthChecks(board, boards),
      ...(await testPairs(board, boards, found, job)),
    });
  if (json) {
    const files = Object.fromEntries([...found].map(([id, { file }]) => [id, file.path]));
    const brief = tables.map(({ board, ...rest }) => ({ ...board, family: undefined, ...rest }));
    return `${JSON.stringify({ formatVersion: 1, tables: brief, files }, null, 2)}\n`;
  }
  const sheets = tables.map(({ board, widths, pairs, unpaired }) => ({
    board,
    findings: [
      ...pairs.map(pairSentences),
      ...(pairs.length > 1 ? [`No p is corrected for there being ${pairs.length} tests.`] : []),
      ...unpaired,
      ...widths.map(widthVerdict),
    ],
  }));
  if (format !== 'text') return TABLE_FORMATS[format].write(sheets);
  return sheets.map((sheet) => textOf(sheet, boards.indexOf(sheet.board) + 1)).join('\n');
}

export async function compare(paths: string[], flags: CompareFlags, job: Job): Promise<void> {
  const { out, chart, format, json } = flags;
  if (chart && (format !== 'svg' || json)) throw new InputError('--chart goes with --format svg.');
  if (out) checkFileWritable(out);
  const files: InputFile[] = [];
  for (const path of paths) files.push(...(await filesAt(path, job)));
  if (out && files.some(({ path }) => resolve(path) === resolve(out)))
    throw fileError(out, 'this is one of the results. Name another file for --out.');

  const text = await documentOf(await findResults(files, job), flags, job);
  if (out) await writeOutput(out, text);
  if (out && !json) say(`Written: ${out}`);
  else printText(text);
}
