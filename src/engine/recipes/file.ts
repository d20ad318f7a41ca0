/** The static checks: from a recipe file's text to its runs. */
import { groupBy, product, sum } from '../../base/collections.ts';
import { InputError, messageOf } from '../../base/errors.ts';
import { formatBytes, formatCount } from '../../base/format.ts';
import { parseRecipe, recipeSchema, refuseNewer, type Recipe } from '../recipe.ts';
import { distinctFaults, isFields, shapeFaults, type Fault } from './faults.ts';
import { fitFaults } from './fit.ts';
import {
  cellSchema,
  LARGEST_RECIPE_BYTES,
  MEANS_OF_RUNNING,
  MOST_CELLS,
  NESTED_FIELDS,
  SHARED_FIELDS,
  VARIABLE_FIELDS,
} from './schema.ts';
import { suggestion } from './suggest.ts';

type Fields = Record<string, unknown>;

export interface Cell {
  /** What the grid sets for it, by field. */
  choices: Fields;
  recipe: Recipe;
}

/** With any fault, there are no cells. */
export interface Checked {
  cells: Cell[];
  faults: Fault[];
  isGrid: boolean;
}

const refused = (faults: Fault[]): Checked => ({
  cells: [],
  faults: distinctFaults(faults),
  isGrid: false,
});

function axisFault(field: string, values: unknown): string | undefined {
  if (SHARED_FIELDS.includes(field))
    return 'cannot vary: the runs of a grid share their data and their step budget.';
  if (isFields(values) && (field === 'tuning' || field === 'options'))
    return `must be a list. To vary one part of it, name that with a dot, as in "${field}.${Object.keys(values).at(0) ?? 'name'}".`;
  if (!VARIABLE_FIELDS.includes(field))
    return `there is no such field.${suggestion(field, [...VARIABLE_FIELDS, ...SHARED_FIELDS]) ?? ''}`;
  return Array.isArray(values) && values.length > 0 ? undefined : 'must be a list of the values to try.';
}

function gridFaults(grids: unknown[]): Fault[] {
  if (grids.length === 0 || !grids.every(isFields))
    return [
      {
        field: 'grid',
        message: 'must be fields with lists of values, such as {"seed": [1, 2]}, or a list of those.',
      },
    ];
  const faults = grids
    .flatMap(Object.entries)
    .slice(0, MOST_CELLS * VARIABLE_FIELDS.length)
    .flatMap(([field, values]) => {
      const message = axisFault(field, values);
      return message ? { field: `grid.${field}`, message } : [];
    });
  if (faults.length > 0) return faults;
  const size = sum(
    grids.map((grid) => product(Object.values(grid).map((values) => (values as unknown[]).length))),
  );
  return size > MOST_CELLS
    ? [{ field: 'grid', message: `it has ${formatCount(size)} runs, and the limit is ${MOST_CELLS}.` }]
    : [];
}

/** The last field changes fastest. */
function combinations(grid: Record<string, unknown[]>): Fields[] {
  return Object.entries(grid).reduce<Fields[]>(
    (all, [field, values]) => all.flatMap((some) => values.map((value) => ({ ...some, [field]: value }))),
    [{}],
  );
}

function withField(fields: Fields, [name, inner]: string[], value: unknown): Fields {
  const { [name]: earlier, ...rest } = fields;
  if (inner === undefined) return value === null ? rest : { ...rest, [name]: value };
  if (!isFields(earlier) && value === null) return fields;
  return { ...rest, [name]: withField(isFields(earlier) ? earlier : {}, [inner], value) };
}

/** Whole fields first, so that `tuning.rank` amends whichever `tuning` was chosen. */
function withChoices(base: Fields, choices: Fields): Fields {
  return Object.entries(choices)
    .map(([field, value]) => ({ path: field.split('.'), value }))
    .sort((a, b) => a.path.length - b.path.length)
    .reduce((fields, { path, value }) => withField(fields, path, value), base);
}

/** A fault of something that the grid set is the grid's. */
export function placed({ field, message }: Fault, choices: Fields): Fault {
  const isChosen = Object.keys(choices).some((own) => `${field}.`.startsWith(`${own}.`));
  return { field: isChosen ? `grid.${field}` : field, message };
}

function cellFaults(fields: Fields, inGrid: boolean): Fault[] {
  // Without its method, a tuning has no fields to be held against.
  const keys = isFields(fields.tuning) && !('method' in fields.tuning) ? Object.keys(fields.tuning) : [];
  const misspelt = keys.find((key) => suggestion(key, ['method']));
  if (misspelt)
    return [{ field: `tuning.${misspelt}`, message: 'there is no such field. Did you mean method?' }];
  const shape = shapeFaults(cellSchema, fields, ['grid', ...NESTED_FIELDS]);
  return shape.length > 0 ? shape : fitFaults(cellSchema.parse(fields), inGrid);
}

const runOf = (fields: Fields) =>
  parseRecipe(Object.fromEntries(Object.entries(fields).filter(([field]) => field in recipeSchema.shape)));

/** Runs that differ only in how they are computed share their features and their result, so one would pass for the other. */
function twinFaults(cells: Cell[]): Fault[] {
  const designOf = ({ recipe }: Cell) =>
    JSON.stringify(
      Object.entries(recipe).filter(([field]) => !MEANS_OF_RUNNING.some((own) => own === field)),
    );
  return [...groupBy(cells, designOf).values()].flatMap((same) =>
    MEANS_OF_RUNNING.filter((field) =>
      same.some(({ recipe }) => recipe[field] !== same[0].recipe[field]),
    ).map((field) => ({
      field: `grid.${field}`,
      message: 'cannot be all that two runs differ in: they would be one run, with the same cached features.',
    })),
  );
}

export function checkFields(json: unknown): Checked {
  try {
    refuseNewer(json);
  } catch (error) {
    return refused([{ field: 'formatVersion', message: messageOf(error) }]);
  }
  if (!isFields(json)) return refused(shapeFaults(cellSchema, json));
  if ('metrics' in json && 'hashes' in json)
    return refused([
      { field: 'recipe', message: 'this is a result. Take the recipe.json that goes with it.' },
    ]);
  const { grid, ...base } = json;
  const isGrid = grid !== undefined;
  const grids = isGrid ? [grid].flat() : [{}];
  const ofGrid = gridFaults(grids);
  if (ofGrid.length > 0) return refused(ofGrid);

  const all = (grids as Record<string, unknown[]>[])
    .flatMap(combinations)
    .map((choices) => ({ choices, fields: withChoices(base, choices) }));
  const faults = all.flatMap(({ choices, fields }) =>
    cellFaults(fields, isGrid).map((fault) => placed(fault, choices)),
  );
  if (faults.length > 0) return refused(faults);
  const cells = all.map(({ choices, fields }) => ({ choices, recipe: runOf(fields) }));
  const distinct = new Map(cells.toReversed().map((cell) => [JSON.stringify(cell.recipe), cell]));
  const kept = cells.filter((cell) => distinct.get(JSON.stringify(cell.recipe)) === cell);
  const twins = twinFaults(kept);
  return twins.length > 0 ? refused(twins) : { cells: kept, faults, isGrid };
}

export function parseJson(text: string): unknown {
  if (text.length > LARGEST_RECIPE_BYTES)
    throw new InputError(`a recipe has at most ${formatBytes(LARGEST_RECIPE_BYTES)}.`);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`a recipe is JSON, and this is not: ${messageOf(error)}`);
  }
}

export function checkText(text: string): Checked {
  try {
    return checkFields(parseJson(text));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return refused([{ field: 'recipe', message: error.message }]);
  }
}

function spelt(value: unknown): string {
  if (!isFields(value)) return [value ?? 'none'].flat().join(' ');
  return `(${Object.entries(value)
    .map(([field, inner]) => `${field} ${spelt(inner)}`)
    .join(', ')})`;
}

/** "mfcc, width 64, seed 2". */
export function cellName({ choices, recipe }: Cell, without?: string): string {
  const words = Object.entries(choices)
    .filter(([field]) => field !== without)
    .map(([field, value]) =>
      field === 'upstream'
        ? spelt(value ?? recipe.upstream)
        : `${field.replace(/^options\./, '')} ${spelt(value)}`,
    );
  return words.join(', ') || recipe.upstream;
}

/** As people write it: a list of plain values stays on one line. */
export function recipeText(fields: object): string {
  const text = JSON.stringify(fields, null, 2);
  return `${text.replace(/\[\n((?: +[^\s[{].*\n)+?) +\]/g, (_, items: string) => `[${items.trim().replace(/\n +/g, ' ')}]`)}\n`;
}
