/** The degradation curves of one measure: a panel for each family of conditions, which begins with the clean score. */
import { batchesOf, groupBy, sum } from '../../base/collections.ts';
import { conditionName, FAMILIES, type Condition, type Family } from '../../engine/stress/conditions.ts';
import type { Curve } from '../../engine/stress/curve.ts';
import { linearAxis, seriesStyle, type Axis } from '../widgets/chart.ts';
import {
  dot,
  fitted,
  label,
  legend,
  line,
  path,
  STRONG,
  WHISKER,
  widthOfText,
  type Figure,
  type Shape,
} from '../compare/figure.ts';
import { axisLabel, formatScore } from '../format.ts';
import { cautionsOf, conditionsIn, namesOf, pointAt, settingInWords } from './table.ts';

const [LEFT, TOP, ABOVE, PLOT_HEIGHT, BELOW, GAP] = [40, 24, 30, 220, 54, 14];
const LEAST_STEP = 42;
/** Curves stand a little apart at each level, so that their intervals do not hide each other. */
const DODGE = 7;

interface Panel {
  family: Family;
  conditions: Condition[];
}

const tickOf = (condition: Condition) =>
  'level' in condition
    ? String(condition.level).replace('-', '−')
    : condition.kind === 'clean'
      ? 'clean'
      : 'band';

function panelShapes(
  curves: Curve[],
  { family, conditions }: Panel,
  up: Axis,
  left: number,
  width: number,
  top: number,
) {
  const step = width / conditions.length;
  const dodge = Math.min(DODGE, (0.6 * step) / curves.length);
  const y = (value: number) => top + (1 - up.at(value) / 100) * PLOT_HEIGHT;
  const [middle, bottom] = [left + width / 2, top + PLOT_HEIGHT];
  const stride = Math.ceil((widthOfText('clean') - 4) / step);
  const names = namesOf(curves);
  const drawn = curves.flatMap((curve, index): Shape[] => {
    const { colour, dash } = seriesStyle(index);
    const points = conditions.flatMap((condition, at) => {
      const point = pointAt(curve, condition);
      const x = left + step * (at + 0.5) + dodge * (index - (curves.length - 1) / 2);
      return typeof point?.value === 'number' ? { ...point, value: point.value, x } : [];
    });
    if (points.every(({ kind }) => kind === 'clean')) return [];
    return [
      ...points.flatMap(({ x, interval }) =>
        interval ? line(x, y(interval[0]), x, y(interval[1]), { ...WHISKER, stroke: colour }) : [],
      ),
      path(
        points.map(({ x, value }) => [x, y(value)]),
        { stroke: colour, 'stroke-width': 2, 'stroke-dasharray': dash },
      ),
      ...points.map((point) =>
        dot(point.x, y(point.value), colour, {
          hollow: point.kind === 'clean',
          tip: `${names[index]}. ${conditionName(point)}: ${formatScore(point.value, curve.measure.unit)}`,
        }),
      ),
    ];
  });
  return [
    label(middle, top - 16, FAMILIES[family].name, 'middle', { ...STRONG, 'font-weight': 600 }),
    ...up.ticks.map((tick) => line(left, y(tick), left + width, y(tick))),
    ...conditions.flatMap((one, at) =>
      at % stride ? [] : label(left + step * (at + 0.5), bottom + 16, tickOf(one), 'middle'),
    ),
    label(middle, bottom + 34, FAMILIES[family].axis, 'middle'),
    ...drawn,
  ];
}

/** Undefined until there is more than the clean score. */
export function curvesFigure(curves: Curve[], width: number): Figure | undefined {
  const degraded = conditionsIn(curves).filter(({ kind }) => kind !== 'clean');
  const panels = [...groupBy(degraded, ({ kind }) => kind as Family)].map(([family, own]): Panel => ({
    family,
    conditions: [{ kind: 'clean' }, ...own],
  }));
  if (panels.length === 0) return undefined;
  const [{ measure }] = curves;
  const up = linearAxis(
    curves.flatMap(({ points }) =>
      points.flatMap(({ value, interval = [] }) => [value ?? [], interval].flat()),
    ),
  );
  const stepsOf = ({ conditions }: Panel) => conditions.length;
  const rows = batchesOf(panels, stepsOf, (width - LEFT) / LEAST_STEP);
  const rowHeight = ABOVE + PLOT_HEIGHT + BELOW;
  const shapes = rows.flatMap((row, at) => {
    const top = TOP + at * rowHeight + ABOVE;
    const step = (width - LEFT - GAP * (row.length - 1)) / sum(row.map(stepsOf));
    return [
      ...up.ticks.map((tick) =>
        label(LEFT - 8, top + (1 - up.at(tick) / 100) * PLOT_HEIGHT, String(tick), 'end'),
      ),
      ...row.flatMap((panel, place) => {
        const left = LEFT + GAP * place + step * sum(row.slice(0, place).map(stepsOf));
        return panelShapes(curves, panel, up, left, step * stepsOf(panel), top);
      }),
    ];
  });
  const keys = legend(
    namesOf(curves).map((name, at) => ({ name, ...seriesStyle(at) })),
    width,
    TOP + rows.length * rowHeight,
  );
  return {
    title: `${measure.name} under stress`,
    about: 'A band is a 95% interval. Levels are spaced evenly.',
    width,
    height: keys.bottom,
    shapes: [label(0, 8, fitted(axisLabel(measure), width)), ...shapes, ...keys.shapes],
  };
}

/** For the heading of an exported chart, which must stand alone. */
export function figureSubject(curves: Curve[]): string {
  return [...new Set(curves.map((curve) => `${settingInWords(curve)}.`)), ...cautionsOf(curves)].join(' ');
}
