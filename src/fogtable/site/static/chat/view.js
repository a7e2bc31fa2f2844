// @ts-check
// The MCP App. It learns which game a tool began, and puts that game's page into the frame.

import { byId } from "../dom.js";
import { Refused } from "../network.js";
import { ask, getPart, listen, send } from "./host.js";

const SHEETS = JSON.parse(byId("sheets").textContent ?? "");
const sheets = ["base.css", "parts.css", "lists.css"];
/** @type {string | undefined} */
let theme;

/** @param {(name: string) => Promise<unknown>} load runs one of the site's modules */
export async function start(load) {
  restyle();
  listen("ui/notifications/host-context-changed", restyle);
  const result = new Promise((take) => {
    listen("ui/notifications/tool-result", take);
    listen("ui/notifications/tool-cancelled", () => take({}));
  });
  const { hostContext } = await ask("ui/initialize", {
    appInfo: { name: "Fogtable", version: "1" },
    appCapabilities: {},
    protocolVersion: "2026-01-26",
  });
  restyle(hostContext);
  send({ method: "ui/notifications/initialized" });
  new ResizeObserver(() => {
    const params = { height: Math.ceil(document.body.getBoundingClientRect().height) };
    send({ method: "ui/notifications/size-changed", params });
  }).observe(document.body);

  // Some hosts pass on only a result's text.
  const { isError, content } = await result;
  const game = isError ? null : /\/games\/(g_\w+)/.exec(JSON.stringify(content))?.[1];
  if (!game) return say("No game began.");
  try {
    showPage(await getPart(game, "page"));
    await Promise.all(["copy.js", "times.js", "watch/watch.js"].map(load));
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    say(`The game cannot be shown here. ${error.message}`);
  }
}

/** @param {string} text */
function say(text) {
  const line = Object.assign(document.createElement("p"), { className: "waiting" });
  line.textContent = text;
  byId("main").replaceChildren(line);
}

/** @param {{ html: string, base_url: string }} page */
function showPage({ html, base_url: server }) {
  const template = document.createElement("template");
  template.innerHTML = html; // escaped by the server
  for (const file of template.content.querySelectorAll("link, script")) {
    sheets.push(file.getAttribute("href") ?? "");
    file.remove();
  }
  restyle();
  byId("main").replaceChildren(template.content);
  byId("watch").dataset.source = "chat/source.js";
  history.replaceState = () => {}; // a sandboxed frame may not change its address
  document.addEventListener("click", (event) => {
    const path = /** @type {Element} */ (event.target).closest("a")?.getAttribute("href");
    if (!path) return;
    event.preventDefault();
    if (path.startsWith("#")) {
      location.replace(location.href.split("#")[0] + path);
      dispatchEvent(new Event("hashchange")); // even if the address was this one already
    } else {
      ask("ui/open-link", { url: server + path }).catch(() => {});
    }
  });
}

/**
 * The chat's theme counts, and not the system's.
 * @param {{ theme?: string }} [context]
 */
function restyle(context) {
  theme = context?.theme ?? theme;
  const css = [...sheets, "chat/chat.css"].map((name) => SHEETS[name] ?? "").join("");
  const query = theme === "dark" ? "all" : "not all";
  byId("style").textContent = theme ? css.replaceAll("(prefers-color-scheme: dark)", query) : css;
  document.documentElement.style.colorScheme = theme ?? "light dark";
}
