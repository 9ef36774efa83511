// Makes the sign-in form return to the page that asked for it, also after a wrong token.

const STORAGE_KEY = "artflame.next";
const next = /** @type {HTMLInputElement} */ (document.getElementById("next"));

if (location.pathname.endsWith("/sign-in")) {
  next.value = sessionStorage.getItem(STORAGE_KEY) ?? next.value;
} else {
  next.value = location.pathname + location.search;
  sessionStorage.setItem(STORAGE_KEY, next.value);
}
