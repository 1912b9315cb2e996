// Checks that imports run one way within each crate: no two folders use each other, and no circle has more than three files.

import { existsSync, readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";

const MOST_FILES = 3;

/** The paths in a `use` tree: `a::{b, c::d}` gives `a::b` and `a::c::d`. */
function expand(tree) {
  const inner = /([\w:]*)\{([^{}]*)\}/;
  let flat = tree.replace(/\s+as\s+\w+|\s/g, "");
  while (inner.test(flat)) flat = flat.replace(inner, (_, start, list) => list.split(",").filter(Boolean).map((end) => start + end).join(","));
  return flat.split(",");
}

/** The paths within its own crate that a file names, apart from its tests and its comments. */
function pathsIn(file) {
  const code = readFileSync(file, "utf8").split("#[cfg(test)]")[0].replace(/\/\/.*/g, "");
  const trees = [...code.matchAll(/\buse ((?:crate|super|self)::[^;]*);/g)].flatMap(([, tree]) => expand(tree));
  return [...trees, ...(code.replace(/\buse [^;]*;/g, "").match(/\b(?:crate|super)(?:::\w+)+/g) ?? [])];
}

/** The file that a path leads to. A name that the crate's root exports again leads to the file that defines it. */
function fileOf(path, from, root) {
  const [start, ...names] = path.split("::");
  const own = from.replace(/(\/mod)?\.rs$/, "");
  const base = { crate: root, super: dirname(own), self: own }[start];
  for (let count = names.length; count > 0; count--) {
    const found = [".rs", "/mod.rs"].map((end) => join(base, ...names.slice(0, count)) + end).find(existsSync);
    if (found) return found;
  }
  if (base !== root) return `${base}/mod.rs`;
  const lib = existsSync(`${root}/lib.rs`) ? readFileSync(`${root}/lib.rs`, "utf8") : "";
  const source = [...lib.matchAll(/pub use ([^;]*);/g)].flatMap(([, tree]) => expand(tree)).find((whole) => whole.endsWith(`::${names[0]}`));
  return source && fileOf(`crate::${source.replace(/::\w+$/, "::_")}`, from, root);
}

/** The groups of nodes that all reach each other, in a map from each node to those that it uses. */
function circlesOf(uses) {
  const nodes = [...uses.keys()];
  const reachedFrom = (node) => {
    const reached = new Set([node]);
    for (const next of reached) for (const further of uses.get(next) ?? []) reached.add(further);
    return reached;
  };
  const reach = new Map(nodes.map((node) => [node, reachedFrom(node)]));
  const circles = nodes.map((node) => nodes.filter((other) => reach.get(node).has(other) && reach.get(other).has(node)));
  return circles.filter((circle, at) => circle.length > 1 && circle[0] === nodes[at]);
}

function faultsIn(root) {
  const files = readdirSync(root, { recursive: true }).filter((name) => /(?<!^lib|^main)\.rs$/.test(name)).map((name) => join(root, name));
  const byFile = new Map(files.map((file) => [file, pathsIn(file).flatMap((path) => fileOf(path, file, root) ?? [])]));
  const folderOf = (file) => file.slice(root.length + 1).split("/")[0];
  const byFolder = new Map(files.filter((file) => dirname(file) !== root).map((file) => [folderOf(file), []]));
  for (const [file, used] of byFile) byFolder.get(folderOf(file))?.push(...used.map(folderOf));
  const isBad = (circle) => circle.length > MOST_FILES || new Set(circle.map(dirname)).size > 1;
  return [...circlesOf(byFile).filter(isBad), ...circlesOf(byFolder)];
}

for (const root of [".", ...readdirSync(".")].map((dir) => join(dir, "src")).filter(existsSync)) {
  for (const circle of faultsIn(root)) {
    console.error(`In ${root}, these import each other in a circle: ${circle.join(", ")}`);
    process.exitCode = 1;
  }
}
