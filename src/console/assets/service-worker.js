// Shows pushes and opens their pages. It handles no fetch, so no page is ever cached.

// Any version in an asset's address gives the current file.
const ASSETS = "/console/assets/current/";

addEventListener("install", () => skipWaiting());

// A browser ends a subscription whose pushes show nothing, so even an unreadable one is shown.
addEventListener("push", (event) => {
  let message = {};
  try {
    message = event.data.json();
  } catch {}
  const { title = "shopbot", body, url = "/console/", tag = "shopbot" } = message;
  const icons = { icon: `${ASSETS}icon-192.png`, badge: `${ASSETS}badge.png` };
  event.waitUntil(registration.showNotification(title, { body, tag, renotify: true, data: { url }, ...icons }));
});

addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(openPage(new URL(event.notification.data.url, location).href));
});

// A window on another page is left alone, since it may hold a half-filled form.
async function openPage(url) {
  const windows = await clients.matchAll({ type: "window", includeUncontrolled: true });
  const showing = windows.find((window) => window.url === url);
  return showing ? showing.focus() : clients.openWindow(url);
}
