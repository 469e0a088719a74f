// What staff add to a reply: a photo or a saved reply. Both tell the form that the reply has begun.

const beginReply = (composer) => composer.dispatchEvent(new Event("begin"));

// Draws the middle of the photo. A canvas needs no address, which the content policy would refuse.
async function drawThumbnail(canvas, file) {
  const context = canvas.getContext("2d");
  context.reset();
  const photo = await createImageBitmap(file);
  const side = Math.min(photo.width, photo.height);
  context.drawImage(photo, (photo.width - side) / 2, (photo.height - side) / 2, side, side, 0, 0, canvas.width, canvas.height);
  photo.close();
}

function showChosenPhoto(composer) {
  const { text, file } = composer.elements;
  const [photo] = file.files;
  const chosen = byId("chosen-photo");
  guardControls(() => (chosen.hidden = !photo));
  text.required = !photo;
  if (!photo) return;
  chosen.querySelector("span").textContent = photo.name;
  // The server says what is wrong with a file that is no photo.
  drawThumbnail(chosen.querySelector("canvas"), photo).catch(() => {});
}

for (const composer of document.querySelectorAll("[data-draft]")) {
  const { text, file } = composer.elements;
  showChosenPhoto(composer);
  file.addEventListener("change", () => {
    beginReply(composer);
    showChosenPhoto(composer);
  });
  byId("chosen-photo").querySelector("button").addEventListener("click", () => {
    file.value = "";
    showChosenPhoto(composer);
  });

  // Without the script, the link brings the page back with the box filled.
  for (const link of document.querySelectorAll("[data-saved-reply]")) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      beginReply(composer);
      text.value = [text.value.trimEnd(), link.lastChild.textContent].filter(Boolean).join("\n");
      text.dispatchEvent(new Event("input"));
      // Send may lie under the link, where the second half of a double tap would land.
      holdTaps(text.nextElementSibling);
      byId("saved-replies").hidePopover();
      text.focus();
    });
  }
}

// On Try it, sending disables the button, which shows that the message has gone.
document.querySelector(".trial")?.addEventListener("submit", ({ target: form }) => {
  form.querySelector("button").disabled = true;
});
