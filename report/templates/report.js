// Conveniences only: the page says everything without them.
'use strict';

// A long list starts folded, above a button that shows the rest.
function unfold(element) {
  const list = element.closest('.folded');
  if (!list) return;
  list.classList.remove('folded');
  list.nextElementSibling.hidden = true;
}

for (const more of document.querySelectorAll('.more')) {
  more.previousElementSibling.classList.add('folded');
  more.hidden = false;
  more.onclick = () => unfold(more.previousElementSibling);
}

function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  if (!(target instanceof HTMLDetailsElement)) return;
  if (target.offsetParent === null) {
    unfold(target);
    target.hidden = false;
  }
  target.open = true;
  target.scrollIntoView();
}

function matches(element, input) {
  const text = element.textContent.toLowerCase();
  return input.value.toLowerCase().split(/\s+/).every((word) => text.includes(word));
}

const filter = document.getElementById('filter');
if (filter) {
  filter.hidden = false;
  filter.oninput = () => {
    const findings = [...document.querySelectorAll('.finding')];
    for (const finding of findings) finding.hidden = !matches(finding.firstElementChild, filter);
    const shown = findings.filter((finding) => !finding.hidden).length;
    document.getElementById('shown').textContent = `${shown} of ${findings.length}`;
    unfold(findings[0]);
  };
}

// A click on a heading sorts by its column, and a long table can be filtered.
function sortBy(table, heading) {
  const ascends = heading.ariaSort !== 'ascending';
  for (const other of heading.parentNode.cells) other.ariaSort = null;
  heading.ariaSort = ascends ? 'ascending' : 'descending';
  const key = (row) => row.cells[heading.cellIndex].textContent.trim().replaceAll(',', '');
  const order = (a, b) => heading.matches('.figure') ?
      (parseFloat(a) || 0) - (parseFloat(b) || 0) : a.localeCompare(b);
  const body = table.tBodies[0];
  body.append(...[...body.rows].sort((a, b) => order(key(a), key(b)) * (ascends ? 1 : -1)));
  unfold(table);
}

for (const table of document.querySelectorAll('table.list')) {
  for (const heading of table.tHead.rows[0].cells) {
    if (!heading.textContent) continue;
    const button = document.createElement('button');
    button.append(...heading.childNodes);
    button.onclick = () => sortBy(table, heading);
    heading.append(button);
  }
  const rows = [...table.tBodies[0].rows];
  if (rows.length <= 10) continue;
  const input = Object.assign(document.createElement('input'), {
    type: 'search', className: 'sieve', placeholder: 'Filter', ariaLabel: 'Filter the table',
  });
  input.oninput = () => {
    for (const row of rows) row.hidden = !matches(row, input);
    unfold(table);
  };
  table.before(input);
}

for (const command of document.querySelectorAll('.command pre')) {
  const button = document.createElement('button');
  button.textContent = 'Copy';
  button.onclick = async () => {
    // Where the clipboard is refused, the text is at least selected.
    getSelection().selectAllChildren(command);
    await navigator.clipboard.writeText(command.textContent);
    button.textContent = 'Copied';
  };
  command.after(button);
}

addEventListener('click', (event) => {
  const link = event.target.closest('a');
  if (link) reveal(link.hash);
});
addEventListener('hashchange', () => reveal(location.hash));
reveal(location.hash);
