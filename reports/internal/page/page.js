"use strict";

const nanoseconds = new Map([["ns", 1], ["µs", 1e3], ["ms", 1e6], ["s", 1e9]]);
const collator = new Intl.Collator("en", { numeric: true });
const filter = document.getElementById("filter");

// The value of a cell such as "55.2 µs" or "[1.07, 1.09]"; of "32→40", the second. NaN if it has none.
function valueOf(text) {
  const match = /^(?:abs |[≥[])?([-+]?\d[\d.]*(?:e[-+]?\d+)?)(?: (\S+)$)?/.exec(text.split("→").pop());
  return match ? Number(match[1]) * (nanoseconds.get(match[2]) ?? 1) : NaN;
}

function matches(text, words) {
  return words.every((word) => text.includes(word));
}

function filterWords() {
  return filter.value.toLowerCase().split(/\s+/).filter(Boolean);
}

// Makes a table sort, and returns the function that filters it.
function prepare(box) {
  const body = box.querySelector("tbody");
  const headers = [...box.querySelectorAll("th")];
  const all = box.querySelector(".all");
  const rows = [...body.rows].map((element) => {
    const cells = [...element.cells].map((cell) => cell.textContent);
    return { element, cells, text: cells.join(" ").toLowerCase() };
  });
  let limit = Number(box.dataset.first);

  function show() {
    const words = filterWords();
    const found = rows.filter((row) => matches(row.text, words));
    const shown = document.createDocumentFragment();
    body.replaceChildren();
    for (const { element } of found.slice(0, limit)) {
      element.hidden = false;
      shown.append(element);
    }
    body.append(shown);
    all.hidden = found.length <= limit;
    let count = found.length < rows.length ? `${found.length} of ${rows.length} rows match.` : "";
    if (!all.hidden) count += ` The first ${limit} of ${found.length} rows are shown; sorting and filtering cover all.`;
    box.querySelector("output").textContent = count.trim();
  }

  // Cells with no value come last in either direction.
  function sort(header, column) {
    const sign = header.ariaSort === "ascending" ? -1 : 1;
    const numeric = header.classList.contains("number") || rows.some((row) => /^\[\d/.test(row.cells[column]));
    for (const other of headers) other.ariaSort = null;
    header.ariaSort = sign > 0 ? "ascending" : "descending";
    for (const row of rows) {
      row.key = numeric ? valueOf(row.cells[column]) : row.cells[column];
      row.blank = row.key === "" || Number.isNaN(row.key);
    }
    rows.sort((a, b) => {
      if (a.blank || b.blank) return a.blank - b.blank;
      return sign * (numeric ? a.key - b.key : collator.compare(a.key, b.key));
    });
    show();
  }

  headers.forEach((header, column) => header.addEventListener("click", () => sort(header, column)));
  all.addEventListener("click", () => {
    limit = Infinity;
    show();
  });
  return show;
}

const tables = [...document.querySelectorAll(".sortable")].map(prepare);

function applyFilter() {
  const words = filterWords();
  for (const show of tables) show();
  for (const item of document.querySelectorAll("[data-words]")) {
    item.hidden = !matches(item.dataset.words.toLowerCase(), words);
  }
}

// What a link leads to is shown, even if it is folded or filtered out.
function reveal(id) {
  const target = document.getElementById(id);
  if (!target) return;
  target.hidden = false;
  const section = target.closest("details");
  if (section) Object.assign(section, { hidden: false, open: true });
}

filter.addEventListener("input", applyFilter);
document.addEventListener("click", (event) => reveal(event.target.closest("a")?.hash.slice(1)));
applyFilter();
reveal(location.hash.slice(1));
