// Serves the packaged apps on loopback. It also stands in as the proxy for all other hosts, and
// refuses them, so that the fonts and images that the apps name elsewhere are never asked for.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join, normalize } from "node:path";

const PORT = 8391;
const PACKAGES = { todomvc: "0.1.1", "swagger-ui-dist": "5.36.0", "reveal.js": "6.0.2", "startbootstrap-sb-admin-2": "4.1.4" };
const DEBIAN = { python: "/usr/share/doc/python3.11/html", pdf: "/usr/share/javascript/pdf" };
const TYPES = { html: "text/html", js: "text/javascript", mjs: "text/javascript", css: "text/css", json: "application/json", svg: "image/svg+xml" };

export const TODO_APPS = ["react", "vue", "angularjs", "backbone", "emberjs", "knockoutjs"];
const PAGES = [
  ...TODO_APPS.map((name) => `todomvc/examples/${name}/index.html`),
  "swagger-ui-dist/index.html",
  "reveal.js/demo.html",
  ...["index", "tables"].map((name) => `startbootstrap-sb-admin-2/${name}.html`),
  "pdf/web/viewer.html?file=/sample.pdf",
  ...["index", "library/functions", "search"].map((name) => `python/${name}.html`),
];

const note = { type: "object", properties: { id: { type: "integer" }, text: { type: "string" } } };
const json = { content: { "application/json": { schema: { $ref: "#/components/schemas/Note" } } } };
const OWN_FILES = {
  "/swagger-ui-dist/swagger-initializer.js": `onload = () => SwaggerUIBundle({ url: "/spec.json", dom_id: "#swagger-ui", validatorUrl: null,
    deepLinking: true, presets: [SwaggerUIBundle.presets.apis, SwaggerUIStandalonePreset], layout: "StandaloneLayout" });`,
  "/spec.json": JSON.stringify({
    openapi: "3.0.0",
    info: { title: "Notes", version: "1", description: "Keeps **notes**." },
    paths: {
      "/notes": { post: { summary: "Add a note", requestBody: json, responses: { 201: { description: "Added" } } } },
      "/notes/{id}": {
        get: { parameters: [{ name: "id", in: "path", required: true, schema: { type: "integer" } }], responses: { 200: { description: "It", ...json } } },
      },
    },
    components: { schemas: { Note: note } },
  }),
  "/sample.pdf": `%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 500]/Contents 4 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj
4 0 obj<</Length 44>>stream\nBT /F 24 Tf 50 400 Td (A sample page.) Tj ET\nendstream endobj\ntrailer<</Root 1 0 R>>\n%%EOF`,
};

function unpack(dir) {
  const roots = { ...DEBIAN };
  for (const [name, version] of Object.entries(PACKAGES)) {
    roots[name] = join(dir, name);
    if (existsSync(roots[name])) continue;
    mkdirSync(roots[name], { recursive: true });
    const file = execFileSync("npm", ["pack", "--silent", `${name}@${version}`], { cwd: dir }).toString().trim();
    execFileSync("tar", ["xzf", join(dir, file), "-C", roots[name], "--strip-components=1"]);
  }
  return roots;
}

/** Starts the server. `env` keeps a crawl on this machine. */
export async function serveApps(dir) {
  const roots = unpack(dir);
  const server = createServer((request, response) => {
    const path = request.url.startsWith("/") ? normalize(request.url.split("?")[0]) : "";
    const [, root, ...rest] = path.split("/");
    const file = Object.hasOwn(roots, root ?? "") && join(roots[root], ...rest);
    const body = OWN_FILES[path] ?? (file && existsSync(file) && statSync(file).isFile() ? readFileSync(file) : undefined);
    response.writeHead(body === undefined ? 404 : 200, { "Content-Type": TYPES[extname(path).slice(1)] ?? "application/octet-stream" });
    response.end(body);
  });
  await new Promise((resolve) => server.listen(PORT, "127.0.0.1", resolve));
  const address = `http://127.0.0.1:${PORT}`;
  const env = { HTTP_PROXY: address, HTTPS_PROXY: address, ALL_PROXY: address, NO_PROXY: "", no_proxy: "" };
  return { address, seeds: PAGES.map((page) => `${address}/${page}`), env, close: () => server.close().closeAllConnections() };
}
