// Writes a Rust module that uses every public item of a release, so that a change which would break a user's program
// breaks our build. Run it once for each release, on a checkout of that release:
//
//     node tests/released/generate.mjs CHECKOUT > tests/released/src/NAME.rs

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const checkout = resolve(process.argv[2]);
const target = process.env.CARGO_TARGET_DIR ?? join(checkout, "target");

/** Only a nightly rustdoc writes JSON. Setting this for rustdoc alone spares a second build of all dependencies. */
function describeCrates() {
  const rustdoc = join(mkdtempSync(join(tmpdir(), "rustdoc-")), "rustdoc");
  writeFileSync(rustdoc, '#!/bin/sh\nRUSTC_BOOTSTRAP=1 exec rustdoc -Z unstable-options --output-format json "$@"\n', { mode: 0o755 });
  const packages = ["--workspace", "--exclude", "leanwarc", "--exclude", "leanwarc-fuzz"];
  execFileSync("cargo", ["doc", "--no-deps", "--locked", ...packages], { cwd: checkout, env: { ...process.env, RUSTDOC: rustdoc }, stdio: ["ignore", 2, 2] });
  const names = readdirSync(join(target, "doc")).filter((name) => /^leanwarc_.*\.json$/.test(name)).sort();
  return names.map((name) => [name.slice(0, -5), JSON.parse(readFileSync(join(target, "doc", name), "utf8"))]);
}

/** rustdoc gives the module that defines an item, which is often private. These are not at their crate's root. */
const PUBLIC_PATHS = { BoxFuture: "futures_util::future", TcpListener: "tokio::net", DeserializeOwned: "serde::de" };
const kindOf = (tagged) => (typeof tagged === "string" ? [tagged] : Object.entries(tagged)[0]);
const angled = (parts) => (parts.length ? `<${parts.join(", ")}>` : "");

/** Spells the types of one crate. `self` stands for `Self`, and `elided` for a lifetime that is left out. */
class Speller {
  constructor(crate, self = "Self", elided = "'_") {
    Object.assign(this, { crate, self, elided });
  }

  path({ id, args }) {
    const [root, module, ...rest] = this.crate.paths[id].path;
    const name = rest.at(-1) ?? module;
    const home = ["std", "core", "alloc"].includes(root) ? `std::${module}` : (PUBLIC_PATHS[name] ?? root.replace("serde_core", "serde"));
    return `${home}::${name}${this.arguments(args)}`;
  }

  arguments(args) {
    if (!args) return "";
    const [kind, inner] = kindOf(args);
    if (kind === "parenthesized") {
      const plain = new Speller(this.crate, this.self);
      return `(${inner.inputs.map((type) => plain.type(type)).join(", ")})${inner.output ? ` -> ${plain.type(inner.output)}` : ""}`;
    }
    const given = inner.args.map((arg) => (arg.type ? this.type(arg.type) : this.lifetime(arg.lifetime)));
    return angled([...given, ...inner.constraints.map(({ name, binding }) => `${name} = ${this.type(binding.equality.type)}`)]);
  }

  lifetime(name) {
    return name && name !== "'_" ? name : this.elided;
  }

  bounds(bounds) {
    const spell = ({ trait_bound: bound, outlives }) => (bound ? `${bound.modifier === "maybe" ? "?" : ""}${this.path(bound.trait)}` : this.lifetime(outlives));
    return bounds.filter((bound) => !bound.use).map(spell).join(" + ");
  }

  type(type) {
    const [kind, inner] = kindOf(type);
    const spellers = {
      resolved_path: () => this.path(inner),
      generic: () => (inner === "Self" ? this.self : inner),
      primitive: () => (inner === "never" ? "!" : inner),
      tuple: () => `(${inner.map((part) => `${this.type(part)},`).join(" ")})`,
      slice: () => `[${this.type(inner)}]`,
      array: () => `[${this.type(inner.type)}; ${inner.len}]`,
      borrowed_ref: () => `&${this.lifetime(inner.lifetime)} ${inner.is_mutable ? "mut " : ""}${this.type(inner.type)}`.replace("&'_ ", "&"),
      impl_trait: () => `impl ${this.bounds(inner)}`,
      dyn_trait: () => `(dyn ${[...inner.traits.map(({ trait }) => this.path(trait)), ...(inner.lifetime ? [inner.lifetime] : [])].join(" + ")})`,
    };
    if (!spellers[kind]) throw new Error(`cannot spell a type of the kind ${kind}`);
    return spellers[kind]();
  }

  /** The parameters of several lists of generics, lifetimes first. */
  parameters(...lists) {
    const all = lists.flatMap(({ params }) => params).filter(({ kind }) => !kind.type?.is_synthetic);
    const predicates = lists.flatMap((list) => list.where_predicates.map((predicate) => predicate.bound_predicate));
    const spell = ({ name, kind }) => {
      const bounds = [...(kind.type?.bounds ?? []), ...predicates.filter(({ type }) => type.generic === name).flatMap((found) => found.bounds)];
      return bounds.length ? `${name}: ${this.bounds(bounds)}` : name;
    };
    return [...all.filter(({ kind }) => kind.lifetime), ...all.filter(({ kind }) => !kind.lifetime)].map(spell);
  }
}

/** A function with the released signature, which passes its arguments on. */
function call(crate, callee, { sig, generics, header }, self, outer = []) {
  const borrowsSelf = sig.inputs[0]?.[0] === "self" && sig.inputs[0][1].borrowed_ref?.lifetime === null;
  const [plain, tied] = [new Speller(crate, self), new Speller(crate, self, borrowsSelf ? "'this" : "'_")];
  const parameters = [...(borrowsSelf ? ["'this"] : []), ...plain.parameters(...outer, generics)];
  const inputs = sig.inputs.map(([name, type], at) => `a${at}: ${(name === "self" ? tied : plain).type(type)}`);
  const output = sig.output ? ` -> ${tied.type(sig.output)}` : "";
  const body = `${callee}(${inputs.map((_, at) => `a${at}`).join(", ")})${header.is_async ? ".await" : ""}`;
  return `${header.is_async ? "async " : ""}fn f${angled(parameters)}(${inputs.join(", ")})${output} { ${body} }`;
}

/** A pattern with each public field, and statements that hold the fields to their types. Without `..`, a new field is an error. */
function pattern(crate, name, item, shape) {
  const [kind, inner] = kindOf(shape);
  const ids = kind === "tuple" ? inner : (inner?.fields ?? []);
  const fields = ids.filter((id) => id !== null).map((id) => crate.index[id]);
  const isOpen = inner?.has_stripped_fields || ids.includes(null) || item.attrs.includes("non_exhaustive");
  const bound = [...fields.map((field, at) => `${field.name}: f${at}`), ...(isOpen ? [".."] : [])];
  const checks = fields.map((field, at) => `let _: &${new Speller(crate).type(field.inner.struct_field)} = f${at};`);
  return `${name} { ${bound.join(", ")} } => { ${checks.join(" ")} }`;
}

const AUTO_TRAITS = ["Send", "Sync"];

function* usesOfImpl(crate, implementation) {
  const { trait, generics, items, for: type, blanket_impl: isBlanket, is_synthetic: isAuto, is_negative: isNegative } = implementation;
  if (isBlanket || isNegative) return;
  const speller = new Speller(crate);
  const self = speller.type(type);
  if (!trait) {
    for (const { name, inner } of items.map((id) => crate.index[id])) {
      if (inner.function) yield call(crate, `<${self}>::${name}`, inner.function, self, [generics]);
      else yield `fn f() -> ${new Speller(crate, self, "'static").type(inner.assoc_const.type)} { <${self}>::${name} }`;
    }
  } else if (isAuto ? AUTO_TRAITS.includes(trait.path) : trait.path !== "StructuralPartialEq") {
    const parameters = speller.parameters(generics);
    const bound = new Speller(crate, self).path(trait);
    yield `fn is${angled([...parameters, `X: ${bound}`])}(_: &X) {} fn f${angled(parameters)}(x: &${self}) { is::${angled([...generics.params.filter(({ kind }) => kind.type).map(({ name }) => name), "_"])}(x) }`;
  }
}

function* usesOfItem(crate, path, item) {
  const [kind, inner] = kindOf(item.inner);
  const speller = new Speller(crate);
  if (kind === "function") yield call(crate, path, inner);
  if (kind === "constant") yield `fn f() -> ${new Speller(crate, "", "'static").type(inner.type)} { ${path} }`;
  if (kind === "type_alias") yield `fn f(x: ${path}) -> ${speller.type(inner.type)} { x }`;
  if (kind === "trait") {
    const methods = inner.items.map((id) => crate.index[id]);
    const signature = ({ name, inner: { function: { sig, generics } } }) => {
      const inputs = sig.inputs.map(([input, type]) => `${input === "self" ? input : "_"}: ${speller.type(type)}`);
      return `fn ${name}${angled(speller.parameters(generics))}(${inputs.join(", ")})${sig.output ? ` -> ${speller.type(sig.output)}` : ""} { unreachable!() }`;
    };
    for (const written of [methods, methods.filter((method) => !method.inner.function.has_body)]) {
      yield `struct S; impl ${path} for S { ${written.map(signature).join(" ")} }`;
    }
  }
  if (kind === "struct" || kind === "enum") {
    const variants = (inner.variants ?? []).map((id) => crate.index[id]);
    const arms = variants.map((variant) => pattern(crate, `${path}::${variant.name}`, variant, variant.inner.variant.kind));
    if (kind === "struct") arms.push(pattern(crate, path, item, inner.kind));
    else if (item.attrs.includes("non_exhaustive")) arms.push("_ => {}");
    const type = path + angled(inner.generics.params.map(({ name }) => name));
    yield `fn f${angled(speller.parameters(inner.generics))}(x: &${type}) { match x { ${arms.join(" ")} } }`;
    for (const id of inner.impls) yield* usesOfImpl(crate, crate.index[id].inner.impl);
  }
}

/** The items of a module, with those of the modules that it exports whole. */
function itemsOf(crate, moduleId) {
  const items = crate.index[moduleId].inner.module.items.map((id) => crate.index[id]);
  return items.flatMap((item) => (item.inner.use?.is_glob ? itemsOf(crate, item.inner.use.id) : [item]));
}

console.log("//! Written by `generate.mjs`. Do not edit it: each line is something that a user's program may do.");
for (const [name, crate] of describeCrates()) {
  for (const item of itemsOf(crate, crate.root)) {
    const exported = item.inner.use ?? item;
    const path = `${name}::${exported.name}`;
    console.log(`\nconst _: () = { use ${path}; };`);
    // Another crate's item has its uses under that crate.
    const defined = crate.index[exported.id];
    for (const line of defined ? usesOfItem(crate, path, defined) : []) console.log(`const _: () = { ${line} };`);
  }
}
