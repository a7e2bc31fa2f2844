// The buttons that copy a snippet, or the text in their own `data-copy`.

import { html } from "./dom.js";

document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  const text = button.dataset.copy || button.closest(".snippet")?.querySelector("code").textContent;
  if (!text) return;
  const label = button.querySelector("span");
  label.dataset.rest ??= label.textContent;
  label.textContent = (await copy(text, button)) ? "Copied" : "Not copied";
  setTimeout(() => (label.textContent = label.dataset.rest), 1500);
});

async function copy(text, button) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // Over plain HTTP, as on a home network, there is no `navigator.clipboard`.
    const field = html("textarea", { readonly: "" }, text);
    button.after(field);
    field.select();
    const copied = document.execCommand("copy");
    field.remove();
    button.focus();
    return copied;
  }
}
