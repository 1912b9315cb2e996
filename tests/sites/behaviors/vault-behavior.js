// A behavior as Browsertrix Crawler takes it.
class VaultBehavior {
  static id = "Vault";

  static isMatch() {
    return location.pathname === "/";
  }

  static init() {
    return { state: { opened: 0 } };
  }

  async *run(ctx) {
    const { addLink, getState, sleep, waitUntilNode } = ctx.Lib;
    await sleep(20_000);
    window.openVault();
    const vault = await waitUntilNode("//p[contains(., 'is open')]");
    yield getState(ctx, vault.textContent, "opened");
    await addLink("/annex.html");
  }
}
