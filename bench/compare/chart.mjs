// Draws the workloads' steady ratios as an SVG bar chart, with the range of the rounds.
import { compareWorkloads } from './figures.mjs';

const WIDTH = 720, LEFT = 140, RIGHT = 60, TOP = 60, BOTTOM = 36, ROW = 24, BAR = 16;
const COLOURS = { ahead: '#3b7dc4', behind: '#d9822b', mean: '#1d3f66', ink: '#222', grid: '#ddd' };

function element(name, attributes, content) {
  const spell = (value) => (typeof value === 'number' ? Number(value.toFixed(1)) : value);
  const opening = [name, ...Object.entries(attributes).map(([key, value]) => `${key}="${spell(value)}"`)].join(' ');
  return content === undefined ? `<${opening}/>` : `<${opening}>${content}</${name}>`;
}

const text = (x, y, content, anchor = 'start') => element('text', { x, y, 'text-anchor': anchor }, content);
const line = (x1, y1, x2, y2, stroke) => element('line', { x1, y1, x2, y2, stroke });

export function chart(rounds) {
  const { rows, mean } = compareWorkloads(rounds, 'steady');
  const bars = [...rows.sort((a, b) => b.ratio - a.ratio), mean];
  const end = Math.ceil(Math.max(...bars.flatMap(({ ratios }) => ratios))), step = Math.ceil(end / 12);
  const x = (ratio) => LEFT + (ratio / end) * (WIDTH - LEFT - RIGHT);
  const base = TOP + ROW * bars.length, height = base + BOTTOM;

  const ticks = Array.from({ length: Math.floor(end / step) + 1 }, (_, i) => i * step)
    .flatMap((tick) => [line(x(tick), TOP, x(tick), base, COLOURS.grid), text(x(tick), base + 18, tick, 'middle')]);
  const marks = bars.flatMap((bar, i) => {
    const middle = TOP + ROW * (i + 0.5), low = x(Math.min(...bar.ratios)), high = x(Math.max(...bar.ratios));
    const fill = bar === mean ? COLOURS.mean : bar.ratio < 1 ? COLOURS.behind : COLOURS.ahead;
    return [
      text(LEFT - 8, middle + 4, bar.id, 'end'),
      element('rect', { x: LEFT, y: middle - BAR / 2, width: x(bar.ratio) - LEFT, height: BAR, fill }),
      line(low, middle, high, middle, COLOURS.ink),
      text(high + 6, middle + 4, bar.ratio.toFixed(2)),
    ];
  });
  const shapes = [
    element('rect', { width: WIDTH, height, fill: '#fff' }),
    element('text', { x: 16, y: 24, 'font-weight': 'bold' }, 'Times as fast as the better of TensorFlow.js and ONNX Runtime Web'),
    text(16, 44, `Steady state on Mesa llvmpipe, a CPU. Bars are medians of ${rounds.length} rounds, and lines their range.`),
    ...ticks, ...marks, line(x(1), TOP, x(1), base, COLOURS.ink),
  ];
  const frame = { xmlns: 'http://www.w3.org/2000/svg', width: WIDTH, height, viewBox: `0 0 ${WIDTH} ${height}` };
  return `${element('svg', { ...frame, 'font-family': 'sans-serif', 'font-size': 13, fill: COLOURS.ink }, `\n${shapes.join('\n')}\n`)}\n`;
}
