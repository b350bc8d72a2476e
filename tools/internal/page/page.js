// Sorts the tables, and shows what the address asks for:
//   #board/BOARD   #list/BOARD/ROW/MEASURE[/GROUP]   #case/CASE

/**
 * @typedef {[board: number, row: number, document: number, ok: boolean, remark: number, ...measures: (number | null)[]]} Case
 * @typedef {{key: string, title: string, suffix: string, better: number}} Measure
 * @typedef {{title: string, text: number, marks?: [start: number, end: number, kind: string][]}} Side
 * @typedef {{texts: string[], cases: Record<number, {sides?: Side[], lines?: string[]}>}} Details
 */

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @type {{measures: Measure[], boards: {title: string, rows: string[]}[], documents: {id: string, groups?: string[], suspicion?: string}[], remarks: string[], cases: Case[]}} */
const data = JSON.parse(find("#cases").textContent);
/** @type {Details | undefined} Parsed when first needed, as it is most of the page. */
let details;
const dialog = /** @type {HTMLDialogElement} */ (find("dialog"));
let shownBoard = 0;

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children Strings become text, never markup.
 */
function element(tag, attributes = {}, children = []) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children) node.append(child);
  return node;
}

/** @param {Case} c @param {string} key */
const measure = (c, key) => /** @type {number | null} */ (c[5 + data.measures.findIndex((m) => m.key === key)] ?? null);

/** The lowest is the best. @param {string} key @param {number} value */
const sortKey = (key, value) => -value * (data.measures.find((m) => m.key === key)?.better ?? 1);

/** @param {number[]} ids @param {string} heading @param {(c: Case) => string} label */
function caseTable(ids, heading, label) {
  const shown = data.measures.filter(({ key }) => ids.some((id) => measure(data.cases[id], key) !== null));
  const head = [heading, ...shown.map((m) => m.title), ids.some((id) => data.cases[id][4]) ? "remark" : ""].filter(Boolean).map((text) => element("th", { scope: "col" }, [element("button", {}, [text])]));
  const rows = ids.map((id) => {
    const c = data.cases[id];
    const cells = shown.map(({ key, suffix }) => {
      const value = measure(c, key);
      if (value === null) return element("td");
      const text = value.toFixed(value > 1 ? 1 : 3) + suffix;
      return element("td", { "data-sort": String(sortKey(key, value)) }, [text]);
    });
    const link = element("td", { class: "name" }, [element("a", { href: `#case/${id}` }, [label(c)])]);
    const remark = element("td", { class: "prose small" }, [data.remarks[c[4]].slice(0, 160)]);
    return element("tr", {}, [link, ...cells, remark].slice(0, head.length));
  });
  const table = element("table", {}, [element("thead", {}, [element("tr", {}, head)]), element("tbody", {}, rows)]);
  return element("div", { class: "scroll" }, [table]);
}

/** @param {(c: Case) => boolean} keep */
const casesWhere = (keep) => [...data.cases.keys()].filter((id) => keep(data.cases[id]));

/** @param {string} title @param {Node[]} content */
function open(title, content) {
  find("#dialog-title").textContent = title;
  find("#dialog-body").replaceChildren(...content);
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
}

/** @param {number} board @param {number} row @param {string} name @param {string} group */
function showList(board, row, name, group) {
  const ids = casesWhere((c) => c[0] === board && c[1] === row && (!group || !!data.documents[c[2]].groups?.includes(group)));
  /** @param {number} id */
  const badness = (id) => {
    const c = data.cases[id];
    const value = measure(c, name) ?? (name === "quality_score" ? measure(c, "agreement") : null);
    return c[3] ? (value === null ? -1e18 : sortKey(name, value)) : 1e18;
  };
  ids.sort((a, b) => badness(b) - badness(a));
  const { title, rows } = data.boards[board];
  open(`${rows[row]} on ${title}${group && `, ${group}`}: the worst first`, [caseTable(ids, "document", (c) => data.documents[c[2]].id)]);
}

/** @param {Side} side @param {string} text */
function pane(side, text) {
  const pre = element("pre", { tabindex: "0" });
  let at = 0;
  for (const [start, end, kind] of side.marks ?? []) {
    pre.append(text.slice(at, start));
    pre.append(start === end ? element("span", { class: "block", "data-kind": kind }) : element("mark", { class: kind }, [text.slice(start, end)]));
    at = end;
  }
  pre.append(text.slice(at));
  return element("div", {}, [element("h4", {}, [side.title]), pre]);
}

/** @param {boolean} truth Whether the left side is the truth. */
function legend(truth) {
  return element("p", { class: "quiet" }, [
    element("mark", { class: "lost" }, [truth ? "lost" : "only on the left"]), " ",
    element("mark", {}, [truth ? "invented" : "only on the right"]), " ",
    element("mark", { class: "number" }, [truth ? "wrong number" : "number"]), " ",
    truth ? element("span", { class: "block", "data-kind": "kind" }, ["starts an unmatched block (the 12 weightiest a side)"]) : "",
  ]);
}

/** @param {number} id */
function showCase(id) {
  const c = data.cases[id];
  const { id: name, suspicion } = data.documents[c[2]];
  const { title, rows } = data.boards[c[0]];
  const { texts, cases } = (details ??= /** @type {Details} */ (JSON.parse(find("#details").textContent)));
  const { sides = [], lines = [] } = cases[id] ?? {};
  /** @param {Case} other */
  const label = (other) => rows[other[1]];
  const content = [caseTable([id], "framework", label)];
  for (const warning of [c[3] ? "" : data.remarks[c[4]], suspicion]) {
    if (warning) content.push(element("p", { class: "warning" }, [warning]));
  }
  if (c[3] && !sides.length) {
    const why = title.endsWith("(batch)") ? "A batch has its texts under the single-file case." : !cases[id] && find("#detail-note").textContent;
    content.push(element("p", { class: "quiet" }, [why || "Its output was not found beside the stream."]));
  }
  content.push(element("ul", { class: "notes" }, lines.map((line) => element("li", {}, [line]))));
  if (sides.length === 2) content.push(legend(measure(c, "quality_score") !== null));
  content.push(element("div", { class: "sides" }, sides.map((side) => pane(side, texts[side.text]))));
  const others = casesWhere((other) => other !== c && other[0] === c[0] && other[2] === c[2]);
  if (others.length) content.push(element("h4", {}, ["The others on this document"]), caseTable(others, "framework", label));
  open(`${rows[c[1]]} on ${name}`, content);
}

/** @param {number} board */
function showBoard(board) {
  shownBoard = board;
  document.querySelectorAll(".board").forEach((section, i) => section.toggleAttribute("hidden", i !== board));
  document.querySelectorAll("nav a").forEach((link, i) => (link.ariaCurrent = i === board ? "true" : null));
}

function route() {
  const [view, first, row, name, group = ""] = location.hash.slice(1).split("/");
  const n = Number(first);
  if (view === "case" && data.cases[n]) return showCase(n);
  if (view === "list" && data.boards[n]) return showList(n, Number(row), name, decodeURIComponent(group));
  dialog.close();
  if (view === "board" && data.boards[n]) {
    showBoard(n);
    find("nav").scrollIntoView();
  }
}

/** Sorts the best first, and then the other way. Empty cells stay last. @param {HTMLTableCellElement} heading */
function sortBy(heading) {
  const table = /** @type {HTMLTableElement} */ (heading.closest("table"));
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of table.querySelectorAll("th")) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  const rows = [...table.tBodies[0].rows].sort((first, second) => {
    const [a, b] = [first, second].map((row) => row.cells[heading.cellIndex]);
    if (!a.textContent || !b.textContent) return Number(!a.textContent) - Number(!b.textContent);
    if (a.dataset.sort && b.dataset.sort) return sign * (Number(a.dataset.sort) - Number(b.dataset.sort));
    return sign * a.textContent.localeCompare(b.textContent, undefined, { numeric: true });
  });
  for (const row of rows) table.tBodies[0].append(row);
}

document.addEventListener("click", (event) => {
  const heading = /** @type {Element} */ (event.target).closest("th");
  if (heading) sortBy(heading);
});
// Changing the address alone leaves the page where it was scrolled to.
dialog.addEventListener("close", () => dialog.open || history.replaceState(null, "", `#board/${shownBoard}`));
addEventListener("hashchange", route);
showBoard(0);
route();
