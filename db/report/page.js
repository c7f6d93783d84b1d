'use strict';

function showFacts(run) {
  const facts = [
    ['started', run.date.replace('T', ' ').slice(0, 16) + ' UTC'],
    ['problems', whole(run.problems)],
    ['results', whole(run.results)],
    ['failures', whole(run.failures)],
    ['median efficiency', run.efficiency && percent(run.efficiency)],
    ['table over winner', run.table_slowdown && times(run.table_slowdown)],
    ['memory ceiling', run.ceilings && `${short(run.ceilings.gb_s)} GB/s`],
  ].filter(([, value]) => value);
  find('#facts').replaceChildren(...facts.map(([name, value]) => element('div', element('dt', name), element('dd', value))));
}

function showRun(run) {
  showFacts(run);
  showRoofline(run);
  showBandwidth(run);
  if (run.spaces.length) {
    choose('#space .op', [...run.spaces].sort((left, right) => right.of - left.of), ({op}) => op, showSpace);
  } else {
    explain('space', 'No problem of this run has a winner.', true);
  }
  showHistory(run.history);
  showWorst(run);
}

const runName = ({id, device, label, cache, complete}) =>
  [`${id}: ${device}`, label, `${cache} cache`, complete ? '' : 'incomplete'].filter(Boolean).join(', ');

const report = JSON.parse(find('#data').textContent);
choose('#run', report.runs, runName, showRun);
showGenerations(report.generations);
