/**
 * The part of a fill's result that says that its value could not be read back.
 * @param {string} reason
 */
export function unverified(reason) {
  return { verified: false, note: `The value was entered but could not be read back: ${reason}.` };
}

export const FIELD_LEFT = unverified("the field has left the page");
