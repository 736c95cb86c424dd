// Filters, links and keys for the report. The page is whole without this script.
// The address decides the view: its fragment is "?" and the filters, or else an id, and then nothing is filtered.
"use strict";

const CAUSES_SHOWN = 12;
const form = document.getElementById("filters");
const section = document.getElementById("differences");
const classes = [...document.querySelectorAll(".class")];
const unfolded = new Set();
const texts = new Map();
let isTyping = false; // A whole search is one step of the history.

function counted(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

// What a search looks in. The page's own labels and the replay command are no part of it.
function textOf(cause, item) {
  if (!texts.has(item)) {
    const heading = cause.firstElementChild.querySelectorAll(".what, .who");
    const content = item.querySelectorAll("summary, .script, tr:not(.gap) > td");
    const parts = [cause.dataset.class, ...[...heading, ...content].map(part => part.textContent)];
    texts.set(item, parts.join("\n").toLowerCase());
  }
  return texts.get(item);
}

function matches(filters, cause, item) {
  return [...filters].every(([name, value]) => {
    if (name === "q") return value.toLowerCase().split(/\s+/).every(word => textOf(cause, item).includes(word));
    const fact = item.dataset[name] ?? cause.dataset[name];
    return name === "score" ? fact.split(" ").includes(value) : fact === value;
  });
}

// Gives the number of its cases that match.
function filterCause(cause, filters) {
  const items = [...cause.querySelectorAll(".case")];
  for (const item of items) item.hidden = !matches(filters, cause, item);
  const count = items.filter(item => !item.hidden).length;
  const [weight, matching] = cause.firstElementChild.querySelectorAll(".weight, .matching");
  matching.hidden = count === items.length;
  weight.hidden = !matching.hidden;
  matching.textContent = `${count} of ${counted(items.length, "script")}`;
  return count;
}

// With no filter, a long class shows only its first causes.
function showView() {
  const filters = filtersOfForm();
  let [causes, cases] = [0, 0];
  for (const group of classes) {
    const limit = filters.size || unfolded.has(group) ? Infinity : CAUSES_SHOWN;
    let matching = 0;
    for (const cause of group.querySelectorAll(".cause")) {
      const count = filterCause(cause, filters);
      matching += count > 0;
      cases += count;
      cause.hidden = !count || matching > limit;
    }
    const rest = group.querySelector(".rest");
    rest.hidden = matching <= limit;
    rest.textContent = `Show all ${counted(matching, "cause")}`;
    group.hidden = !matching;
    causes += matching;
  }
  form.elements.tally.value = cases ? `${counted(cases, "difference")}, ${counted(causes, "cause")}` : "Nothing matches.";
  form.querySelector("[type=reset]").hidden = !filters.size;
}

function filtersOfForm() {
  return new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
}

function setForm(filters) {
  for (const control of form.querySelectorAll("[name]")) {
    control.value = filters.get(control.name) ?? "";
    if (control.selectedIndex < 0) control.value = "";
  }
}

function fragmentOfForm() {
  const filters = filtersOfForm();
  return filters.size ? `#?${filters}` : "#differences";
}

function followForm(isSearch) {
  if (fragmentOfForm() !== location.hash) history[isSearch && isTyping ? "replaceState" : "pushState"](null, "", fragmentOfForm());
  isTyping = isSearch;
  showView();
}

function clearFilters() {
  if (!filtersOfForm().size) return;
  setForm(new URLSearchParams());
  followForm(false);
}

function unfold(group) {
  unfolded.add(group);
  showView();
}

function followAddress() {
  const fragment = location.hash.slice(1);
  const target = document.getElementById(fragment);
  const hasFilters = fragment.startsWith("?");
  isTyping = false;
  setForm(new URLSearchParams(hasFilters ? fragment : ""));
  showView();
  if (hasFilters) {
    history.replaceState(null, "", fragmentOfForm()); // This drops a filter that the page does not know.
    section.scrollIntoView();
    section.focus({ preventScroll: true });
  } else if (target?.matches(".case")) {
    reveal(target);
  } else {
    target?.scrollIntoView(); // Clearing the filters may have moved it.
  }
}

// The cause's heading sticks to the top of the window, so the case must stop below it.
function reveal(item) {
  const cause = item.closest(".cause");
  if (cause.hidden) unfold(item.closest(".class"));
  cause.open = item.open = true;
  item.style.scrollMarginTop = `${cause.firstElementChild.offsetHeight}px`;
  item.scrollIntoView();
  item.firstElementChild.focus({ preventScroll: true });
}

// Moves the focus to the next or the previous row. If it is on none, it starts from the first row in view.
function step(direction) {
  const rows = () => [...section.querySelectorAll("summary, .rest")].filter(row => row.checkVisibility());
  const here = document.activeElement.closest(".rest") ?? document.activeElement.closest("details")?.firstElementChild;
  const place = rows().indexOf(here);
  const index = place < 0 ? rows().findIndex(row => row.getBoundingClientRect().top >= 0) : place + direction;
  const row = rows()[index];
  if (row?.matches(".rest")) {
    unfold(row.closest(".class"));
    rows()[place < 0 ? index : rows().indexOf(here) + direction].focus();
  } else {
    row?.focus();
  }
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const isInForm = event.target.matches("input, select");
  const keys = { "/": () => form.elements.q.focus(), j: () => step(1), k: () => step(-1) };
  if (event.key === "Escape") {
    event.preventDefault();
    clearFilters();
    if (isInForm) section.focus({ preventScroll: true });
  } else if (event.key === "Enter" && event.target === form.elements.q) {
    event.preventDefault();
    step(1);
  } else if (!isInForm && Object.hasOwn(keys, event.key)) {
    event.preventDefault();
    keys[event.key]();
  }
}

async function copy(button) {
  const command = button.previousElementSibling;
  try {
    await navigator.clipboard.writeText(command.textContent);
    button.textContent = "Copied";
  } catch {
    getSelection().selectAllChildren(command);
    button.textContent = "Selected";
  }
  setTimeout(() => (button.textContent = "Copy"), 1500);
}

function onClick({ target }) {
  if (target.matches(".replay button")) {
    copy(target);
  } else if (target.matches(".rest")) {
    const group = target.closest(".class");
    unfold(group);
    group.querySelectorAll(".cause > summary")[CAUSES_SHOWN].focus();
  } else if (target.closest("a")?.href === location.href) {
    setTimeout(followAddress); // No event tells of a link to the present fragment.
  }
}

document.documentElement.classList.add("scripted");
if (form) {
  for (const kind of ["input", "change"]) form.addEventListener(kind, ({ target }) => followForm(target.name === "q"));
  form.addEventListener("submit", event => event.preventDefault());
  form.addEventListener("reset", event => {
    event.preventDefault();
    clearFilters();
    section.focus({ preventScroll: true });
  });
  document.addEventListener("keydown", onKey);
  document.addEventListener("click", onClick);
  addEventListener("hashchange", followAddress);
  // Once the page has loaded, the browser goes to the fragment itself, which takes the focus away.
  addEventListener("load", () => setTimeout(() => document.activeElement === document.body && followAddress()));
  followAddress();
}
