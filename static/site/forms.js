// What every form gets: a double press sends it once, and what was typed outlives an expired sign-in.

const REPEAT_MS = 2000;
const KEPT = "tersely-typed-1";
const here = location.pathname + location.search;
const user = document.querySelector("[data-user]")?.dataset.user;
const lastSent = new WeakMap();

const isKept = (field) => field.matches("input, select, textarea") && !field.matches("[type=password], [type=file], [name=csrfmiddlewaretoken]");
const fieldsOf = (form) => [...form.elements].filter(isKept);
const isTicked = (field) => ["checkbox", "radio"].includes(field.type);
const nameOf = (field) => (field.name || field.id) + (isTicked(field) ? `=${field.value}` : "");

function valueOf(field) {
  if (isTicked(field)) return field.checked;
  return field.type === "select-multiple" ? [...field.selectedOptions].map((option) => option.value) : field.value;
}

function setValue(field, value) {
  if (isTicked(field)) field.checked = value;
  else if (field.type === "select-multiple") [...field.options].forEach((option) => (option.selected = value.includes(option.value)));
  else field.value = value;
}

const contents = (form) => Object.fromEntries(fieldsOf(form).map((field) => [nameOf(field), valueOf(field)]));

function store(typed) {
  try {
    if (typed) sessionStorage.setItem(KEPT, JSON.stringify(typed));
    else sessionStorage.removeItem(KEPT);
  } catch {
    // The browser forbids storage, and its Back button is all that is left.
  }
}

function stored() {
  try {
    return JSON.parse(sessionStorage.getItem(KEPT));
  } catch {
    return null;
  }
}

/** Keep what a member typed, in this tab only, until the next page shows whether the server took it. */
export function keepTyped(form, { refused = false } = {}) {
  if (!user || fieldsOf(form).every((field) => field.type === "hidden")) return;
  const action = form.getAttribute("action");
  store({ user, page: here, action, place: formsTo(action).indexOf(form), values: contents(form), refused });
}

const formsTo = (action) => [...document.forms].filter((form) => form.getAttribute("action") === action);

function say(...contents) {
  const notice = Object.assign(document.createElement("p"), { id: "typed", className: "notice warning", role: "alert" });
  notice.append(...contents);
  document.getElementById("main").prepend(notice);
}

function putBack({ action, place, values }) {
  const form = formsTo(action)[place];
  const changed = (form ? fieldsOf(form) : []).filter((field) => nameOf(field) in values && String(valueOf(field)) !== String(values[nameOf(field)]));
  for (const field of changed) {
    setValue(field, values[nameOf(field)]);
    for (const section of document.querySelectorAll("details")) section.open ||= section.contains(field);
  }
  if (changed.length) say("What you typed is back in the form, and is not saved yet. Check it, then send it again.");
}

function recover(typed) {
  const refusal = document.querySelector("[data-refusal]")?.dataset.refusal;
  if (refusal) {
    store({ ...typed, refused: true });
    const back = Object.assign(document.createElement("a"), { href: typed.page, textContent: "Go back to the form" });
    if (refusal !== "signed-out") return say("What you typed is kept in this tab. ", back, ".");
    return say("Your sign-in had expired, so that was not saved. Sign in, and what you typed will be put back.");
  }
  // Signing in may lead through other pages first.
  if (typed.refused && (!user || (typed.user === user && typed.page !== here))) return;
  if (typed.refused && typed.user === user) putBack(typed);
  store(null);
}

// The second click of a double click may land on the next page, whose button nobody has seen.
addEventListener("click", (event) => {
  const button = event.target.closest?.("button");
  if (event.detail > 1 && button?.type === "submit" && button.form?.method === "post") event.preventDefault();
});

addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.method !== "post") return;
  const sent = JSON.stringify([...new FormData(form, event.submitter)].map(([name, value]) => [name, value.name ?? value]));
  const last = lastSent.get(form);
  if (last?.sent === sent && Date.now() - last.time < REPEAT_MS) return event.preventDefault();
  lastSent.set(form, { sent, time: Date.now() });
  keepTyped(form);
});

if (stored()) recover(stored());
