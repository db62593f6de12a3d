// Keeps the address that was opened, for main.js to go back to. The browser brings it here, but no further.

if (location.hash.startsWith("#/")) {
  sessionStorage.setItem("opened", location.hash);
}

addEventListener("DOMContentLoaded", async () => {
  /** @type {Api.LoginWays} */
  const ways = await (await fetch("login/ways")).json();
  for (const element of document.querySelectorAll("[data-way]")) {
    element.toggleAttribute("hidden", !(element.getAttribute("data-way") === "provider" ? ways.provider : ways.password));
  }
});
