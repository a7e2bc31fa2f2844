// @ts-check
// The server writes times in UTC. Inside a `<time>`, these elements put them in the reader's zone.

/**
 * @param {string} tag
 * @param {Intl.DateTimeFormatOptions} options
 */
function define(tag, options) {
  // The pages are in English, whatever the browser's own language.
  const format = new Intl.DateTimeFormat("en-GB", options);
  customElements.define(
    tag,
    class extends HTMLElement {
      connectedCallback() {
        const time = this.closest("time");
        if (time) this.textContent = format.format(new Date(time.dateTime));
      }
    },
  );
}

define("local-day", { dateStyle: "medium" });
define("local-hour", { timeStyle: "short" });
