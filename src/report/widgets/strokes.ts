/** An SVG path with a level stroke along each run of cells that are on, in a grid of unit cells. */
export function strokes(
  rows: number,
  columns: number,
  isOn: (row: number, column: number) => boolean,
): string {
  let path = '';
  for (let row = 0; row < rows; row++) {
    let pen: number | undefined;
    for (let column = 0; column < columns; column++) {
      if (!isOn(row, column)) continue;
      const start = column;
      while (column < columns && isOn(row, column)) column++;
      path += `${pen === undefined ? `M${start} ${row + 0.5}` : `m${start - pen} 0`}h${column - start}`;
      pen = column;
    }
  }
  return path;
}
