// Writing the report's figures and tables, and reading its tables back.

export const code = (text) => `\`${text}\``;
export const number = (value) => value.toFixed(value < 0.1 ? 3 : value < 10 ? 2 : value < 100 ? 1 : 0);
export const range = ({ ratios }) => `${number(Math.min(...ratios))} to ${number(Math.max(...ratios))}`;

export function table(head, rows) {
  const widths = head.map((_, column) => Math.max(...[head, ...rows].map((row) => String(row[column]).length)));
  const line = (cells) => `| ${cells.map((cell, column) => String(cell).padEnd(widths[column])).join(' | ')} |`;
  return [head, widths.map((width) => '-'.repeat(width)), ...rows].map(line).join('\n');
}

// The head and the rows of the one table in a text, which may be missing.
export function readTable(text = '') {
  const [head = [], , ...rows] = text.split('\n').filter((line) => line.startsWith('|'))
    .map((line) => line.split('|').slice(1, -1).map((cell) => cell.trim()));
  return { head, rows };
}

// For a table that several parts fill: an earlier row stays, unless a new one has its first cell.
export function mergedTable(head, rows, earlier) {
  const merged = new Map([...readTable(earlier).rows, ...rows].map((row) => [row[0], row]));
  return table(head, [...merged.values()]);
}
