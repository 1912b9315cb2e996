// What a command costs: wall time, CPU and memory. It reads /proc, and the machine should do nothing else meanwhile.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";

const TICKS_A_SECOND = 100;

export function readOr(file, fallback) {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return fallback;
  }
}

const kilobytes = (file, field) => Number(new RegExp(`^${field}:\\s*(\\d+)`, "m").exec(readOr(file, ""))?.[1] ?? 0);
const megabytes = (kilo) => Math.round((kilo * 1024) / 1e6);
const statOf = (id) => readOr(`/proc/${id}/stat`, "").split(") ").at(-1).split(" ");

/** The most memory that one process has had. */
export const peakOf = (id) => megabytes(kilobytes(`/proc/${id}/status`, "VmHWM"));

/** The processes that `id` has started, each with its ID, its state and its group. */
export function childrenOf(id) {
  const all = readdirSync("/proc").filter((name) => /^\d+$/.test(name)).map((name) => [Number(name), ...statOf(name)]);
  const below = (parent) => all.filter((stat) => Number(stat[2]) === parent).flatMap(([child, state, , group]) => [{ id: child, parent, state, group: Number(group) }, ...below(child)]);
  return below(id);
}

/** A browser's processes come and go, and some outlive their parents. So this counts all but the `bystanders`. */
function busyTicks(bystanders) {
  const [user, nice, system, , , interrupts, soft] = readOr("/proc/stat", "").split("\n")[0].split(/ +/).slice(1).map(Number);
  return bystanders.map(statOf).reduce((ticks, stat) => ticks - stat[11] - stat[12], user + nice + system + interrupts + soft);
}

/** Runs a command to its end. `servers` are the IDs of the processes that serve it, and `codes` how it may end. */
export async function measured(program, args, { env, servers = [], codes = [0, 3] } = {}) {
  const bystanders = [process.pid, ...servers];
  const [started, ticks] = [performance.now(), busyTicks(bystanders)];
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "pipe"], env: { ...process.env, ...env } });
  const cost = { ownMegabytes: 0, megabytes: 0, said: "" };
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (cost.said = (cost.said + text).slice(-4000)));
  const tree = () => [child.pid, ...childrenOf(child.pid).map(({ id }) => id)].reduce((sum, id) => sum + kilobytes(`/proc/${id}/smaps_rollup`, "Pss"), 0);
  const watchers = [
    setInterval(() => (cost.ownMegabytes = Math.max(cost.ownMegabytes, peakOf(child.pid))), 100),
    setInterval(() => (cost.megabytes = Math.max(cost.megabytes, megabytes(tree()))), 1500),
  ];
  const [code] = await once(child, "exit");
  watchers.forEach(clearInterval);
  if (!codes.includes(code)) throw new Error(`${program} ${args[0]} ended with ${code}:\n${cost.said}`);
  return { ...cost, seconds: (performance.now() - started) / 1000, cpuSeconds: (busyTicks(bystanders) - ticks) / TICKS_A_SECOND };
}
