import { drawBubble, drawStep, element, isToolCall } from "./draw.js";
import { WORDS } from "./words.js";

const BUSY_POLL_MS = 120;
const IDLE_POLL_MS = 1500;
const BUSY_FOR_MS = 30_000;

const $ = (id) => document.getElementById(id);
const load = async (path) => (await fetch(path)).json();
// Each persona's suggestions are a label and a message in each language, and may have a photo.
const [about, suggestions] = await Promise.all(["/demo/about", "/demo/suggestions.json"].map(load));

let language = sessionStorage.language ?? (navigator.language.startsWith("vi") ? "vi" : "en");
let persona = sessionStorage.persona ?? "known";
/** What is on screen. It is replaced whole, so that a late response for the old one is dropped. */
let shown;
let pollTimer;

const words = () => WORDS[language];

function newStranger() {
  sessionStorage.stranger = `9${crypto.getRandomValues(new Uint32Array(1))[0]}`;
}

function check(name, value) {
  document.querySelector(`input[name=${name}][value=${value}]`).checked = true;
}

function showProblem(problem) {
  $("problem").hidden = !problem;
  $("problem").dataset.problem = problem ?? "";
  $("problem").textContent = words()[problem] ?? "";
}

function setLanguage(chosen) {
  sessionStorage.language = document.documentElement.lang = language = chosen;
  check("language", language);
  for (const node of document.querySelectorAll("[data-text]")) node.textContent = words()[node.dataset.text];
  for (const node of document.querySelectorAll("[data-label]")) node.ariaLabel = words()[node.dataset.label];
  $("console").href = $("accept-link").href = `/console/language?to=${language}`;
  $("console").title = words().consoleMore;
  $("text").placeholder = words().message;
  $("model").textContent = about.scripted ? words().scripted : about.model;
  $("model").classList.toggle("scripted", about.scripted);
  $("model-note").textContent = $("model").title = about.scripted ? words().scriptedNote : words().claudeNote;
  setPersona(persona);
}

function drawChip(suggestion) {
  const [label, text] = suggestion[language];
  const chip = element("button", "", label);
  chip.title = text;
  chip.onclick = () => send(text, { photo: suggestion.photo });
  return chip;
}

/** Its comment comes from a new stranger each time, since one person gets only a few private replies a day. */
function drawCommentChip() {
  const { label, post: words, text } = suggestions.comment[language];
  const chip = element("button", "", label);
  chip.id = "comment";
  chip.title = text;
  chip.onclick = () => {
    newStranger();
    setPersona("stranger");
    post("/comment", { post: words, text }, "notSent");
  };
  return chip;
}

function drawQuickReply({ title, payload }) {
  const button = element("button", "", title);
  button.onclick = () => send(title, { payload });
  return button;
}

function setPersona(chosen) {
  sessionStorage.persona = persona = chosen;
  check("persona", persona);
  $("who").textContent = words().who[persona];
  $("welcome-more").textContent = words().welcomeMore[persona];
  $("chips").replaceChildren(...suggestions[persona].map(drawChip));
  $("chips").children[0].after(drawCommentChip());
  $("chips").scrollLeft = 0;
  $("restart").hidden = persona === "known";
  const psid = persona === "known" ? about.known_customer : sessionStorage.stranger;
  shown = { url: `/demo/conversations/${psid}`, bubbles: 0, records: [], busyUntil: 0 };
  $("bubbles").replaceChildren();
  $("replies").replaceChildren();
  $("steps").replaceChildren();
  showNextStep(null);
  poll();
}

/** Posts to the chat on screen, then watches for the answer. Gives whether the demo took it. */
async function post(path, body, problem) {
  const view = shown;
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(view.url + path, request).catch(() => null);
  showProblem(response?.ok ? null : problem);
  view.busyUntil = Date.now() + BUSY_FOR_MS;
  poll();
  return response?.ok;
}

async function send(text, { payload, photo } = {}) {
  const isSent = await post("", { text, payload, photo }, "notSent");
  if (!isSent && !payload) $("text").value ||= text;
}

async function poll() {
  const view = shown;
  try {
    const conversation = await load(`${view.url}?from=${nextSeq(view)}&language=${language}`);
    if (view !== shown) return;
    update(view, conversation);
    if ($("problem").dataset.problem === "offline") showProblem(null);
  } catch {
    showProblem("offline");
  }
  clearTimeout(pollTimer);
  pollTimer = setTimeout(poll, Date.now() < shown.busyUntil ? BUSY_POLL_MS : IDLE_POLL_MS);
}

function nextSeq(view) {
  return (view.records.at(-1)?.seq ?? -1) + 1;
}

/** Shows the card for accepting the order or for playing the bank. Gives whether one has just appeared. */
function showNextStep(next) {
  const card = { accept: $("accept"), pay: $("bank") }[next?.step];
  const appears = card?.hidden;
  for (const other of document.querySelectorAll(".next")) other.hidden = other !== card;
  $("amount").textContent = next?.amount ?? "";
  return appears;
}

function update(view, { bubbles, typing, records, next }) {
  const newBubbles = bubbles.slice(view.bubbles);
  const startsTyping = typing && $("typing").hidden;
  view.bubbles += newBubbles.length;
  $("bubbles").append(...newBubbles.map((bubble) => drawBubble(bubble, words())));
  // As in Messenger, only the last message keeps its buttons.
  if (newBubbles.length > 0) $("replies").replaceChildren(...bubbles.at(-1).buttons.map(drawQuickReply));
  $("typing").hidden = !typing;
  $("welcome").hidden = view.bubbles > 0;
  // A summary that waits for a tap comes first.
  const hasNewStep = showNextStep($("replies").hasChildNodes() ? null : next);
  if (newBubbles.length > 0 || startsTyping || hasNewStep) scrollThread();

  const newRecords = records.filter(({ seq }) => seq >= nextSeq(view));
  for (const record of newRecords) {
    $("steps").append(drawStep(record, view.records, words()) ?? "");
    view.records.push(record);
  }
  $("no-steps").hidden = view.records.length > 0;
  $("call-count").textContent = view.records.filter(isToolCall).length;
  if (newRecords.length > 0) scrollTrace();
  if (view.records.at(-1)?.outcome === "delivered" && bubbles.at(-1)?.from === "shop") view.busyUntil = 0;
}

function scrollThread() {
  $("thread").scrollTop = $("thread").scrollHeight;
}

function scrollTrace() {
  $("steps-scroll").scrollTop = $("steps-scroll").scrollHeight;
}

function drawOrder({ number, phone, items, status }) {
  return element("tr", "", element("th", "", number), ...[phone, items, status].map((cell) => element("td", "", cell)));
}

// A picture has no height until it has loaded.
$("bubbles").addEventListener("load", scrollThread, true);
$("language").onchange = ({ target }) => setLanguage(target.value);
$("persona").onchange = ({ target }) => setPersona(target.value);
$("view").onchange = ({ target }) => {
  document.body.dataset.view = target.value;
  scrollThread();
  scrollTrace();
};
$("pay").onclick = () => post("/pay", {}, "notPaid");
$("restart").onclick = () => {
  newStranger();
  setPersona("stranger");
  $("text").focus();
};
$("composer").onsubmit = (event) => {
  event.preventDefault();
  const text = $("text").value.trim();
  $("text").value = "";
  if (text) send(text);
};

if (!sessionStorage.stranger) newStranger();
$("orders").append(...about.orders.map(drawOrder));
setLanguage(language);
if (matchMedia("(min-width: 861px)").matches) {
  $("sample").open = true;
  $("text").focus();
}
