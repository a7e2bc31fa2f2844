// The server takes a very fresh form for spam, so a quick person's is held back for a moment.

const form = document.querySelector("form");
const button = form.querySelector("button");
const label = button.textContent;
const readyAt = performance.now() + form.dataset.minSeconds * 1000 + 100;

form.addEventListener("submit", (event) => {
  event.preventDefault();
  button.disabled = true;
  button.textContent = "One moment…";
  setTimeout(() => form.submit(), readyAt - performance.now());
});

addEventListener("pageshow", (event) => {
  if (!event.persisted) return;
  button.disabled = false;
  button.textContent = label;
});
