/* global CookieConsent */
const consentModal = { title: "We use cookies", acceptAllBtn: "Accept all", acceptNecessaryBtn: "Reject all" };
CookieConsent.run({
  hideFromBots: false,
  disablePageInteraction: true,
  categories: { necessary: { enabled: true, readOnly: true }, embeds: {} },
  language: { default: "en", translations: { en: { consentModal, preferencesModal: { sections: [] } } } },
  async onConsent() {
    const answer = CookieConsent.acceptedCategory("embeds") ? "map.json" : "sketch.json";
    document.querySelector("#embed").textContent = await (await fetch(answer)).json();
  },
});
