// @ts-check
// The page's filter, links and tables. It follows timeline.js in one script.

const CHANGE_COLUMNS = ["Time", "Kind", "Name", "Field", "Value", "By"];

/**
 * Hides the items whose text lacks any of the words, and says how many are left.
 * @param {string} query
 * @param {Map<HTMLElement, string>} texts
 * @returns {string}
 */
function filterBy(query, texts) {
  let left = 0;
  for (const [item, text] of texts) {
    item.hidden = !hasWords(text, query);
    left += item.hidden ? 0 : 1;
  }
  if (query.trim() === "") return "";
  return left > 0 ? `${left} of ${texts.size} match.` : `Nothing matches “${query.trim()}”.`;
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
  const matches = details.appendChild(document.createElement("p"));
  matches.className = "note";
  const frame = details.appendChild(document.createElement("div"));
  frame.className = "scroll";
  const table = frame.appendChild(document.createElement("table"));
  addRow(table, "th", CHANGE_COLUMNS);
  const rows = new Map(changes.map((change) => [addRow(table, "td", change), change.join(" ")]));
  box.addEventListener("input", () => (matches.textContent = filterBy(box.value, rows)));
}

const filterBox = /** @type {HTMLInputElement} */ (document.getElementById("filter"));
const entries = /** @type {HTMLDetailsElement[]} */ ([...document.querySelectorAll(".entry")]);
const entryTexts = new Map(
  entries.map((entry) => {
    const parts = entry.querySelectorAll(":scope > summary, .description, .path, .verdicts li, .causes td");
    return [entry, [...parts].map((part) => part.textContent).join(" ")];
  }),
);

/** @param {string} query */
function filterEntries(query) {
  filterBox.value = query;
  const matches = filterBy(query, entryTexts);
  /** @type {HTMLElement} */ (document.getElementById("matches")).textContent = matches;
  for (const section of document.querySelectorAll("section")) {
    section.hidden = matches !== "" && !section.querySelector(".entry:not([hidden])");
  }
}

/**
 * A link names an entry and then, after an @, its policy. It still leads there once that has changed.
 * @returns {HTMLElement | undefined}
 */
function linkedElement() {
  const id = location.hash.slice(1);
  const name = `${id.split("@")[0]}@`;
  return document.getElementById(id) ?? entries.find((entry) => entry.id.startsWith(name));
}

/** Each place in the history has its own filter, and a link leads to one that has none. */
function followLink() {
  filterEntries(history.state?.filter ?? "");
  const target = linkedElement();
  if (target instanceof HTMLDetailsElement) target.open = true;
  if (target) {
    if (!history.state?.filter) target.scrollIntoView();
  } else if (location.hash.length > 1) {
    /** @type {HTMLElement} */ (document.getElementById("matches")).textContent =
      `This report has no ${location.hash.slice(1)}.`;
  }
}

/** @param {Element} entry */
function drawTimelines(entry) {
  for (const frame of entry.querySelectorAll(".timeline:not(.drawn)")) {
    frame.classList.add("drawn");
    new TimelineView(frame);
  }
}

for (const details of document.querySelectorAll(".changes")) {
  details.addEventListener("toggle", () => showChanges(details), { once: true });
}
for (const entry of entries) {
  entry.addEventListener("toggle", () => drawTimelines(entry));
  if (entry.open) drawTimelines(entry);
}
filterBox.addEventListener("input", () => {
  history.replaceState({ filter: filterBox.value }, "");
  filterEntries(filterBox.value);
});
addEventListener("click", (event) => {
  if (event.target instanceof Element && event.target.closest("a")?.hash === location.hash) {
    history.replaceState(null, "");
    followLink();
  }
});
addEventListener("popstate", followLink);
followLink();
