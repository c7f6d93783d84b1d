'use strict';
// Labels, device names and keys are users' text: they enter the page only as text nodes.

const find = (selector) => document.querySelector(selector);
const short = (value) => value.toLocaleString('en', {maximumSignificantDigits: 3});
const whole = (value) => value.toLocaleString('en');
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const times = (ratio) => `${ratio.toFixed(2)}×`;

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

// Fills a select element, and calls `show` with the chosen item, now and at each change.
function choose(selector, items, name, show) {
  const select = find(selector);
  select.replaceChildren(...items.map((item) => new Option(name(item))));
  select.onchange = () => show(items[select.selectedIndex]);
  select.onchange();
}

// Sets a section's note. With `empty`, the note is all that the section shows.
function explain(id, note, empty = false) {
  find(`#${id} .note`).textContent = note;
  find(`#${id}`).classList.toggle('empty', empty);
}

const sampleNote = (shown, all) => (shown < all ? ` An even sample: ${whole(shown)} of ${whole(all)}.` : '');
