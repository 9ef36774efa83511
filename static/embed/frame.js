// How an embed behaves as a frame in someone else's page.

export const REFRESH_MS = 60_000;

/** Lets the mouse wheel scroll the host page until the frame is clicked or focused. */
export function leaveWheelToHost() {
  const { classList } = document.body;
  classList.add("inactive");
  addEventListener("pointerdown", () => classList.remove("inactive"));
  addEventListener("focusin", () => classList.remove("inactive"));
  addEventListener("blur", () => classList.add("inactive"));
}

/**
 * Calls `refresh` every minute, but not while the frame is hidden or someone is using it.
 * @param {() => unknown} refresh
 */
export function refreshWhileIdle(refresh) {
  setInterval(() => {
    if (!document.hidden && document.body.classList.contains("inactive")) refresh();
  }, REFRESH_MS);
}
