// Filters, links and keys for the report. The page is whole without this script.
"use strict";

const CAUSES_SHOWN = 12;
const form = document.getElementById("filters");
const classes = [...document.querySelectorAll(".class")];
const unfolded = new Set();
const texts = new Map();

function textOf(element) {
  if (!texts.has(element)) texts.set(element, element.textContent.toLowerCase());
  return texts.get(element);
}

function currentFilters() {
  return new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
}

function matches(filters, cause, item) {
  const facts = { ...cause.dataset, ...item.dataset };
  const words = (filters.get("q") ?? "").toLowerCase().split(/\s+/).filter(Boolean);
  return (
    ["implementation", "class", "area", "origin"].every(name => !filters.has(name) || filters.get(name) === facts[name]) &&
    (!filters.has("new") || "new" in facts) &&
    words.every(word => textOf(item).includes(word) || textOf(cause.firstElementChild).includes(word))
  );
}

// Hides what does not match, and the tail of a long class. Gives the numbers of causes and cases that match.
function filterClass(group, filters) {
  let causes = 0;
  let cases = 0;
  for (const cause of group.querySelectorAll(".cause")) {
    const items = [...cause.querySelectorAll(".case")];
    for (const item of items) item.hidden = !matches(filters, cause, item);
    const matching = items.filter(item => !item.hidden).length;
    cases += matching;
    causes += matching > 0;
    cause.hidden = !matching || (causes > CAUSES_SHOWN && !unfolded.has(group));
  }
  const rest = group.querySelector(".rest");
  rest.hidden = causes <= CAUSES_SHOWN || unfolded.has(group);
  rest.textContent = `Show all ${counted(causes, "cause")}`;
  group.hidden = !causes;
  return [causes, cases];
}

function applyFilters() {
  const filters = currentFilters();
  const counts = classes.map(group => filterClass(group, filters));
  const [causes, cases] = [0, 1].map(index => counts.reduce((sum, pair) => sum + pair[index], 0));
  form.elements.tally.value = cases ? `${counted(cases, "difference")}, ${counted(causes, "cause")}` : "Nothing matches.";
  form.querySelector("[type=reset]").hidden = !filters.toString();
}

function counted(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

function setFilters(filters) {
  for (const control of form.querySelectorAll("[name]")) {
    if (control.type === "checkbox") control.checked = filters.has(control.name);
    else control.value = filters.get(control.name) ?? "";
    if (control.selectedIndex < 0) control.value = "";
  }
  applyFilters();
}

function recordFilters() {
  const query = currentFilters().toString();
  history.replaceState(null, "", query ? `#?${query}` : "#differences");
}

function clearFilters() {
  setFilters(new URLSearchParams());
  recordFilters();
}

function reveal(item) {
  const cause = item.closest(".cause");
  if (item.hidden || cause.hidden) {
    unfolded.add(item.closest(".class"));
    setFilters(item.hidden ? new URLSearchParams() : currentFilters());
  }
  cause.open = item.open = true;
  (cause.querySelector(".case:not([hidden])") === item ? cause : item).scrollIntoView();
  item.firstElementChild.focus({ preventScroll: true });
}

// A fragment is the id of a difference, or "?" and the filters.
function followFragment() {
  const fragment = location.hash.slice(1);
  const target = document.getElementById(fragment);
  if (target?.matches(".case")) {
    reveal(target);
  } else if (fragment.startsWith("?")) {
    if (form) setFilters(new URLSearchParams(fragment));
    document.getElementById("differences").scrollIntoView();
  }
}

function step(direction) {
  const stops = [...document.querySelectorAll(".cause:not([hidden]) > summary, .cause[open]:not([hidden]) > .case:not([hidden]) > summary")];
  const here = document.activeElement.closest(".case, .cause")?.firstElementChild;
  stops[Math.max(0, stops.indexOf(here) + direction)]?.focus();
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const isTyping = event.target.matches("input[type=search], select");
  const keys = { "/": () => form.elements.q.focus(), j: () => step(1), k: () => step(-1) };
  if (event.key === "Escape") {
    clearFilters();
  } else if (event.key === "Enter" && event.target === form.elements.q) {
    event.preventDefault();
    step(1);
  } else if (!isTyping && Object.hasOwn(keys, event.key)) {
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
    unfolded.add(group);
    applyFilters();
    group.querySelectorAll(".cause:not([hidden]) > summary")[CAUSES_SHOWN].focus();
  } else if (target.closest("a")?.href === location.href) {
    setTimeout(followFragment); // No event tells of a link to the present fragment.
  }
}

document.documentElement.classList.add("scripted");
if (form) {
  for (const kind of ["input", "change"]) {
    form.addEventListener(kind, () => {
      applyFilters();
      recordFilters();
    });
  }
  form.addEventListener("submit", event => event.preventDefault());
  form.addEventListener("reset", () => setTimeout(clearFilters));
  document.addEventListener("keydown", onKey);
  applyFilters();
}
document.addEventListener("click", onClick);
addEventListener("hashchange", followFragment);
followFragment();
