// Keeps open pages fresh. Every page works without the scripts, which are served as one file.

const REFRESH_MS = 3000;
const HIDDEN_REFRESH_MS = 20000;
// The cheapest page that has the navigation and banners.
const FRAME_ONLY = "/console/more";

const byId = (id) => document.getElementById(id);

// Changes `node` in place to match `fresh`, so that focus, typing, selection and open details survive.
function morph(node, fresh) {
  if (node.nodeType !== Node.ELEMENT_NODE) {
    if (node.data !== fresh.data) node.data = fresh.data;
    return;
  }
  if (node.matches("input:not([type=hidden]), textarea, select")) return;
  for (const name of new Set([...node.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === node.getAttribute(name)) continue;
    if (value === null) node.removeAttribute(name);
    else node.setAttribute(name, value);
  }
  // Children are paired by id, or else by tag and order.
  const kind = (child) => child.getAttribute?.("id") ?? child.nodeName;
  const spare = [...node.childNodes];
  const wanted = [...fresh.childNodes].map((child) => {
    const at = spare.findIndex((old) => kind(old) === kind(child));
    if (at < 0) return child;
    const [old] = spare.splice(at, 1);
    morph(old, child);
    return old;
  });
  for (const gone of spare) gone.remove();
  const focused = document.activeElement;
  wanted.forEach((child, at) => {
    // Moving a node would drop its focus, so its neighbours move around it.
    while (child.contains(focused) && node.childNodes[at] !== child) node.childNodes[at].remove();
    if (node.childNodes[at] !== child) node.insertBefore(child, node.childNodes[at] ?? null);
  });
}

async function refresh() {
  // A hidden tab must not count as someone having seen its conversation.
  const isWhole = !document.hidden && document.querySelector("main [data-live]");
  const page = document.querySelector("[data-refresh]")?.dataset.refresh ?? location.href;
  const address = new URL(isWhole ? page : FRAME_ONLY, location.href);
  if (byId("recent")?.offsetParent === null) address.searchParams.set("narrow", true);
  const options = { headers: { "x-refresh": "1" }, redirect: "manual", signal: AbortSignal.timeout(10000) };
  const response = await fetch(address, options);
  byId("signed-out").hidden = response.type !== "opaqueredirect";
  if (response.status === 404) location.reload();
  if (response.status >= 500) throw new Error(response.statusText);
  if (!response.ok) return;

  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  guardControls(() => {
    for (const region of document.querySelectorAll(isWhole ? "[data-live]" : "#banners, #flagged")) {
      const update = fresh.getElementById(region.id);
      if (update && !(region.heldUntil > performance.now())) morph(region, update);
    }
  });
  document.dispatchEvent(new Event("refreshed"));
  const count = /^(\(\d+\) )?/;
  document.title = document.title.replace(count, fresh.title.match(count)[0]);
}

async function keepFresh() {
  for (;;) {
    await new Promise((wake) => {
      document.onvisibilitychange = wake;
      setTimeout(wake, document.hidden ? HIDDEN_REFRESH_MS : REFRESH_MS);
    });
    byId("offline").hidden = await refresh().then(() => true, () => false);
  }
}

if (byId("banners")) keepFresh();

for (const warning of document.querySelectorAll("[data-needs-https]")) warning.hidden = isSecureContext;

for (const button of document.querySelectorAll("[data-print]")) {
  button.hidden = false;
  button.addEventListener("click", () => print());
}

// A link to a variant's switch opens the list that holds it.
document.querySelector(".variants :target")?.closest("details").setAttribute("open", "");

// A page that the browser kept for its Back button is out of date, and may be another person's.
addEventListener("pageshow", (event) => event.persisted && location.reload());

document.addEventListener("keydown", (event) => {
  const isSend = event.key === "Enter" && (event.ctrlKey || event.metaKey);
  if (isSend && event.target.matches("textarea")) event.target.form.requestSubmit();
});
