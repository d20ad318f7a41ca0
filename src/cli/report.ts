import { render } from 'svelte/server';
import type { CodecResult } from '../engine/codec/details.ts';
import type { Standing } from '../engine/suite/standings.ts';
import type { ProbeSummary } from '../engine/summary.ts';
import { isSystemResult, type AnyResult } from '../engine/system-result.ts';
import Overview from '../report/codec/Overview.svelte';
import { codecsDocument, reportDocument, standingsDocument } from '../report/document.ts';
import Report from '../report/Report.svelte';
import Standings from '../report/standings/Standings.svelte';
import SystemReport from '../report/SystemReport.svelte';

/** Svelte's comments only guide hydration, and double the size of a large table. User text has no raw "<". */
const withoutComments = ({ body }: { body: string }) => body.replace(/<!--.*?-->/g, '');

export function renderReport(result: AnyResult): string {
  const rendered = isSystemResult(result)
    ? render(SystemReport, { props: { result } })
    : render(Report, { props: { result } });
  return reportDocument(result, withoutComments(rendered));
}

export function renderStandings(standings: Standing[], hrefOf?: (result: ProbeSummary) => string): string {
  return standingsDocument(withoutComments(render(Standings, { props: { standings, hrefOf } })));
}

export function renderCodecs(results: CodecResult[], hrefOf: (result: CodecResult) => string): string {
  return codecsDocument(withoutComments(render(Overview, { props: { results, hrefOf } })));
}
