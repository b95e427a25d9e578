/** Why a model did not load, or a text was not translated. The message gives the place, the cause and the remedy. */
export class NeroliError extends Error {
  override name = "NeroliError";
}
