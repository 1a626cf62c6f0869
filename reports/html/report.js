// @ts-check
"use strict";

const CHANGE_COLUMNS = ["Time", "Kind", "Name", "Field", "Value", "By"];

/**
 * Hides the items whose text lacks any of the words typed into the box.
 * @param {HTMLInputElement} box
 * @param {Map<HTMLElement, string>} texts
 */
function filterBy(box, texts) {
  box.addEventListener("input", () => {
    const words = box.value.toLowerCase().split(/\s+/);
    for (const [item, text] of texts) {
      item.hidden = !words.every((word) => text.toLowerCase().includes(word));
    }
  });
}

/**
 * @param {HTMLTableElement} table
 * @param {"th" | "td"} cell
 * @param {string[]} texts
 * @returns {HTMLTableRowElement}
 */
function addRow(table, cell, texts) {
  const row = table.insertRow();
  for (const text of texts) {
    row.appendChild(document.createElement(cell)).textContent = text;
  }
  return row;
}

/**
 * Made only when it is first opened, since a library's changes would be too many rows at once.
 * @param {Element} details
 */
function showChanges(details) {
  /** @type {string[][]} */
  const changes = JSON.parse(details.querySelector("script")?.textContent ?? "[]");
  const box = details.appendChild(document.createElement("input"));
  box.type = "search";
  box.placeholder = box.ariaLabel = "Filter changes, as in: node worker-2";
  const frame = details.appendChild(document.createElement("div"));
  frame.className = "scroll";
  const table = frame.appendChild(document.createElement("table"));
  addRow(table, "th", CHANGE_COLUMNS);
  filterBy(box, new Map(changes.map((change) => [addRow(table, "td", change), change.join(" ")])));
}

/** A link to `#run-12` opens that entry. */
function openLinkedEntry() {
  const entry = document.getElementById(location.hash.slice(1));
  if (entry instanceof HTMLDetailsElement) entry.open = true;
}

for (const details of document.querySelectorAll(".changes")) {
  details.addEventListener("toggle", () => showChanges(details), { once: true });
}
const entries = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".entry")]);
filterBy(
  /** @type {HTMLInputElement} */ (document.getElementById("filter")),
  new Map(entries.map((entry) => [entry, entry.querySelector("summary")?.textContent ?? ""])),
);
addEventListener("hashchange", openLinkedEntry);
openLinkedEntry();
