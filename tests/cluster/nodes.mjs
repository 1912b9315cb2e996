// Starts a Slurm of two nodes on this machine, on loopback, with all its files in one folder.

import { execFileSync, spawn } from "node:child_process";
import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { hostname, userInfo } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const NODES = ["one", "two"];

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  return servers.map((server) => [server.address().port, server.close()][0]);
}

/** Sets `SLURM_CONF`, and gives the daemons. */
export async function startSlurm(home) {
  const [[control, ...ports], host, user] = [await freePorts(3), hostname().split(".")[0], userInfo().username];
  // The daemons ask nobody for a password, and listen at the address of the machine's name.
  const { address } = await lookup(hostname(), 4);
  if (!address.startsWith("127.")) throw new Error(`${host} is at ${address}. Give it a loopback address in /etc/hosts`);
  for (const name of ["state", ...NODES]) mkdirSync(join(home, name), { recursive: true });
  const settings = {
    ClusterName: "test",
    SlurmctldHost: `${host}(${address})`,
    SlurmctldPort: control,
    SlurmUser: user,
    SlurmdUser: user,
    AuthType: "auth/none",
    CredType: "cred/none",
    CommunicationParameters: "NoInAddrAny,NoCtldInAddrAny",
    ProctrackType: "proctrack/linuxproc",
    SlurmdParameters: "config_overrides",
    SelectType: "select/cons_tres",
    SelectTypeParameters: "CR_CPU",
    SchedulerParameters: "batch_sched_delay=0,sched_interval=1",
    MaxJobCount: 1000,
    // Jobs that have ended count too, until they are this old.
    MinJobAge: 2,
    MpiDefault: "none",
    StateSaveLocation: join(home, "state"),
    SlurmdSpoolDir: join(home, "%n"),
    SlurmctldPidFile: join(home, "control.pid"),
    SlurmdPidFile: join(home, "%n.pid"),
    SlurmctldLogFile: join(home, "control.log"),
    SlurmdLogFile: join(home, "%n.log"),
  };
  const lines = [
    ...Object.entries(settings).map((pair) => pair.join("=")),
    ...NODES.map((name, at) => `NodeName=${name} NodeHostname=${host} NodeAddr=${address} Port=${ports[at]} CPUs=2`),
    "PartitionName=all Nodes=ALL Default=YES State=UP",
  ];
  process.env.SLURM_CONF = join(home, "slurm.conf");
  process.env.PATH += ":/usr/sbin";
  writeFileSync(process.env.SLURM_CONF, `${lines.join("\n")}\n`);
  const daemons = [spawn("slurmctld", ["-D"], { stdio: "ignore" }), ...NODES.map((name) => spawn("slurmd", ["-D", "-N", name], { stdio: "ignore" }))];
  process.on("exit", () => daemons.forEach((daemon) => daemon.kill()));
  for (let tries = 0; `${execFileSync("sinfo", ["-h", "-t", "idle", "-o", "%D"])}`.trim() !== `${NODES.length}`; tries++) {
    if (tries > 60) throw new Error(`the nodes did not start; their logs are in ${home}`);
    await sleep(500);
  }
  return daemons;
}
