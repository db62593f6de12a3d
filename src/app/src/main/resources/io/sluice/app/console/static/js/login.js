// Keeps the address that was opened, for main.js to go back to. The browser brings it here, but no further.

if (location.hash.startsWith("#/")) {
  sessionStorage.setItem("opened", location.hash);
}
