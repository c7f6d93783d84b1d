'use strict';

const colours = ['#0072b2', '#e69f00', '#009e73', '#cc79a7', '#56b4e9', '#d55e00'];
const axis = (text, type = 'linear') => ({type, title: {display: true, text}});

// Labelled at 1, 2 and 5, or at powers of ten alone where there are many of them.
function logAxis(text) {
  const afterBuildTicks = (scale) => {
    const steps = scale.max / scale.min > 2000 ? [1] : [1, 2, 5];
    const round = scale.ticks.filter(({value}) => steps.includes(Number(value.toExponential(3).split('e')[0])));
    if (round.length > 2) scale.ticks = round;
  };
  return {...axis(text, 'logarithmic'), afterBuildTicks, ticks: {callback: short, maxRotation: 0}};
}

function plot(id, type, datasets, scales) {
  const canvas = find(`#${id} canvas`);
  Chart.getChart(canvas)?.destroy();
  const line = datasets.find(({showLine}) => showLine)?.data;
  if (line) Object.assign(scales.x, {min: line[0].x, max: line.at(-1).x});
  const plugins = {
    legend: {display: datasets.length > 1, labels: {usePointStyle: true, boxWidth: 8}},
    tooltip: {callbacks: {label: (item) => item.raw.tip ?? item.dataset.label}},
  };
  new Chart(canvas, {type, data: {datasets}, options: {animation: false, maintainAspectRatio: false, scales, plugins}});
}

// One series of points for each operation.
function byOperation(rows, point) {
  return [...new Set(rows.map((row) => row.op))].sort().map((op, index) => ({
    label: op,
    backgroundColor: `${colours[index % colours.length]}b0`,
    borderWidth: 0,
    data: rows.filter((row) => row.op === op).map(point),
  }));
}

// A line along `height`, a little wider than the points of `series`.
function guide(label, series, height, alsoAt = []) {
  const xs = series.flatMap(({data}) => data.map(({x}) => x)).concat(alsoAt);
  const [left, right] = [Math.min(...xs) / 1.5, Math.max(...xs) * 1.5];
  const data = Array.from({length: 200}, (_, step) => left * (right / left) ** (step / 199)).map((x) => ({x, y: height(x)}));
  return {label, data, showLine: true, pointRadius: 0, pointStyle: 'line', borderColor: '#1c2430', borderWidth: 1.5};
}

const winnerTip = (row) => [row.problem, row.blueprint, `${short(row.time)} µs, efficiency ${percent(row.efficiency)}`];

function showRoofline({points, ceilings, problems}) {
  const rows = points.filter((row) => row.ops > 0);
  if (!ceilings || !rows.length) return explain('roofline', 'This run records no arithmetic to plot.', true);
  explain('roofline', `Each winner that does arithmetic, by its problem's nominal count.${sampleNote(points.length, problems)}`);
  const series = byOperation(rows, (row) => ({x: row.ops / row.bytes, y: row.ops / row.time / 1e3, tip: winnerTip(row)}));
  const ridge = ceilings.gop_s ? [ceilings.gop_s / ceilings.gb_s] : [];
  const roof = guide('measured ceilings', series, (x) => Math.min(x * ceilings.gb_s, ceilings.gop_s || Infinity), ridge);
  plot('roofline', 'scatter', [...series, roof], {x: logAxis('operations per byte'), y: logAxis('Gop/s')});
}

function showBandwidth({points, ceilings, problems}) {
  if (!ceilings || !points.length) return explain('bandwidth', 'This run records no traffic to plot.', true);
  explain('bandwidth', `Small problems are bound by the launch, large ones by memory.${sampleNote(points.length, problems)}`);
  const series = byOperation(points, (row) => ({x: row.bytes / 1e6, y: row.bytes / row.time / 1e3, tip: winnerTip(row)}));
  const limit = (megabytes) => 1e3 * megabytes / (ceilings.launch_us + 1e3 * megabytes / ceilings.gb_s);
  plot('bandwidth', 'scatter', [...series, guide('launch and memory limit', series, limit)],
       {x: logAxis('MB read and written'), y: {...axis('GB/s'), min: 0}});
}

function showGenerations(pairs) {
  if (!pairs.length) {
    return explain('generations', 'No two device models have complete runs of the same problem, kernel source and cache mode.', true);
  }
  const ordered = [...pairs].sort((left, right) => right.problems - left.problems);
  choose('#generations select', ordered, ({a, b, cache}) => `${b} against ${a}, ${cache} cache`, (pair) => {
    explain('generations', `${pair.b} is ${times(pair.speedup)} as fast: the geometric mean over ` +
                           `${whole(pair.problems)} shared problem${pair.problems > 1 ? 's' : ''}.${sampleNote(pair.points.length, pair.problems)}`);
    const series = byOperation(pair.points, (row) => ({x: row.time, y: row.speedup, tip: [row.problem, times(row.speedup)]}));
    const speedups = pair.points.map(({speedup}) => speedup).concat(1);
    const wide = Math.max(...speedups) > 5 * Math.min(...speedups);
    plot('generations', 'scatter', [...series, guide('equal', series, () => 1)],
         {x: logAxis(`µs on ${pair.a}`), y: wide ? logAxis('speed-up') : {...axis('speed-up'), grace: '5%'}});
  });
}

function showHistory({nights, problems}) {
  if (nights.length < 2) return explain('history', 'No earlier run on this device model shares a problem with this one.', true);
  const all = {problem: 'all', times: nights.map(({ratio}) => ratio)};
  choose('#history select', [all, ...problems], ({problem}) => problem, (chosen) => {
    explain('history', chosen === all ? "The geometric mean of the winners' time, over the problems shared with this run."
                                      : 'The problems are listed by how far their time has moved.');
    const data = nights.map((night, index) => ({
      x: `run ${night.run}, ${night.date.slice(0, 10)}`,
      y: chosen.times[index],
      tip: [`${short(chosen.times[index] ?? 0)}`, `${night.label} ${night.commit}`, `${whole(night.shared)} shared problems`],
    }));
    // A fixed margin, so that noise does not look like a trend.
    const known = chosen.times.filter((time) => time !== null);
    const range = {suggestedMin: 0.95 * Math.min(...known), suggestedMax: 1.05 * Math.max(...known)};
    plot('history', 'line', [{data, spanGaps: true, borderColor: colours[0], backgroundColor: colours[0]}],
         {x: {type: 'category', offset: true}, y: {...axis(chosen === all ? 'time, relative to this run' : 'µs'), ...range}});
  });
}
