// A conversation's page: how far staff have read, and their half-written reply.

// Drafts belong to whoever is signed in.
const staff = document.querySelector("[data-staff]")?.dataset.staff;
if (staff && sessionStorage.staff !== staff) {
  sessionStorage.clear();
  sessionStorage.staff = staff;
}
for (const form of document.querySelectorAll("form[action$='/sign-out']")) {
  form.addEventListener("submit", () => sessionStorage.clear());
}

// Gives a function that says where the part of the log that has been on screen ends.
function trackReading(thread) {
  const scroller = thread.parentElement;
  const endInView = () => {
    const edge = scroller.getBoundingClientRect().bottom;
    const below = [...thread.querySelectorAll("li[id^=e]:not(.pager)")].find((item) => item.getBoundingClientRect().top >= edge);
    return Number(below?.id.slice(1) ?? thread.dataset.end);
  };
  let seen = 0;
  const note = (end) => (seen = Math.max(seen, end));
  // What has only just arrived has not been read.
  const noteSoon = () => document.hidden || setTimeout(note, SETTLE_MS, endInView());
  document.addEventListener("refreshed", noteSoon);
  scroller.addEventListener("scroll", noteSoon, { passive: true });
  // A link to an old message is followed before this, so the end of the thread does not count.
  byId(location.hash.slice(1))?.scrollIntoView();
  note(endInView());
  return () => seen;
}

// A draft outlasts the page's other forms. It keeps its nonce, so that sending it again makes one reply.
function keepDraft(form) {
  const key = `draft ${form.dataset.draft}`;
  const { text, nonce } = form.elements;
  const [draftNonce, draftText] = sessionStorage.getItem(key)?.split(/ (.*)/s) ?? [];
  if (draftNonce === new URLSearchParams(location.search).get("sent")) sessionStorage.removeItem(key);
  else if (draftText) [nonce.value, text.value] = [draftNonce, draftText];
  text.addEventListener("input", () => sessionStorage.setItem(key, `${nonce.value} ${text.value}`));
}

for (const composer of document.querySelectorAll("[data-draft]")) {
  keepDraft(composer);
  const seen = trackReading(byId("thread"));
  const box = composer.elements.text;

  // Eyes are on the keyboard while a reply is written, so it answers what had been read when it was begun.
  let seenByReply = seen();
  const begin = () => box.value || (seenByReply = seen());
  box.addEventListener("beforeinput", begin);
  composer.addEventListener("begin", begin);
  document.addEventListener("submit", ({ target: form }) => {
    if (form.elements.seen) form.elements.seen.value = form === composer ? seenByReply : seen();
  });
}

// The list beside the chat.
const AIM_MS = 2000;
for (const list of document.querySelectorAll("#recent")) {
  // It stays where it was scrolled to when another chat is opened.
  list.scrollTop = sessionStorage.recentScroll ?? 0;
  list.addEventListener("scroll", () => (sessionStorage.recentScroll = list.scrollTop), { passive: true });
  // A new message reorders it, which waits while a pointer is on its way to a row.
  list.addEventListener("pointermove", () => (list.heldUntil = performance.now() + AIM_MS));
}
