// The sound for a new order. Tabs share what has been heard, and whether it is muted, through localStorage.

// Each note's pitch in hertz, and its start in seconds.
const CHIME_NOTES = [[784, 0], [988, 0.16], [1319, 0.32]];
const NOTE_SECONDS = 0.8;
// A browser that allows no sound yet leaves `resume` pending.
const AUDIO_START_MS = 500;

let audioContext;
const isChimeMuted = () => localStorage.chime === "muted";
const afterMs = (ms) => new Promise((wake) => setTimeout(wake, ms));

// Says whether sound can play. Browsers allow it only once the page has been tapped.
async function startAudio() {
  audioContext ??= new AudioContext();
  await Promise.race([audioContext.resume(), afterMs(AUDIO_START_MS)]);
  return audioContext.state === "running";
}

function playChime() {
  for (const [frequency, offset] of CHIME_NOTES) {
    const start = audioContext.currentTime + offset;
    const [tone, volume] = [new OscillatorNode(audioContext, { frequency }), new GainNode(audioContext)];
    volume.gain.setValueAtTime(0.3, start).exponentialRampToValueAtTime(0.001, start + NOTE_SECONDS);
    tone.connect(volume).connect(audioContext.destination);
    tone.start(start);
    tone.stop(start + NOTE_SECONDS);
  }
}

// A tab that may not play leaves the order unheard, for another tab or a later refresh.
async function chimeForNewOrder() {
  const placedAt = Number(byId("banners").dataset.newOrder);
  const isNew = () => placedAt > Number(localStorage.heardOrder ?? 0);
  if (!isNew() || !(isChimeMuted() || (await startAudio()))) return;
  await navigator.locks.request("chime", async () => {
    if (!isNew()) return;
    localStorage.heardOrder = placedAt;
    if (!isChimeMuted()) playChime();
    // Another tab sees the write a moment later, so the lock is held meanwhile.
    await afterMs(NOTE_SECONDS * 1000);
  });
}

if (byId("banners")?.hasAttribute("data-new-order") && navigator.locks) {
  document.addEventListener("refreshed", chimeForNewOrder);
  // Safari starts audio only during a tap.
  document.addEventListener("click", () => isChimeMuted() || startAudio(), { once: true });
}

for (const card of document.querySelectorAll("#sound")) {
  const box = card.querySelector("input");
  [card.hidden, box.checked] = [false, !isChimeMuted()];
  box.addEventListener("change", () => (localStorage.chime = box.checked ? "on" : "muted"));
  card.querySelector("button").addEventListener("click", async () => (await startAudio()) && playChime());
}
