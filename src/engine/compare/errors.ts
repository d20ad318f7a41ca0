/** A result's cases, worst first, to filter and to page through; alone, or beside another result's. */
import { groupBy } from '../../base/collections.ts';
import { naturalOrder } from '../../base/files.ts';
import type { AnyResult } from '../system-result.ts';
import { casesOf, type Case, type CaseKind } from './cases.ts';
import { pairCases } from './pair.ts';

const PAGE_ROWS = 25;
/** Of classes, and of speakers. The search finds any other. */
const MOST_CHOICES = 500;

export interface ErrorRow {
  own: Case;
  other?: Case;
}

const isWrong = ({ own }: ErrorRow) => own.cost > 0;
const gapOf = ({ own, other = own }: ErrorRow) => own.cost - other.cost;

const SELECTIONS = {
  wrong: isWrong,
  right: (row) => !isWrong(row),
  disagree: (row) =>
    gapOf(row) !== 0 || row.own.predicted.some((answer, slot) => answer !== row.other?.predicted[slot]),
  worse: (row) => gapOf(row) > 0,
  better: (row) => gapOf(row) < 0,
  both: (row) => isWrong(row) && Number(row.other?.cost) > 0,
  all: () => true,
} satisfies Record<string, (row: ErrorRow) => boolean>;

export type Selection = keyof typeof SELECTIONS;

export interface ErrorFilter {
  /** Anything else stands for the first that is offered. */
  show?: string;
  label?: string;
  speaker?: string;
  /** Sought in ids, speakers and answers, in either case. */
  text?: string;
  /** From 1. */
  page?: number;
}

/** A class or a speaker, with how many of its cases are in the first selection. */
export interface Choice {
  name: string;
  selected: number;
  cases: number;
}

export interface ErrorPage {
  show: Selection;
  /** Under the other filters. */
  counts: [Selection, number][];
  page: number;
  pages: number;
  rows: ErrorRow[];
}

export class ErrorList {
  readonly kind: CaseKind;
  private readonly rows: ErrorRow[];
  private readonly selections: Selection[];
  private texts?: string[];

  constructor(result: AnyResult, against?: AnyResult) {
    const paired = against && pairCases(result, against);
    const { cases, noun, graded, hasClasses, tokens, measure } = paired?.first ?? casesOf(result);
    this.kind = { noun, graded, hasClasses, tokens, measure };
    this.rows = cases
      .map((own, at) => ({ own, other: paired?.second.cases[paired.places[at]] }))
      .sort(
        (a, b) =>
          Math.abs(gapOf(b)) - Math.abs(gapOf(a)) ||
          b.own.cost - a.own.cost ||
          (b.own.severity ?? 0) - (a.own.severity ?? 0),
      );
    const offered: Selection[] = paired
      ? ['disagree', 'worse', 'better', 'both', 'all']
      : ['wrong', 'right', 'all'];
    this.selections = offered.filter((one) => !graded || !['wrong', 'right', 'both'].includes(one));
  }

  /** Those with the most cases in the first selection come first. */
  choices(): { labels: Choice[]; speakers: Choice[] } {
    const selects = SELECTIONS[this.selections[0]];
    const choicesOf = (namesOf: (one: Case) => (string | undefined)[]) => {
      const named = this.rows.flatMap((row) => namesOf(row.own).map((name) => ({ name, row })));
      return [...groupBy(named, ({ name }) => name)]
        .flatMap(([name, own]) =>
          name ? { name, selected: own.filter(({ row }) => selects(row)).length, cases: own.length } : [],
        )
        .sort((a, b) => b.selected - a.selected || naturalOrder(a.name, b.name))
        .slice(0, MOST_CHOICES);
    };
    return {
      labels: this.kind.hasClasses ? choicesOf(({ expected }) => [...new Set(expected)]) : [],
      speakers: choicesOf(({ speaker }) => [speaker]),
    };
  }

  page(filter: ErrorFilter): ErrorPage {
    const { show, rows, matching } = this.select(filter);
    const pages = Math.max(1, Math.ceil(rows.length / PAGE_ROWS));
    const page = Math.max(1, Math.min(pages, Math.floor(filter.page ?? 1) || 1));
    return {
      show,
      counts: this.selections.map((one) => [one, matching.filter(SELECTIONS[one]).length]),
      page,
      pages,
      rows: rows.slice((page - 1) * PAGE_ROWS, page * PAGE_ROWS),
    };
  }

  /** Every page's rows. */
  select({ show: asked, label, speaker, text }: ErrorFilter) {
    const sought = text?.trim().toLowerCase();
    const matching = this.rows.filter(
      ({ own }, at) =>
        (!label || own.expected.includes(label)) &&
        (!speaker || own.speaker === speaker) &&
        (!sought || this.textOf(at).includes(sought)),
    );
    const show = this.selections.find((one) => one === asked) ?? this.selections[0];
    return { show, matching, rows: matching.filter(SELECTIONS[show]) };
  }

  private textOf(row: number): string {
    this.texts ??= this.rows.map(({ own, other }) =>
      `${own.id}\n${own.speaker ?? ''}\n${own.expected}\n${own.predicted}\n${other?.predicted ?? ''}`.toLowerCase(),
    );
    return this.texts[row];
  }
}
