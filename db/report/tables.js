'use strict';

const byValue = new Intl.Collator('en', {numeric: true}).compare;
const valueOf = (blueprint, key) => (typeof blueprint[key] === 'string' ? blueprint[key] : JSON.stringify(blueprint[key] ?? null));

// For each pair of values, the geometric mean over the problems of the least slowdown that has them.
function bestByCell(blueprints, problems, cellOf) {
  const cells = blueprints.map(cellOf);
  const logs = new Map();
  for (const {slowdowns} of problems) {
    const best = new Map();
    for (const [index, slowdown] of slowdowns) best.set(cells[index], Math.min(slowdown, best.get(cells[index]) ?? Infinity));
    for (const [cell, slowdown] of best) logs.set(cell, [...(logs.get(cell) ?? []), Math.log(slowdown)]);
  }
  return logs;
}

function heatCell(logs) {
  if (!logs) return element('td', '·');
  const mean = logs.reduce((sum, log) => sum + log) / logs.length;
  const cell = element('td', Math.exp(mean).toFixed(2));
  const heat = Math.sqrt(Math.min(Math.max(mean / Math.log(3), 0), 1));
  cell.style.background = `hsl(${55 - 55 * heat} ${95 - 25 * heat}% ${94 - 54 * heat}%)`;
  cell.style.color = heat > 0.75 ? 'white' : '';
  cell.title = `${logs.length} problems`;
  return cell;
}

// With no `across`, the map has one column.
function heatMap(blueprints, problems, values, down, across) {
  const cellName = (row, column) => JSON.stringify([row, column]);
  const logs = bestByCell(blueprints, problems, (one) => cellName(valueOf(one, down), across && valueOf(one, across)));
  const columns = across ? values.get(across) : [undefined];
  const rows = values.get(down).map((row) =>
    element('tr', element('th', row), ...columns.map((column) => heatCell(logs.get(cellName(row, column))))));
  const heading = element('tr', element('th', down), ...columns.map((column) => element('th', column ?? '')));
  return element('table', element('caption', across ?? ''), heading, ...rows);
}

function showSpace({blueprints, problems, of}) {
  const values = new Map([...new Set(blueprints.flatMap(Object.keys))].map((key) =>
    [key, [...new Set(blueprints.map((one) => valueOf(one, key)))].sort(byValue)]));
  const varied = [...values.keys()].filter((key) => values.get(key).length > 1)
                     .sort((left, right) => values.get(right).length - values.get(left).length);
  explain('space', 'The best time with these two values over the winner\'s, as a geometric mean over the problems ' +
                   `that have one: 1.00 loses nothing.${sampleNote(problems.length, of)}`);
  if (!varied.length) return find('#space .maps').replaceChildren('Only one blueprint is ok.');
  const all = {problem: 'all'};
  let [chosen, down] = [problems, varied[0]];
  const draw = () => {
    const others = varied.length > 1 ? varied.filter((key) => key !== down) : [undefined];
    find('#space .maps').replaceChildren(...others.map((across) => heatMap(blueprints, chosen, values, down, across)));
  };
  choose('#space .problem', [all, ...problems], ({problem}) => problem, (one) => {
    chosen = one === all ? problems : [one];
    draw();
  });
  choose('#space .key', varied, String, (key) => {
    down = key;
    draw();
  });
}

const worstColumns = [
  {name: 'problem', value: (row) => row.problem, show: String},
  {name: 'winner', value: (row) => row.blueprint, show: String},
  {name: 'efficiency', value: (row) => row.efficiency, show: percent},
  {name: 'time, µs', value: (row) => row.time, show: short},
  {name: 'over the floor, µs', value: (row) => row.efficiency && row.time * (1 - row.efficiency), show: short},
  {name: 'table over winner', value: (row) => row.table && row.table / row.time, show: times},
];

function showWorst({worst, problems}) {
  explain('worst', `The ${whole(worst.length)} of ${whole(problems)} problems that are furthest from their floor. A heading sorts.`);
  const headings = worstColumns.map(({name}, index) => {
    const heading = element('th', element('button', name));
    heading.onclick = () => sortBy(index, heading.getAttribute('aria-sort') === 'ascending');
    return heading;
  });
  function sortBy(index, descending) {
    const {value} = worstColumns[index];
    const order = (left, right) => (typeof left === 'string' ? byValue(left, right) : left - right);
    const rows = [...worst].sort((left, right) => (descending ? -1 : 1) * order(value(left), value(right)));
    for (const heading of headings) heading.removeAttribute('aria-sort');
    headings[index].setAttribute('aria-sort', descending ? 'descending' : 'ascending');
    const cell = (row, column) => element('td', column.value(row) === null ? '' : column.show(column.value(row)));
    find('#worst tbody').replaceChildren(...rows.map((row) => element('tr', ...worstColumns.map((column) => cell(row, column)))));
  }
  find('#worst thead').replaceChildren(element('tr', ...headings));
  sortBy(2, false);
}
