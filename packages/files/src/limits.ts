/** Stated limits on what is read, far above real use. */
export const fileLimits = {
  /** Characters in one line of text. */
  lineLength: 4 * 2 ** 20,
  /** Characters of a JSON document that are held at once: one record, or all that lies outside the array of records. */
  jsonHeld: 4 * 2 ** 20,
  columns: 20_000,
  /** Lines that one quoted cell may span. */
  cellLines: 100,
  /** Ticks of one file that are held in memory to be sorted or reversed. */
  heldTicks: 5_000_000,
  /** Bytes of a file that cannot be streamed: a workbook, or Parquet that is piped or gzipped. */
  wholeBytes: 128 * 2 ** 20,
  /** Bytes that a workbook unpacks to. */
  unpackedBytes: 256 * 2 ** 20,
  /** Cells of a workbook, with the empty ones above and to the left of each sheet's last. */
  workbookCells: 20_000_000,
} as const;
