import { printable } from '@driftline/schema';

/** Tells a person, on standard error, when `subject` begins to fail and when it is back. */
export function tellTrouble(subject: string): (cause: string | undefined) => void {
  return (cause) =>
    console.error(printable(cause ? `${subject}: ${cause}; trying again` : `${subject}: going on`));
}

/** Tells a person, on standard error, of records that Kafka has lost. */
export function tellLoss(loss: string): void {
  console.error(printable(`Kafka: ${loss}`));
}
