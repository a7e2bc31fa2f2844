// A chat, made of the MCP Apps package's own bridge and client, with the spec's default policy.

import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import {
  AppBridge,
  PostMessageTransport,
  getToolUiResourceUri,
} from "@modelcontextprotocol/ext-apps/app-bridge";

const POLICY =
  "default-src 'none'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; " +
  "img-src 'self' data:; media-src 'self' data:; connect-src 'none'";

/** Every answer to the App's own calls. */
window.received = [];

async function tap(url, request) {
  if (request.method === "GET") return new Response(null, { status: 405 }); // or it logs an error
  const answer = await fetch(url, request);
  if (request.body?.includes('"game_watch"')) received.push(await answer.clone().text());
  return answer;
}

/** Calls a tool, shows its App, and gives the result's text. */
window.begin = async ({ token, theme, name, terms }) => {
  const client = new Client({ name: "chat", version: "1" });
  const requestInit = { headers: { Authorization: `Bearer ${token}` } };
  const url = new URL("/mcp/text", location);
  await client.connect(new StreamableHTTPClientTransport(url, { requestInit, fetch: tap }));
  const tool = (await client.listTools()).tools.find((each) => each.name === name);
  const [{ text: html }] = (await client.readResource({ uri: getToolUiResourceUri(tool) })).contents;
  const { content, isError } = await client.callTool({ name, arguments: terms });

  const frame = Object.assign(document.createElement("iframe"), { sandbox: "allow-scripts" });
  frame.style = "display: block; width: 100%; border: 0";
  document.body.style.margin = 0;
  document.body.replaceChildren(frame);
  const about = { name: "chat", version: "1" };
  const bridge = new AppBridge(client, about, { serverTools: {} }, { hostContext: { theme } });
  window.bridge = bridge;
  bridge.onsizechange = ({ height }) => (frame.style.height = `${height}px`);
  bridge.onopenlink = async ({ url }) => ((window.link = url), {});
  bridge.oninitialized = async () => {
    await bridge.sendToolInput({ arguments: terms });
    await bridge.sendToolResult({ content, isError }); // all that some hosts pass on
  };
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  const policy = `<meta http-equiv="Content-Security-Policy" content="${POLICY}">`;
  frame.srcdoc = html.replace("<head>", `<head>${policy}`);
  return content[0].text;
};
