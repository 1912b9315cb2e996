const library = {
  ["sha" + "ke"]: function (name) { return name + "SHAKE runs on the first site alone"; },
  ["ne" + "ver"]: function (name) { return name + "NEVER runs, on one site or the other"; },
};
