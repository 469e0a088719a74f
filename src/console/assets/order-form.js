// The order form: more lines, suggested products, and a total that is out of date.

// The fields that an order's total depends on.
const PRICED_FIELDS = ["item", "options", "quantity", "price", "fee", "discount", "zone", "promotion", "address"];

// Adds an empty line to the order form. Without the script, More lines posts the form, which comes back with two.
function addLine(form) {
  const lines = form.querySelectorAll(".order-line");
  const last = lines[lines.length - 1];
  const line = last.cloneNode(true);
  line.setAttribute("aria-label", last.getAttribute("aria-label").replace(/\d+$/, lines.length + 1));
  for (const field of line.querySelectorAll("input")) field.value = "";
  guardControls(() => last.after(line));
  line.querySelector("input").focus();
}

// Offers the products that fit what is typed, where they are too many for the page to hold.
async function suggest(field) {
  const typed = field.value;
  const response = await fetch(`${field.list.dataset.suggestions}?q=${encodeURIComponent(typed)}`);
  const found = Object.entries(await response.json());
  // A browser shows only the options that hold the typed text, so each label repeats it.
  const option = ([name, facts]) => new Option(name.includes(typed) ? facts : `${facts} (${typed})`, name);
  if (field.value === typed) field.list.replaceChildren(...found.map(option));
}

for (const form of document.querySelectorAll("#order-form")) {
  form.querySelector("[data-add-line]").addEventListener("click", (event) => {
    event.preventDefault();
    addLine(form);
  });
  // Strikes out a total that was worked out from other lines, so that nobody quotes it.
  form.addEventListener("input", ({ target }) => {
    if (PRICED_FIELDS.includes(target.name)) byId("preview")?.classList.add("outdated");
    if (target.list?.dataset.suggestions) suggest(target).catch(() => {});
  });
}
