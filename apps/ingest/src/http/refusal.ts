/** A request that is answered with an error status, and with this message as the reason. */
export class Refusal extends Error {
  constructor(
    readonly statusCode: number,
    reason: string,
  ) {
    super(reason);
  }
}
