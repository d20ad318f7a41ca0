import { existsSync } from 'node:fs';
import { fileError } from '../../base/errors.ts';
import { readResults } from '../../engine/compare/import.ts';
import { isInstructionResult, OUTCOMES } from '../../engine/instructions/details.ts';
import { forgetLeaderboard, keepLeaderboard, keptLeaderboard } from '../../engine/instructions/library.ts';
import { findRows } from '../../engine/instructions/rows.ts';
import {
  bySystem,
  phaseOneAverages,
  publishedFor,
  relativeScores,
  storedStandings,
  type TaskStanding,
} from '../../engine/instructions/standings.ts';
import { loadAnyResult } from '../../engine/results.ts';
import { standingTables } from '../../report/instructions/tables.ts';
import { FolderStore } from '../../store/folder.ts';
import { describeLeaderboard, readLeaderboard, type Leaderboard } from '../../tasks/dynamic/leaderboard.ts';
import { openFile } from '../files.ts';
import { print, printFacts, printJson, printTable } from '../terminal.ts';
import type { Flags } from './tasks.ts';

export function standingsJson(standings: TaskStanding[], board?: Leaderboard) {
  return {
    system: standings[0].system,
    tasks: standings.map((standing) => ({
      ...standing,
      outcomes: Object.fromEntries(standing.outcomes),
      published: publishedFor(standing, board)?.scores,
    })),
    phase1: phaseOneAverages(standings),
    phase2: { publishedModels: board?.models ?? [], ...relativeScores(standings, board) },
  };
}

export function printStandings(standings: TaskStanding[], board?: Leaderboard): void {
  for (const { title, about, columns, rows } of standingTables(standings, board)) {
    print(`${title}. ${about}`);
    printTable([columns, ...rows.map(({ cells }) => cells)]);
    print('');
  }
}

export async function standingsCommand({ cache, json }: Flags): Promise<void> {
  const store = new FolderStore(cache);
  const board = await keptLeaderboard(store);
  const systems = bySystem(await storedStandings(store));
  if (json) return printJson({ systems: systems.map((own) => standingsJson(own, board)) });
  if (systems.length === 0) print(`No instruction result is kept in ${cache}.`);
  for (const own of systems) printStandings(own, board);
}

export async function leaderboardCommand(file: string | undefined, flags: Flags & { forget?: boolean }) {
  const store = new FolderStore(flags.cache);
  if (file !== undefined) await keepLeaderboard(store, await readLeaderboard(openFile(file)));
  else if (flags.forget) await forgetLeaderboard(store);
  const board = await keptLeaderboard(store);
  if (flags.json) printJson({ leaderboard: board ?? null });
  else print(board ? describeLeaderboard(board) : 'No leaderboard is kept.');
}

export async function repliesCommand(named: string, flags: Flags & { outcome?: string; find?: string }) {
  const result = existsSync(named)
    ? (await readResults(openFile(named)))[0]
    : await loadAnyResult(new FolderStore(flags.cache), named);
  if (!result) throw fileError(named, 'there is no such file, nor a kept result with this id.');
  if (!isInstructionResult(result)) throw fileError(named, 'this is not the result of an instruction task.');
  const rows = findRows(result, flags.outcome, flags.find);
  if (flags.json) return printJson({ rows });
  const oneLine = (text?: string) => text?.replace(/\s*\n\s*/g, ' ');
  for (const row of rows) {
    printFacts([
      ['Row', `${row.id}: ${OUTCOMES[row.outcome]}`],
      ['Instruction', oneLine([...(row.texts ?? []), row.instruction].join(' '))],
      ['Heard', oneLine(row.transcripts?.join(' | '))],
      ['Label', oneLine(row.label)],
      ['Reply', oneLine(row.reply)],
      ['Judge', oneLine(row.judgeReply)],
      ['Cause', row.message],
    ]);
    print('');
  }
}
