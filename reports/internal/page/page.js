"use strict";

const nanoseconds = new Map([["ns", 1], ["µs", 1e3], ["ms", 1e6], ["s", 1e9]]);
const collator = new Intl.Collator("en", { numeric: true });
const filter = document.getElementById("filter");

// The value of a cell such as "55.2 µs" or "[1.07, 1.09]"; of "32→40", the second. NaN if it has none.
function valueOf(text) {
  const match = /^(?:abs |[≥[])?([-+]?\d[\d.]*(?:e[-+]?\d+)?)(?: (\S+)$)?/.exec(text.split("→").pop());
  return match ? Number(match[1]) * (nanoseconds.get(match[2]) ?? 1) : NaN;
}

// How much a cell such as "32→40" has grown; 1 if it has one number. Ones are added so that 0 can grow.
function growthOf(text) {
  const sides = text.split("→").map(valueOf);
  return (sides.at(-1) + 1) / (sides[0] + 1);
}

// Someone who types "llvm" means the compiler, and not the option -mllvm.
function matches(text, words) {
  return words.every((word) => (word.includes("ml") ? text : text.replaceAll("-mllvm", "")).includes(word));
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
    const words = box.closest(".totals") ? [] : filterWords();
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
    const hasPairs = numeric && rows.some((row) => /^\S+→\S+$/.test(row.cells[column]));
    for (const other of headers) other.ariaSort = null;
    header.ariaSort = sign > 0 ? "ascending" : "descending";
    for (const row of rows) {
      row.key = numeric ? valueOf(row.cells[column]) : row.cells[column];
      row.growth = hasPairs ? growthOf(row.cells[column]) : 1;
      row.blank = row.key === "" || Number.isNaN(row.key) || Number.isNaN(row.growth);
    }
    rows.sort((a, b) => {
      if (a.blank || b.blank) return a.blank - b.blank;
      return sign * (numeric ? a.growth - b.growth || a.key - b.key : collator.compare(a.key, b.key));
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
  for (const whole of document.querySelectorAll(".picture, .totals")) whole.hidden = words.length > 0;
}

function addCopyButton(block) {
  const button = Object.assign(document.createElement("button"), { className: "copy", textContent: "Copy" });
  button.addEventListener("click", () => {
    getSelection().selectAllChildren(block);
    // Unlike navigator.clipboard, this works in a page that is served without HTTPS.
    button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
  });
  block.before(button);
}

// What a link leads to is shown, even if it is folded or filtered out.
function reveal(id) {
  const target = document.getElementById(id);
  if (!target) return;
  target.hidden = false;
  const section = target.closest("details");
  if (section) Object.assign(section, { hidden: false, open: true });
}

document.querySelectorAll("pre.command").forEach(addCopyButton);
filter.addEventListener("input", applyFilter);
document.addEventListener("click", (event) => reveal(event.target.closest("a")?.hash.slice(1)));
applyFilter();
reveal(location.hash.slice(1));
