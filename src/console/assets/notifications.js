// Turning push notifications on in this browser.

if (byId("banners")) navigator.serviceWorker?.register("/console/service-worker.js").catch(() => {});

// Shows the notice with this id, and hides the form's others.
function showPushNotice(form, id) {
  for (const notice of form.querySelectorAll(".notice")) notice.hidden = notice.id !== id;
}

async function subscribeToPush(form, pushManager) {
  // An iPhone asks only if this is the first thing that the tap does.
  if ((await Notification.requestPermission()) !== "granted") return showPushNotice(form, "push-denied");
  // An earlier subscription may have ended at the push service, or be for another key.
  await (await pushManager.getSubscription())?.unsubscribe();
  const subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: form.dataset.key });
  const { endpoint, keys } = subscription.toJSON();
  for (const [name, value] of Object.entries({ endpoint, p256dh: keys.p256dh, auth: keys.auth })) {
    form.elements[name].value = value;
  }
  form.submit();
}

async function offerPush(form) {
  showPushNotice(form, Notification.permission === "denied" ? "push-denied" : null);
  const { pushManager } = await navigator.serviceWorker.ready;
  const button = form.querySelector("button");
  button.disabled = false;
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    button.disabled = true;
    await subscribeToPush(form, pushManager).catch(() => showPushNotice(form, "push-failed"));
    button.disabled = false;
  });
  // The server learns that the browser has dropped its subscription only from the next push.
  if (form.hidden && !(Notification.permission === "granted" && (await pushManager.getSubscription()))) {
    guardControls(() => ([form.hidden, byId("push-on").hidden] = [false, true]));
  }
}

if (byId("push-off") && navigator.serviceWorker && window.PushManager && window.Notification) offerPush(byId("push-off"));
