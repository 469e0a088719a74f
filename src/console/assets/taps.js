// Keeps a tap from landing on something that was not there when the finger set off.

// Longer than it takes to see a change and hold a tap back.
const SETTLE_MS = 900;
// An export's form never leaves its page, so a form is held only this long.
const RESUBMIT_MS = 3000;

// Where a control is and what it would do.
function describe(control) {
  const { x, y } = control.getBoundingClientRect();
  const fields = [...(control.form?.querySelectorAll("[type=hidden]:not([name=seen])") ?? [])];
  const target = control.getAttribute("href") ?? control.form?.getAttribute("action");
  return JSON.stringify([Math.round(x), Math.round(y), target, control.value, fields.map((field) => field.value)]);
}

// Fades a control in. It takes no tap meanwhile.
const holdTaps = (control) => control.animate({ pointerEvents: ["none", "none"], opacity: [0.45, 1] }, SETTLE_MS);

// Makes a change to the page. Each control that it adds, moves or alters fades in, and takes no tap meanwhile.
function guardControls(change) {
  const controls = () => [...document.querySelectorAll("a, button, summary")];
  const before = new Map(controls().map((control) => [control, describe(control)]));
  change();
  controls().filter((control) => before.get(control) !== describe(control)).forEach(holdTaps);
}

// A second tap while the first is on its way sends nothing.
const submittedAt = new WeakMap();
document.addEventListener("submit", (event) => {
  const form = event.target;
  if ((event.submitter?.formMethod || form.method) !== "post") return;
  if (event.timeStamp - submittedAt.get(form) < RESUBMIT_MS) event.preventDefault();
  else submittedAt.set(form, event.timeStamp);
});
