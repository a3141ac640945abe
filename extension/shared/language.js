/** The person's language. chrome.i18n follows the browser's menus only, so the catalogue is read directly. */

/** @param {string} chosen A language, or "" for the browser's. */
export function languageFor(chosen) {
  const prefersChinese = [chrome.i18n.getUILanguage(), navigator.language].some((tag) => /^zh\b/.test(tag));
  return chosen || (prefersChinese ? "zh-CN" : "en");
}

/**
 * @param {string} language
 * @returns {Promise<Record<string, {message: string} | undefined>>}
 */
export async function loadCatalogue(language) {
  return (await fetch(`/_locales/${language.replace("-", "_")}/messages.json`)).json();
}
