// Debian's Python documentation, served on loopback as a plain web server serves files.

import { once } from "node:events";
import { existsSync, readFileSync, readdirSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";

export const DOCS = "/usr/share/doc/python3.11/html";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".png": "image/png" };

export const documents = () => readdirSync(DOCS, { recursive: true }).filter((name) => name.endsWith(".html")).sort();

/** The type and the bytes of the file at a URL's path, if there is one. */
export function fileAt(path) {
  const file = join(DOCS, path.endsWith("/") ? `${path}index.html` : path);
  return existsSync(file) && statSync(file).isFile() ? { type: TYPES[extname(file)] ?? "text/plain", body: readFileSync(file) } : undefined;
}

/** It also stands in as the proxy for all other hosts, and refuses them. */
export async function serveDocs() {
  const server = createServer((request, response) => {
    const url = new URL(request.url, address);
    const file = url.origin === address && fileAt(decodeURIComponent(url.pathname));
    if (!file) return response.writeHead(404).end();
    response.writeHead(200, { "Content-Type": file.type, "Content-Length": file.body.length, "Last-Modified": "Mon, 01 Jan 2024 00:00:00 GMT" });
    return response.end(file.body);
  });
  server.on("connect", (request, socket) => {
    if (`http://${request.url}` !== address) return socket.on("error", () => {}).end("HTTP/1.1 403 Forbidden\r\n\r\n");
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    return server.emit("connection", socket);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const address = `http://127.0.0.1:${server.address().port}`;
  return { address, close: () => server.close().closeAllConnections() };
}
